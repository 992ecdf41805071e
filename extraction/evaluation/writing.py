"""Compares cell types and text with the annotated ones: the paper's Tables 8 and 9."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.inputs.formats.pagexml.annotation import Annotation
from extraction.pipeline.layout.ink import flatten
from extraction.pipeline.recognition.readers import Reader
from records.domain.cells import Box, Cell, CellKind, Line, OpeningCells, bounds

UNREADABLE = "?"  # the paper leaves out lines that its annotators could not read
MARGIN = 0.15  # of a line's height: annotators' outlines cut through capitals and tails


@dataclass(frozen=True, slots=True)
class Reading:
    truth: str
    text: str
    box: Box

    @property
    def edits(self) -> int:
        return Levenshtein.distance(self.truth, self.text)

    @property
    def is_textual(self) -> bool:
        return any(character.isalpha() for character in self.truth)


def found_in_cells(annotation: Annotation, found: OpeningCells) -> Iterator[tuple[Cell, list[Line]]]:
    """Pair each annotated cell with the lines that were found in it, however the rows were divided."""
    lines = [line for table in found.tables for cell in table.cells for line in cell.lines if line.outline]
    middles = np.array([np.mean(line.outline, axis=0) for line in lines]).reshape(-1, 2)
    for cell in _body_cells(annotation):
        box, outline = bounds(cell.outline), np.array(cell.outline, np.float32)
        near = np.flatnonzero(((middles >= box[:2]) & (middles <= box[2:])).all(axis=1))
        inside = [
            index for index in near if cv2.pointPolygonTest(outline, middles[index].tolist(), False) >= 0
        ]
        yield cell, [lines[index] for index in inside]


def is_transcribed(cell: Cell) -> bool:
    """Tell whether a cell has text to compare. A ditto has none, and Table 8 counts it."""
    return bool(cell.text) and cell.kind != CellKind.DITTO


def read_annotated_lines(annotation: Annotation, grey: np.ndarray, reader: Reader) -> list[Reading]:
    """Read lines cut by the annotators' outlines: the paper's measure of the reader alone."""
    lines = [
        line
        for cell in _body_cells(annotation)
        for line in cell.lines
        if is_transcribed(cell) and line.outline and UNREADABLE not in line.text
    ]
    if not lines:
        return []
    ink = flatten(grey)
    crops = [(line, _with_margin(bounds(line.outline))) for line in lines]
    crops = [(line, box) for line, box in crops if cut(ink, box).size]
    read = reader.read([cut(ink, box) for _, box in crops])
    return [Reading(line.text, found.text, box) for (line, box), found in zip(crops, read, strict=True)]


def cut(image: np.ndarray, box: Box) -> np.ndarray:
    left, top, right, bottom = (max(0, edge) for edge in box)
    return image[top:bottom, left:right]


def _with_margin(box: Box) -> Box:
    margin = round(MARGIN * (box[3] - box[1]))
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def _body_cells(annotation: Annotation) -> Iterator[Cell]:
    for table in annotation.cells.tables:
        yield from (
            c for c in table.cells if len(c.outline) > 2 and c.outline not in annotation.heading_cells
        )
