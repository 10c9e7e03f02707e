"""The stage that connects the check to the store."""
