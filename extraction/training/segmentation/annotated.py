"""Makes training examples of real scans whose cells and baselines are outlined in PAGE XML."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from lxml import etree

from extraction.pipeline.layout import opencv
from extraction.pipeline.layout.key_points import find_key_points
from extraction.pipeline.layout.segmentation import NAMES, STRIDE, working_copy
from extraction.training.openings.sheet import Shapes
from extraction.training.segmentation.targets import draw_maps

ABOVE_BASELINE = 0.0026  # from a baseline to its line's middle, in the page's longer side
LINE_END = 0.002


@dataclass(frozen=True, slots=True)
class Example:
    image: np.ndarray
    maps: np.ndarray  # uint8
    known: np.ndarray  # the same shape: 0 where the truth is not known


def annotated_example(xml: Path, size: tuple[int, int]) -> Example:
    """Make an example of the scan beside `xml`, fitted into an image of `size`."""
    page = etree.parse(xml, etree.XMLParser(resolve_entities=False)).find("{*}Page")
    scan = next((path for path in sorted(xml.parent.glob(f"{xml.stem}.*")) if path != xml), None)
    grey = cv2.imread(str(scan), cv2.IMREAD_GRAYSCALE) if scan else None
    if page is None or grey is None:
        raise ValueError(f"{xml} is not PAGE XML with its scan beside it")
    stated = np.array([int(page.get("imageWidth", 0)), int(page.get("imageHeight", 0))])
    zoom = (np.array(size) / stated).min()
    width, height = (stated * zoom).astype(int)
    image = np.zeros(size[::-1], np.uint8)
    image[:height, :width] = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    shapes = {name: [shape * zoom for shape in found] for name, found in _shapes(page, stated.max()).items()}
    # Nobody marked the gutter, but on these flat, evenly lit scans OpenCV finds it.
    copy = working_copy(grey)
    guess = find_key_points(opencv.segment(copy))
    if guess is not None and guess.shape[1] == 3:
        shapes["gutter"] = [guess[:, 1] * STRIDE * width / copy.shape[1]]
    maps = draw_maps(shapes, size)
    return Example(image, maps, _known(image, maps))


def _known(image: np.ndarray, maps: np.ndarray) -> np.ndarray:
    """Mask where the truth is known: the paper is not annotated, nor every line outside the table."""
    known = np.full_like(maps, 255)
    truth, sure = dict(zip(NAMES, maps, strict=True)), dict(zip(NAMES, known, strict=True))
    table = np.maximum(truth["header"], truth["body"])
    truth["paper"][:] = table
    black = cv2.dilate(image[::STRIDE, ::STRIDE], np.ones((9, 9), np.uint8)) < 30
    sure["paper"][(table == 0) & ~black] = 0
    sure["turned"][truth["header"] > 0] = 0
    for name in ("writing", "title"):
        sure[name][(table == 0) & (cv2.dilate(truth["writing"], np.ones((7, 7), np.uint8)) == 0) & ~black] = 0
    return known


def _shapes(page: etree._Element, longer_side: int) -> Shapes:
    shapes: Shapes = {name: [] for name in NAMES}
    for table in page.iter("{*}TableRegion"):
        cells = table.findall("{*}TableCell")
        headed = {int(c.get("row", 0)) for c in cells if c.find("{*}TextLine[@DU_header='CH']") is not None}
        for cell in cells:
            outline = _points(cell.find("{*}Coords"))
            corners = [int(index) for index in cell.findtext("{*}CornerPts", "0 1 2 3").split()]
            ring = np.vstack([outline, outline[:1]])
            left, bottom, right, top = (
                ring[a : b + 1] for a, b in zip(corners, [*corners[1:], len(outline)], strict=True)
            )
            shapes["column_edge"] += [left, right]
            if int(cell.get("row", 0)) <= max(headed, default=-1):
                shapes["header"].append(outline)
            else:
                shapes["body"].append(outline)
                shapes["row_edge"] += [top, bottom]
    for line in page.iterfind(".//{*}TextLine[{*}Baseline]"):
        middle = _points(line.find("{*}Baseline")) - (0, ABOVE_BASELINE * longer_side)
        reach = middle[-1] - middle[0]
        if abs(reach[1]) > abs(reach[0]):
            continue
        inset = np.sign(reach[0]) * min(LINE_END * longer_side, abs(reach[0]) / 3)
        middle[[0, -1], 0] += (inset, -inset)
        shapes["writing"].append(middle)
        if next(line.iterancestors("{*}TableRegion"), None) is None:
            shapes["title"].append(middle)
    return shapes


def _points(element: etree._Element | None) -> np.ndarray:
    assert element is not None
    return np.array([point.split(",") for point in element.get("points", "").split()], np.float64)
