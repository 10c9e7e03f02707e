"""The stages, one module each, and what turns their values into rows and back."""
