"""Segmentation by a trained net, the default."""
