"""Runs scenarios on a device, and declares what an oracle is."""
