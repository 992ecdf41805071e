"""Fits the model of directions."""
