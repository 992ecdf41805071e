"""Turns a book's tables into grids: headings set apart, halves rejoined, titles handed out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from pathlib import PurePosixPath

from extraction.pipeline.free_text import is_free_text
from extraction.pipeline.interpretation.columns.headings import split_headings
from extraction.pipeline.interpretation.columns.profiles import names_in
from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.columns.splitting import split_shared_columns
from extraction.pipeline.interpretation.entries.row_features import titles_of
from extraction.pipeline.interpretation.tables.halves import join
from extraction.pipeline.interpretation.tables.misread_dittos import mend_dittos
from extraction.pipeline.interpretation.tables.sheets import Grid, Row, rows_of
from extraction.pipeline.interpretation.words.text import UNREAD, join_lines
from records.domain.cells import DITTO, Heading, Line, OpeningCells, Side, bounds

SAMPLE_ROWS = 16
LEAST_NAMES = 0.22  # of a table's written rows, for it to be a list of people
FEWER_NAMES = 0.55  # a right half has at most this share of its left half's
UNEVEN_ROWS = 3  # between halves that were filmed apart
SURELY_NAMES = 0.5
FULLEST = 4  # columns, among which the names are sought
ACROSS = 0.7  # of the opening's width
SAME_EDGE, MUCH_WIDER = 0.05, 1.4
_IMAGE_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,6}$")


def assemble_grids(openings: Sequence[OpeningCells]) -> list[Grid]:
    grids: list[Grid] = []
    mended = iter(mend_dittos([rows_of(table) for opening in openings for table in opening.tables]))
    for position, opening in enumerate(openings):
        tables, titles = _tables(position, opening, [next(mended) for _ in opening.tables])
        start = len(grids)
        for table in tables:
            names = _share_of_names(table.rows)
            half = _left_half(table, grids[start:], grids[start - 1] if start else None, len(tables))
            twin = bool(half and half.opening == position and _same_form(half, table))
            if (
                half
                and not twin
                and names < min(SURELY_NAMES, FEWER_NAMES * _share_of_names(half.rows))
                and not _stands_alone(table, names)
            ):
                grids[grids.index(half)] = join(half, table)
            elif names >= LEAST_NAMES / (2 if twin else 1):
                grids.append(table)
        if [grid.side for grid in grids[start:]] == [None, None]:
            grids[start:] = replace(grids[-2], side=Side.LEFT), replace(grids[-1], side=Side.RIGHT)
        grids[start:] = [_with_titles(grid, titles, grids[start:]) for grid in grids[start:]]
    return grids


def image_number(image: str) -> int | None:
    number = _IMAGE_NUMBER.search(PurePosixPath(image).stem)
    return int(number[0]) if number else None


def _tables(
    position: int, opening: OpeningCells, table_rows: list[list[Row]]
) -> tuple[list[Grid], list[Heading]]:
    tables, titles = [], list(opening.headings)
    waiting: list[Row] = []  # headings that were found as a table of their own
    for index, table in sorted(enumerate(opening.tables), key=lambda table: table[1].side == Side.RIGHT):
        if is_free_text(table):
            continue
        heading_rows, rows = split_headings(table_rows[index])
        for row in heading_rows:  # the table's outline may have taken in its title
            lines = dict.fromkeys(line for cell in row.cells if cell for line in cell.lines)
            titles += [Heading(table.side, replace(line, outline=())) for line in titles_of(list(lines))]
        if not any(text and text not in (UNREAD, DITTO) for row in rows for text in row.texts):
            waiting = heading_rows
            continue
        width = len(rows[0].texts)
        heading_rows = [row for row in waiting if len(row.texts) == width] + heading_rows
        waiting = []
        grid = Grid(
            opening=position,
            image=opening.image,
            image_number=image_number(opening.image),
            table=index,
            side=table.side,
            rows=rows,
            tables=(index,) * width,
            columns_read=tuple(range(width)),
            headings=tuple(join_lines(row.texts[at] for row in heading_rows) for at in range(width)),
            scanned=any(cell.lines[0].frames for cell in table.cells[:200] if cell.lines),
            across=bool(table.outline)
            and 0 < ACROSS * opening.width < bounds(table.outline)[2] - bounds(table.outline)[0]
            and table.side is not None,
        )
        grid = split_shared_columns(grid)
        rows = list(grid.rows)
        if len(rows) <= 2 and _share_of_names(rows) < LEAST_NAMES and len(opening.tables) > 2:
            text = " ".join(text for row in rows for text in row.texts if text not in ("", UNREAD))
            pieces = [Line(text), *(line for row in rows for line in row.typed_lines())]
            titles += [Heading(table.side, replace(line, outline=table.outline)) for line in pieces]
        else:
            tables.append(grid)
    return tables, titles


def _written(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if any(len(text) > 1 for text in row.texts)][:SAMPLE_ROWS]


def _share_of_names(rows: Sequence[Row]) -> float:
    if not (written := _written(rows)):
        return 0.0
    letters = [sum(map(len, texts)) for texts in zip(*(row.texts for row in written), strict=True)]
    fullest = nlargest(FULLEST, range(len(letters)), key=letters.__getitem__)
    return max(names_in(written, column) for column in fullest) / len(written)


def _stands_alone(table: Grid, names: float) -> bool:
    """Whether badly read names fill a wide column in the table's first half, as no notes do."""
    written = _written(table.rows)
    return names >= LEAST_NAMES and any(
        sum(shape_of(row.texts[column]) in (Shape.NAME, Shape.PHRASE) for row in written) > len(written) / 2
        for column in range(table.width - 2)
    )


def _same_form(left: Grid, right: Grid) -> bool:
    """Whether two pages are ruled alike, and so are two lists, however badly one was read."""
    one, other = _widest_column(left), _widest_column(right)
    if not (one and other):  # the count of columns says less: the gutter adds and hides narrow ones
        return False
    return all(abs(edge - twin) < SAME_EDGE for edge, twin in zip(one, other, strict=True))


def _widest_column(grid: Grid) -> tuple[float, float] | None:
    """The edges of a column that is much the widest."""
    spans = sorted(set(grid.column_edges()), key=lambda span: span[0] - span[1])
    widths = [right - left for left, right in spans]
    return spans[0] if len(spans) > 2 and widths[0] > MUCH_WIDER * widths[1] else None


def _left_half(table: Grid, found: list[Grid], earlier: Grid | None, tables: int) -> Grid | None:
    """The grid that this table would be the right half of."""
    if table.side == Side.LEFT:
        return None
    halves = [grid for grid in found if grid.side != Side.RIGHT and not grid.across]
    if not found and tables == 1 and earlier and earlier.side != Side.RIGHT and not earlier.across:
        filmed_by_page = (
            table.opening == earlier.opening + 1 and abs(len(table.rows) - len(earlier.rows)) <= UNEVEN_ROWS
        )
        return earlier if filmed_by_page else None
    return min(halves, key=lambda half: abs(_top(half) - _top(table)), default=None)


def _top(grid: Grid) -> int:
    return (grid.rows[0].span() or (0, 0))[0]


def _with_titles(grid: Grid, titles: list[Heading], grids: list[Grid]) -> Grid:
    own = [title for title in titles if grid in _headed_by(title, grids)]
    return replace(grid, titles=own, other_titles=[title for title in titles if title not in own])


def _headed_by(title: Heading, grids: list[Grid]) -> list[Grid]:
    """The first grid of the title's page that does not end above it; all, where its position is unknown."""
    on_page = [grid for grid in grids if title.side in (None, grid.side) or grid.side is None or grid.across]
    if not (title.line.outline and title.side):
        return on_page
    top = bounds(title.line.outline)[1]
    return [grid for grid in on_page if (grid.rows[-1].span() or (0, top))[1] >= top][:1]
