"""Annotated books, as transcribed and as a reader might have read them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs.discovery import BookOptions, discover
from extraction.training.interpreter.examples import PAPERS_ERROR_RATE, corrupt
from records.domain.cells import Cell, OpeningCells

Book = tuple[BookFacts, list[OpeningCells]]
CONFIDENCE_STEPS = (0.0, 0.85, 0.95, 0.99, 1.01)


def read_books(path: Path, catalogue: Path | None = None) -> list[Book]:
    with discover([path], BookOptions(catalogue=catalogue)) as found:
        return [(book.facts, [opening.cells() for opening in book.openings]) for book in found.books]


def misread(opening: OpeningCells, rng: Random, share: float = PAPERS_ERROR_RATE) -> OpeningCells:
    """Every character of every cell may be wrong, digits and ditto marks too."""

    def cell_of(cell: Cell) -> Cell:
        lines = (replace(line, text=corrupt(line.text, share, rng).strip()) for line in cell.lines)
        return replace(cell, lines=tuple(line for line in lines if line.text))

    tables = (replace(table, cells=tuple(map(cell_of, table.cells))) for table in opening.tables)
    return replace(opening, tables=tuple(tables))


def calibration(links: Sequence[tuple[float, bool]]) -> Iterator[str]:
    """From each link's confidence, and whether it was right."""
    yield f"{fmean(right for _, right in links):.1%} of {len(links)} links right"
    for low, high in pairwise(CONFIDENCE_STEPS):
        if within := [link for link in links if low <= link[0] < high]:
            said, were = map(fmean, zip(*within, strict=True))
            yield f"  {len(within)} at mean confidence {said:.3f}: {were:.3f} right"
