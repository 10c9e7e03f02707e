"""APEChecker's stages, which connect its algorithms to the store."""
