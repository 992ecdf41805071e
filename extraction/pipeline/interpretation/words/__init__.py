"""The clerks' vocabulary, and plain tests on a cell's text."""
