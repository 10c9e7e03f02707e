"""Plans, works and seals runs, and owns devices, retries and worker processes."""
