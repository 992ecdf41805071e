"""Finds the six key points in two stages: roughly on the whole scan, then each within a patch of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from extraction.pipeline.layout.yolo.networks import Network

RIM = 0.05  # added round the scan, since a corner may lie just outside it
PATCH = 0.15  # of the scan's width and height, as in the paper
LEAST_OPENING = 0.25
LEAST_POINT = 0.25
NARROWEST_PAGE = 0.1  # of the scan


def with_rim(grey: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pad the scan for stage I, and tell where it begins in the padded picture."""
    x, y = (round(RIM * side) for side in grey.shape[::-1])
    return cv2.copyMakeBorder(grey, y, y, x, x, cv2.BORDER_CONSTANT), np.array([x, y])


@dataclass(frozen=True, slots=True)
class Patch:
    """The surroundings of a key point, mirrored so that all corners look alike, as do the gutter's ends."""

    name: str  # its class
    middle: np.ndarray  # on the scan
    size: np.ndarray
    mirror: np.ndarray  # 1 or -1, for x and y

    @classmethod
    def around(cls, index: int, point: np.ndarray, scan_shape: tuple[int, ...]) -> "Patch":
        row, column = divmod(index, 3)
        size = np.maximum(np.rint(PATCH * np.array(scan_shape[::-1])), 2)
        mirror = np.array([-1 if column == 2 else 1, -1 if row else 1])
        return cls("gutter" if column == 1 else "corner", point, size, mirror)

    def cut(self, grey: np.ndarray) -> np.ndarray:
        to_scan = np.column_stack([np.diag(self.mirror), self.to_scan(np.zeros(2))])
        width, height = self.size.astype(int).tolist()
        return cv2.warpAffine(grey, to_scan, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def to_scan(self, point: np.ndarray) -> np.ndarray:
        return self.middle + self.mirror * (point - self.size / 2)

    def from_scan(self, point: np.ndarray) -> np.ndarray:
        return self.mirror * (point - self.middle) + self.size / 2


def find_roughly(grey: np.ndarray, network: Network) -> np.ndarray | None:
    picture, origin = with_rim(grey)
    points = network.points(picture, LEAST_OPENING, "opening")
    return points - origin if points is not None and _is_opening(points, grey) else None


def refine(grey: np.ndarray, rough: np.ndarray, network: Network) -> np.ndarray:
    points = rough.copy()
    for index, point in enumerate(rough):
        patch = Patch.around(index, point, grey.shape)
        if (found := network.points(patch.cut(grey), LEAST_POINT, patch.name)) is not None:
            points[index] = patch.to_scan(found[0])
    return points if _is_opening(points, grey) else rough


def _is_opening(points: np.ndarray, grey: np.ndarray) -> bool:
    rows = points.reshape(2, 3, 2)
    widths, heights = np.diff(rows[..., 0], axis=1), np.diff(rows[..., 1], axis=0)
    return bool(
        widths.min() > NARROWEST_PAGE * grey.shape[1] and heights.min() > NARROWEST_PAGE * grey.shape[0]
    )
