"""Entries that are written as sentences: free text, and half-tables with a few columns beside it."""
