"""Cuts text lines out of a page, at the size that the reader reads best."""
