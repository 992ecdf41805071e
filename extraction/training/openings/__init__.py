"""Synthetic openings: made-up moves, written into a form and photographed."""
