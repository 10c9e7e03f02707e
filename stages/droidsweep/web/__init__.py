"""The pages of `view` and `inspect`. They are rendered on the server, from the static report's components."""
