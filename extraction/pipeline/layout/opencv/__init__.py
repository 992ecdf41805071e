"""Marks found by OpenCV alone: roughly on the whole opening, then closely on each straightened page."""

from extraction.pipeline.layout.opencv.opening_segmentation import find_marks
from extraction.pipeline.layout.opencv.page_segmentation import look_closer

__all__ = ["find_marks", "look_closer"]
