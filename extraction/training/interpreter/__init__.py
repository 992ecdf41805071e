"""Fits the interpreter's models to labelled pages and generated entries, and scores them."""
