"""What every layer shares: errors, reading users' text files, and progress."""
