"""What a stage is, its settings, and what turns its values into rows and back."""
