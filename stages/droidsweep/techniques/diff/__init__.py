"""What a build changed: the same steps on two builds, and on an upgrade from one to the other. See docs/diff.md."""
