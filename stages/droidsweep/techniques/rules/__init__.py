"""Checks a team's own rules from many histories, as Kea (ASE 2024) checks properties. See docs/rules.md."""
