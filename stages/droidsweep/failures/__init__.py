"""Stack traces, logcat, and the one definition of "the same bug"."""
