"""Reads APKs."""
