"""Compares a sweep's findings with those of earlier builds, and says what the sweep came to."""
