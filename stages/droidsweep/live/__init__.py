"""The app, running and driven one step at a time. `inspect`, `view` and `mcp` all use it."""
