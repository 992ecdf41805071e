"""Marks found by OpenCV alone: roughly on the whole opening, then closely on each straightened page."""

from extraction.pipeline.layout.opencv.opening_segmentation import segment
from extraction.pipeline.layout.opencv.page_segmentation import segment_page

__all__ = ["segment", "segment_page"]
