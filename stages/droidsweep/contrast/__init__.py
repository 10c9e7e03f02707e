"""What Genie and Odin share: reading screens as a person does, and setting two runs side by side."""
