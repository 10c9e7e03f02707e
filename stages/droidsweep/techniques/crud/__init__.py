"""Learns how an app makes, edits, deletes and finds items, and checks that, after PBFDroid. See docs/crud.md."""
