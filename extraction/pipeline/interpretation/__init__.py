"""Interprets tables of cells as entries. Start at `book.py`."""
