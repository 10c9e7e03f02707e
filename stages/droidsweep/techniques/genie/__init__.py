"""Genie (Su et al., OOPSLA 2021): independent events, put into a test, must not take any of its effects away."""
