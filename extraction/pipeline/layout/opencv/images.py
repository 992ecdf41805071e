"""Small steps on maps that the OpenCV geometry takes again and again."""

import cv2
import numpy as np

from extraction.pipeline.layout.segmentation import STRIDE


def box(width: float, height: float) -> np.ndarray:
    """A kernel with odd sides, so that it shifts nothing."""
    return np.ones((max(round(height), 1) | 1, max(round(width), 1) | 1), np.uint8)


def shrink(image: np.ndarray) -> np.ndarray:
    """From the working copy to the size of the marks."""
    size = image.shape[1] // STRIDE, image.shape[0] // STRIDE
    return cv2.resize(image.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def turn(image: np.ndarray) -> np.ndarray:
    return cv2.transpose(image)


def blobs(image: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pixel's blob, from 1; and each blob's OpenCV statistics and middle."""
    return cv2.connectedComponentsWithStats(image.astype(np.uint8))[1:]
