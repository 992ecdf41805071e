"""Makes each YOLO stage's training examples from one annotated page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from extraction.evaluation.pages import AnnotatedPage
from extraction.evaluation.structure import around, tables_by_page
from extraction.pipeline.inputs.formats.pagexml.annotation import Annotation
from extraction.pipeline.layout.dewarping import Page, deskew
from extraction.pipeline.layout.yolo.analysis import cell_picture, view, whole_scan
from extraction.pipeline.layout.yolo.key_points import Patch, with_rim
from extraction.pipeline.layout.yolo.networks import CELLS, OPENING, PATCHES, TABLES, Stage
from records.domain.cells import Cell, CellKind, Outline, Side, Table

PAGE_HEIGHT = 600  # of the layout; the networks see twice that
# Shares of the scan's size, by which the stage before may be off:
STAGE_I_ERROR = 0.018
STAGE_II_ERROR = 0.004
BORDER_ERROR = 1.5  # pixels, of a detected cell
PATCHES_A_POINT = 2
POINT_BOX = 0.5  # of the patch: YOLO finds a key point only as part of an object
CELLS_A_KIND = 14  # of one page, which also evens out the kinds
ADJOINING = 0.03  # of the page's height, between column headings and their table


@dataclass(frozen=True, slots=True)
class Example:
    stage: Stage
    picture: np.ndarray
    labels: tuple[str, ...]  # lines of a YOLO label file; for the classifier, the class alone


def examples(page: AnnotatedPage, rng: Random) -> Iterator[Example]:
    if page.key_points:
        yield from _key_point_examples(page, rng)
    elif page.single:  # there is no opening to find
        yield Example(OPENING, OPENING.square(with_rim(page.grey)[0]), ())
    if page.annotation:
        corners = _page_corners(page)
        corners += _error(rng, STAGE_II_ERROR, page, corners.shape)
        for straight in deskew(corners, PAGE_HEIGHT / page.grey.shape[0]):
            yield from _page_examples(page, page.annotation, straight, rng)


def _key_point_examples(page: AnnotatedPage, rng: Random) -> Iterator[Example]:
    points = np.array(page.key_points, float)
    picture, origin = with_rim(page.grey)
    box = np.concatenate([points.min(axis=0), points.max(axis=0)]) + np.tile(origin, 2)
    yield Example(
        OPENING, OPENING.square(picture), (_label(OPENING, "opening", picture, box, points + origin),)
    )
    for index, point in list(enumerate(points)) * PATCHES_A_POINT:
        patch = Patch.around(index, point + _error(rng, STAGE_I_ERROR, page, (2,)), page.grey.shape)
        picture, inside = patch.cut(page.grey), patch.from_scan(point)
        box = np.concatenate([inside - POINT_BOX * patch.size / 2, inside + POINT_BOX * patch.size / 2])
        yield Example(PATCHES, PATCHES.square(picture), (_label(PATCHES, patch.name, picture, box, inside),))


def _page_examples(
    page: AnnotatedPage, annotation: Annotation, straight: Page, rng: Random
) -> Iterator[Example]:
    picture = view(straight, page.grey, 2)
    height, width = picture.shape
    on_scan = straight.grid[[0, 0, -1, -1], [0, -1, 0, -1]]
    projection = cv2.getPerspectiveTransform(
        on_scan, np.array([(0, 0), (width, 0), (0, height), (width, height)], np.float32)
    )

    def box(outline: Outline) -> np.ndarray:
        return _box(cv2.perspectiveTransform(np.array([outline], np.float32), projection)[0])

    def here(outlines: Sequence[Outline]) -> list[np.ndarray]:
        boxes = (box(outline) for outline in outlines)
        return [own for own in boxes if 0 < own[0] + own[2] < 2 * width and 0 < own[1] + own[3] < 2 * height]

    objects = [("year", own) for own in here(page.year_outlines)]
    for table in _tables(page):
        header, body = _split(table, annotation)
        if not (cells := here([cell.outline for cell in body])):
            continue
        whole = _union(cells)
        headings = here([cell.outline for cell in header]) or [
            area for area in here(annotation.heading_areas) if abs(area[3] - whole[1]) < ADJOINING * height
        ]
        objects += [("table", whole), *(("cell", own) for own in cells)]
        objects += [("header", _union(headings))] if headings else []
    yield Example(
        TABLES, TABLES.square(picture), tuple(_label(TABLES, name, picture, own) for name, own in objects)
    )

    typed: dict[CellKind, list[np.ndarray]] = defaultdict(list)
    for cell in (cell for table in annotation.cells.tables for cell in table.cells):
        if cell.outline in annotation.typed:
            typed[cell.kind] += here([cell.outline])
    for kind, boxes in typed.items():
        for own in rng.sample(boxes, min(len(boxes), CELLS_A_KIND)):
            found = own + np.array([rng.gauss(0, BORDER_ERROR) for _ in own])
            yield Example(CELLS, CELLS.square(cell_picture(picture, found)), (kind.value,))


def _tables(page: AnnotatedPage) -> list[Table]:
    return tables_by_page(page.annotation.cells, page.key_points)[0] if page.annotation else []


def _split(table: Table, annotation: Annotation) -> tuple[list[Cell], list[Cell]]:
    """Split a table into its column headings and the cells below them."""
    last = max((cell.row for cell in table.cells if cell.outline in annotation.heading_cells), default=-1)
    last = last if last < 3 else 0  # some pages have every line marked as a heading
    return [cell for cell in table.cells if cell.row <= last], [
        cell for cell in table.cells if cell.row > last
    ]


def _page_corners(page: AnnotatedPage) -> np.ndarray:
    """Give the key points, or take the scan as straight, with its gutter between the tables."""
    if page.key_points:
        return np.array(page.key_points, np.float32).reshape(2, 3, 2)
    corners = whole_scan(page.grey)
    left, right = ([c for table in _tables(page) if table.side == side for c in table.cells] for side in Side)
    if not (left and right):
        return corners
    gutter = (around(left)[2] + around(right)[0]) / 2
    return np.insert(corners, 1, [(gutter, 0), (gutter, page.grey.shape[0])], axis=1)


def _error(rng: Random, share: float, page: AnnotatedPage, shape: tuple[int, ...]) -> np.ndarray:
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, share, shape).clip(-3 * share, 3 * share)
    return noise * page.grey.shape[::-1]


def _box(points: np.ndarray) -> np.ndarray:
    """Box a leaning cell through the middles of its sides, so that neighbours share their borders."""
    if len(points) != 4:
        return np.concatenate([points.min(axis=0), points.max(axis=0)])
    ordered = np.sort(points, axis=0)
    return np.concatenate([ordered[:2].mean(axis=0), ordered[2:].mean(axis=0)])


def _union(boxes: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]])


def _label(
    stage: Stage, name: str, picture: np.ndarray, box: np.ndarray, points: np.ndarray | None = None
) -> str:
    size = np.array(picture.shape[::-1])
    start, end = (box.reshape(2, 2) / size).clip(0, 1)
    numbers = [
        *(start + end) / 2,
        *(end - start),
        *(() if points is None else (points / size).clip(0, 1).ravel()),
    ]
    return " ".join([str(stage.classes.index(name)), *(f"{number:.5f}" for number in numbers)])
