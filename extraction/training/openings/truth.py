"""What a synthetic opening really says, as the cells that a perfect reading would give."""

import numpy as np

from extraction.pipeline.layout.regions import Rect
from extraction.training.openings.camera import Scan
from extraction.training.openings.sheet import Sheet, WrittenCell, WrittenLine
from records.domain.cells import DITTO, Cell, CellKind, Heading, Line, OpeningCells, Outline, Side, Table


def true_cells(sheet: Sheet, scan: Scan, image: str) -> OpeningCells:
    def on_scan(points: list[tuple[float, float]]) -> Outline:
        return tuple((round(x), round(y)) for x, y in scan.warp.to_scan(np.array(points)).tolist())

    def outline(rect: Rect) -> Outline:
        left, top, right, bottom = rect
        return on_scan([(left, top), (left, bottom), (right, bottom), (right, top)])

    def line(written: WrittenLine) -> Line:
        return Line(written.text, outline=outline(written.rect))

    def cell(written: WrittenCell) -> Cell:
        return Cell(
            written.row,
            written.column,
            _kind(written),
            tuple(map(line, written.lines)),
            outline(written.rect),
        )

    tables = []
    for table in sheet.tables:
        if table.cells:
            around = table.cells[0].rect[:2] + table.cells[-1].rect[2:]
            tables.append(Table(table.side, tuple(map(cell, table.cells)), outline(around)))
    gutter = sheet.gutter or sheet.width
    corners = [(x, y) for y in (0.0, sheet.height) for x in (0, gutter, sheet.width)]
    return OpeningCells(
        image=image,
        tables=tuple(tables),
        headings=tuple(
            Heading(Side.LEFT if h.rect[0] < gutter else Side.RIGHT, line(h)) for h in sheet.headings
        ),
        width=scan.image.shape[1],
        height=scan.image.shape[0],
        key_points=on_scan(corners) if sheet.gutter else (),
        reader="synthetic",
    )


def _kind(cell: WrittenCell) -> CellKind:
    if len(cell.lines) != 1:
        return CellKind.LINES if cell.lines else CellKind.EMPTY
    return CellKind.DITTO if cell.lines[0].text == DITTO else CellKind.LINE
