"""Finds texts that show what only the program should see, such as `null`. See docs/texts.md."""
