"""Lines cut from scans by their transcribed PAGE XML."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from extraction.pipeline.inputs.discovery import discover
from extraction.pipeline.inputs.errors import Refusal
from extraction.pipeline.inputs.files import FileError
from records.domain.cells import Line, OpeningCells, Outline

UNREADABLE = "?"  # how transcribers mark what they could not read
STEEPEST_SLOPE = 0.1
LONG_ENOUGH_TO_LEVEL = 4  # times its height
THINNEST = 6  # pixels


def page_lines(path: Path, refused: list[Refusal]) -> Iterator[tuple[np.ndarray, str, str, str]]:
    """Each line's image, text, book and page. Bad files are added to `refused`."""
    with discover([path]) as found:
        refused += found.refused
        for book in found.books:
            for opening in book.openings:
                if not opening.page:
                    continue
                if not opening.scan:
                    refused.append(Refusal(opening.page.path, "its scan is not among the files"))
                    continue
                try:
                    cells = opening.cells()
                    if not (cells and (lines := list(_transcribed(cells)))):
                        continue
                    scan = cells.orientation.upright(opening.decode())
                except FileError as error:
                    refused.append(Refusal(error.path, error.cause))
                    continue
                for line in lines:
                    if (crop := cut_level(scan, line.outline)) is not None:
                        yield crop, line.text, book.slug, opening.stem


def _transcribed(cells: OpeningCells) -> Iterator[Line]:
    groups = [cell.lines for table in cells.tables for cell in table.cells]
    for lines in groups + [(heading.line,) for heading in cells.headings]:
        # Lines that share their cell's outline cannot be told apart on the scan.
        if len({line.outline for line in lines}) == len(lines):
            yield from (
                line for line in lines if line.text and len(line.outline) > 2 and UNREADABLE not in line.text
            )


def cut_level(scan: np.ndarray, outline: Outline) -> np.ndarray | None:
    """The box around an outline, sheared level if the line is long; None if little of it is on the scan."""
    points = np.clip(outline, 0, scan.shape[::-1]).astype(np.float32)
    (x, y), slope = points.T, 0.0
    if min(np.ptp(x), np.ptp(y)) < THINNEST:
        return None
    if np.ptp(x) > LONG_ENOUGH_TO_LEVEL * np.ptp(y):
        slopes = np.linspace(-STEEPEST_SLOPE, STEEPEST_SLOPE, 81)
        slope = float(slopes[np.ptp(y - slopes[:, None] * x, axis=1).argmin()])
    level = y - slope * x
    to_scan = np.array([[1, 0, x.min()], [slope, 1, level.min() + slope * x.min()]])
    size = round(float(np.ptp(x))), max(round(float(np.ptp(level))), THINNEST)
    return cv2.warpAffine(
        scan, to_scan, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
