"""The command line. Each command imports what it needs when it runs, so `--help` stays quick."""

from droidsweep.cli.app import main

__all__ = ["main"]
