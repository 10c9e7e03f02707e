"""What Genie's and Odin's stages store and load."""
