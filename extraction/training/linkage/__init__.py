"""Fits the weights by which persons are linked, to synthetic parishes whose people are known."""
