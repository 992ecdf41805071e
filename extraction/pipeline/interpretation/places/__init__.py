"""From what a clerk wrote for a place to the gazetteer."""
