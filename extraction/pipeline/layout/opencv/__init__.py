"""Segmentation by OpenCV alone: roughly of the whole opening, then closely of each straightened page."""

from extraction.pipeline.layout.opencv.opening_segmentation import segment
from extraction.pipeline.layout.opencv.page_segmentation import segment_page

__all__ = ["segment", "segment_page"]
