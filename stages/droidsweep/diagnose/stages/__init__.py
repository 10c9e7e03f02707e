"""The two stages that turn candidates into findings."""
