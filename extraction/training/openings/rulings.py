"""Takes the column widths of real tables from annotated openings, to draw synthetic ones over."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from extraction.pipeline.inputs.formats.pagexml import read_page
from extraction.training.openings.forms import Ruling
from records.domain.cells import OpeningCells, Table, bounds

LEAST_COLUMNS = 3
NARROWEST = 0.012  # of the table's height; a thinner column is a slip of the annotator's mouse
SPANS_OPENING = 0.55  # of the image's width


def rulings_in(folder: Path | None) -> list[Ruling]:
    openings = (read_page(path.read_bytes()) for path in sorted(folder.rglob("*.xml"))) if folder else ()
    return [ruling for opening in openings for ruling in _rulings(opening)]


def _rulings(opening: OpeningCells) -> Iterator[Ruling]:
    tables = [table for table in opening.tables if table.column_count >= LEAST_COLUMNS and table.outline]
    tables = [t for t in tables if bounds(t.outline)[3] - bounds(t.outline)[1] > opening.height / 2]
    widths = [_widths(table) for table in sorted(tables, key=lambda table: bounds(table.outline))]
    if not widths or min(map(len, widths)) < LEAST_COLUMNS:
        return
    rows = max(table.row_count for table in tables)
    left, _, right, _ = bounds(tables[0].outline)
    if len(tables) == 2:
        yield Ruling(tuple(widths), rows, across=False)
    elif len(tables) == 1 and right - left > SPANS_OPENING * opening.width > opening.height / 2:
        ends = np.cumsum(widths[0])
        gutter = 1 + int(np.abs(ends[:-1] - ends[-1] / 2).argmin())
        yield Ruling((widths[0][:gutter], widths[0][gutter:]), rows, across=True)


def _widths(table: Table) -> tuple[float, ...]:
    _, top, _, bottom = bounds(table.outline)
    boxes = [
        bounds(cell.outline) for cell in table.cells if cell.row == table.row_count // 2 and cell.outline
    ]
    shares = ((right - left) / (bottom - top) for left, _, right, _ in sorted(boxes))
    return tuple(share for share in shares if share > NARROWEST)
