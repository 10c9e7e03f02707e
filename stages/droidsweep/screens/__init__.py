"""Reads a screen: what it shows, what can be done on it, and where a stored widget is now."""
