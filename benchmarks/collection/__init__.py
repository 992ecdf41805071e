"""A synthetic collection of the real one's size and skew, and how to load it."""
