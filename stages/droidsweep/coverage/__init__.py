"""How much of the app a sweep reached, and whether that was enough for a pass."""
