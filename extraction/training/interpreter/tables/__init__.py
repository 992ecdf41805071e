"""Fits the models of a table's columns and rows."""
