"""Reads the text lines that layout analysis found."""
