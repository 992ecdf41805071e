"""Selects records by a query string: the filters, and counting and paging what they select."""
