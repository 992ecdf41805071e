"""Small image operations that the OpenCV segmentation shares."""

import cv2
import numpy as np

from extraction.pipeline.layout.segmentation import STRIDE

turn = cv2.transpose


def box(width: float, height: float) -> np.ndarray:
    """Make a kernel with odd sides, so that it shifts nothing."""
    return np.ones((max(round(height), 1) | 1, max(round(width), 1) | 1), np.uint8)


def shrink(image: np.ndarray) -> np.ndarray:
    """Scale an image from the size of the working copy to that of the segmentation maps."""
    size = image.shape[1] // STRIDE, image.shape[0] // STRIDE
    return cv2.resize(image.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def blobs(image: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Label connected components: each pixel's, from 1, and each component's statistics and middle."""
    return cv2.connectedComponentsWithStats(image.astype(np.uint8))[1:]
