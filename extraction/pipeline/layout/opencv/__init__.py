"""Segmentation by OpenCV alone: roughly of the whole opening, then closely of each straightened page."""

from extraction.pipeline.layout.opencv.opening_segmentation import segment
from extraction.pipeline.layout.opencv.page_segmentation import refine

__all__ = ["refine", "segment"]
