"""Marks found by OpenCV alone: roughly on the whole opening, then closely on each straightened page."""

from extraction.reading.opencv.opening_marks import find_marks
from extraction.reading.opencv.page_marks import look_closer

__all__ = ["find_marks", "look_closer"]
