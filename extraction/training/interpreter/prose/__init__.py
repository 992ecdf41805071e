"""Fits the model that parts running text into entries."""
