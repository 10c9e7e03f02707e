"""Replays, shortens and judges what any oracle found. It knows no technique."""
