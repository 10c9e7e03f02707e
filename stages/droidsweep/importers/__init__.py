"""Reads what other tools recorded, as traces: DroidBot and Kea runs, hierarchy dumps and logcat files."""
