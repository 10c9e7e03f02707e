"""The stages of `diff` and `upgrade`, which connect them to the store."""
