"""Repairing the rows and columns of an opening's tables, by positions on the scan. No Django."""
