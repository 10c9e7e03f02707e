"""The device port and its backends."""
