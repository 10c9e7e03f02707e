"""What Genie and Odin share: a model of the app's pages, and the comparison of two runs."""
