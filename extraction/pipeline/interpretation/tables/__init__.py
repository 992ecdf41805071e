"""Assembles a book's tables into sheets, and reads their titles and totals."""
