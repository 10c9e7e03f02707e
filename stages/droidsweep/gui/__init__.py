"""Trees, actions and traces: the facts that every technique shares. Nothing here says which screens are the same."""
