"""Finding people despite spelling and misreading, and the same move in two parishes' books."""
