"""Dates entries: year, month and day."""
