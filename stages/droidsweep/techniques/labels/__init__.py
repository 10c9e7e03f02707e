"""Finds tap targets that a screen reader cannot name. It runs only if `--techniques` names it."""
