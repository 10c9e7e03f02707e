"""Changes a setting, puts it back, and expects the same screens. After SetDroid. See docs/settings.md."""
