"""Breaks or holds one answer at a time, and looks at what the app then does. See docs/network.md."""
