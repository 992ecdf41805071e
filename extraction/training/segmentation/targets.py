"""Draws the segmentation maps that the net should give for a page, from the shapes on it."""

import cv2
import numpy as np

from extraction.pipeline.layout.segmentation import NAMES, STRIDE
from extraction.training.openings.sheet import SUBPIXEL, Shapes

AREAS = ("paper", "header", "body")
THICKNESS = {"gutter": 9}  # of a line, in pixels of the working copy
USUAL_THICKNESS = 4


def draw_maps(shapes: Shapes, size: tuple[int, int]) -> np.ndarray:
    """Draw every map as uint8, at the net's output size for an image of `size`."""
    width, height = size
    maps = np.zeros((len(NAMES), height // STRIDE, width // STRIDE), np.uint8)
    for target, name in zip(maps, NAMES, strict=True):
        points = [np.rint(shape * 2**SUBPIXEL).astype(np.int32) for shape in shapes.get(name, ())]
        if not points:
            continue
        canvas = np.zeros((height, width), np.uint8)
        if name in AREAS:
            for area in points:
                cv2.fillPoly(canvas, [area], (255,), shift=SUBPIXEL)
        else:
            cv2.polylines(canvas, points, False, (255,), THICKNESS.get(name, USUAL_THICKNESS), shift=SUBPIXEL)
        target[:] = cv2.resize(canvas, target.shape[::-1], interpolation=cv2.INTER_AREA)
    return maps
