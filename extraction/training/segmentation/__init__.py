"""Training the net that finds a page's marks."""
