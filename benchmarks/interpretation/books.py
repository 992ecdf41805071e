"""Annotated books, as transcribed and as a reader might have read them."""

from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.misread_names import corrupt
from extraction.formats.gathering import BookOptions, gather
from extraction.interpreting.facts import BookFacts
from records.cells import Cell, OpeningCells

Book = tuple[BookFacts, list[OpeningCells]]
PAPERS_ERROR_RATE = 0.19


def read_books(path: Path, catalogue: Path | None = None) -> list[Book]:
    with gather([path], BookOptions(catalogue=catalogue)) as found:
        return [(book.facts, [opening.cells() for opening in book.openings]) for book in found.books]


def misread(opening: OpeningCells, rng: Random, share: float = PAPERS_ERROR_RATE) -> OpeningCells:
    """Every character of every cell may be wrong, digits and ditto marks too."""

    def cell_of(cell: Cell) -> Cell:
        lines = (replace(line, text=corrupt(line.text, share, rng).strip()) for line in cell.lines)
        return replace(cell, lines=tuple(line for line in lines if line.text))

    tables = (replace(table, cells=tuple(map(cell_of, table.cells))) for table in opening.tables)
    return replace(opening, tables=tuple(tables))
