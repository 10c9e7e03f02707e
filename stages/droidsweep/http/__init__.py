"""The app's HTTP: how it is read, redacted, answered from a recording, and broken. See docs/network.md."""
