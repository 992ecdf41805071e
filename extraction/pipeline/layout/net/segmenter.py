"""Segments a scan with a trained U-Net."""

from pathlib import Path

import cv2
import numpy as np

from extraction.pipeline.layout.segmentation import STRIDE, SegmentationMaps
from extraction.pipeline.processes import usable_threads
from extraction.pipeline.shared_device import open_net

SHIPPED = Path(__file__).with_name("marks.onnx")
MULTIPLE = 32  # of the net's input size
BRIGHT_SHARE = 0.9  # of the image is darker than its paper
LEAST_BRIGHT = 0.08


class NetSegmenter:
    def __init__(self, path: Path = SHIPPED, device: str = "cpu") -> None:
        self._net = open_net(path, device, min(usable_threads(), 2), half=True)

    def __call__(self, grey: np.ndarray) -> SegmentationMaps:
        height, width = grey.shape
        bright = max(float(np.quantile(grey[::8, ::8], BRIGHT_SHARE)), 255 * LEAST_BRIGHT)
        padded = cv2.copyMakeBorder(grey, 0, -height % MULTIPLE, 0, -width % MULTIPLE, cv2.BORDER_REPLICATE)
        image = np.minimum(padded / np.float32(bright), 1.2)
        maps = self._net(image[None, None])
        return SegmentationMaps(*np.ascontiguousarray(maps[0, :, : height // STRIDE, : width // STRIDE]))
