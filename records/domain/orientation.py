"""What must be done to a scan to make it upright, beyond what its EXIF data says."""

from enum import IntFlag

import numpy as np

Box = tuple[int, int, int, int]  # left, top, right, bottom
Size = tuple[int, int]  # width, height


class Orientation(IntFlag):
    """The steps, which are taken in this order. Their values are stored."""

    UPRIGHT = 0
    TRANSPOSE = 1
    MIRROR = 2  # left for right
    FLIP = 4  # top for bottom
    INVERT = 8

    def upright(self, scan: np.ndarray) -> np.ndarray:
        """Make a picture in grey or colour upright."""
        if Orientation.TRANSPOSE in self:
            scan = scan.swapaxes(0, 1)
        scan = scan[:: -1 if Orientation.FLIP in self else 1, :: -1 if Orientation.MIRROR in self else 1]
        return np.ascontiguousarray(255 - scan if Orientation.INVERT in self else scan)

    def size(self, size: Size) -> Size:
        """The upright size from the scan's, and the other way round."""
        return (size[1], size[0]) if Orientation.TRANSPOSE in self else size

    def carry(self, box: Box, size: Size, other: "Orientation") -> Box:
        """Where a box lies if its scan is made upright the `other` way. `size` is the scan's, that way."""
        on_scan = self._transposed(self._flipped(box, self.size(other.size(size))))
        return other._flipped(other._transposed(on_scan), size)

    def _transposed(self, box: Box) -> Box:
        left, top, right, bottom = box
        return (top, left, bottom, right) if Orientation.TRANSPOSE in self else (left, top, right, bottom)

    def _flipped(self, box: Box, size: Size) -> Box:
        left, top, right, bottom = box
        if Orientation.MIRROR in self:
            left, right = size[0] - right, size[0] - left
        if Orientation.FLIP in self:
            top, bottom = size[1] - bottom, size[1] - top
        return left, top, right, bottom

    @property
    def fault(self) -> str:
        """What was wrong with the scan, in words. Empty for an upright one."""
        turn = _TURNS[self & ~Orientation.INVERT]
        return " and ".join(filter(None, (turn, "in negative" if Orientation.INVERT in self else "")))


_TURNS = (
    "",
    "turned and mirrored",
    "mirrored",
    "turned to the left",
    "upside down and mirrored",
    "turned to the right",
    "upside down",
    "turned and mirrored",
)
