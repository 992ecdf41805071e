"""From a book's tables to its sheets: headings set apart, halves rejoined, titles handed out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from pathlib import PurePosixPath

from extraction.pipeline.interpretation.columns.headings import split_headings
from extraction.pipeline.interpretation.columns.profiles import names_in
from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.columns.splitting import split_shared_columns
from extraction.pipeline.interpretation.entries.row_features import titles_of
from extraction.pipeline.interpretation.tables.halves import join
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet, rows_of
from extraction.pipeline.interpretation.words.text import UNREAD, join_lines
from records.domain.cells import DITTO, Heading, Line, OpeningCells, Side, bounds

SAMPLE_ROWS = 16
LEAST_NAMES = 0.22  # of a table's written rows, for it to be a list of people
SURELY_NAMES = 0.5
ACROSS = 0.7  # of the opening's width
SAME_EDGE, MUCH_WIDER = 0.05, 1.4
_IMAGE_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,6}$")


def gather(openings: Sequence[OpeningCells]) -> list[Sheet]:
    sheets: list[Sheet] = []
    for position, opening in enumerate(openings):
        tables, titles = _tables(position, opening)
        found: list[Sheet] = []
        for table in tables:
            names = _share_of_names(table.rows)
            half = _left_half(table, found, sheets[-1] if sheets else None, len(tables))
            twin = bool(half and half.opening == position and _same_form(half, table))
            if (
                half
                and not twin
                and names < min(SURELY_NAMES, 0.55 * _share_of_names(half.rows))
                and not _stands_alone(table, names)
            ):
                join(half, table)
            elif names >= LEAST_NAMES / (2 if twin else 1):
                found.append(table)
        if len(found) == 2 and found[0].side is None and found[1].side is None:
            found[0].side, found[1].side = Side.LEFT, Side.RIGHT
        _hand_out(titles, found)
        sheets += found
    return sheets


def _tables(position: int, opening: OpeningCells) -> tuple[list[Sheet], list[Heading]]:
    number = _IMAGE_NUMBER.search(PurePosixPath(opening.image).stem)
    tables, titles = [], list(opening.headings)
    waiting: list[Row] = []  # headings that were found as a table of their own
    for index, table in sorted(enumerate(opening.tables), key=lambda table: table[1].side == Side.RIGHT):
        heading_rows, rows = split_headings(rows_of(table))
        for row in heading_rows:  # the table's outline may have taken in its title
            lines = dict.fromkeys(line for cell in row.cells if cell for line in cell.lines)
            titles += [Heading(table.side, replace(line, outline=())) for line in titles_of(list(lines))]
        if not any(text and text not in (UNREAD, DITTO) for row in rows for text in row.texts):
            waiting = heading_rows
            continue
        width = len(rows[0].texts)
        heading_rows = [row for row in waiting if len(row.texts) == width] + heading_rows
        waiting = []
        sheet = Sheet(
            opening=position,
            image=opening.image,
            image_number=int(number[0]) if number else None,
            table=index,
            side=table.side,
            rows=rows,
            tables=[index] * width,
            columns_read=list(range(width)),
            headings=[join_lines(row.texts[column] for row in heading_rows) for column in range(width)],
            scanned=any(cell.lines[0].frames for cell in table.cells[:200] if cell.lines),
            across=bool(table.outline)
            and 0 < ACROSS * opening.width < bounds(table.outline)[2] - bounds(table.outline)[0]
            and table.side is not None,
        )
        split_shared_columns(sheet)
        if len(rows) <= 2 and _share_of_names(rows) < LEAST_NAMES and len(opening.tables) > 2:
            text = " ".join(text for row in rows for text in row.texts if text not in ("", UNREAD))
            pieces = [Line(text), *(line for row in rows for line in row.typed_lines())]
            titles += [Heading(table.side, replace(line, outline=table.outline)) for line in pieces]
        else:
            tables.append(sheet)
    return tables, titles


def _written(rows: list[Row]) -> list[Row]:
    return [row for row in rows if any(len(text) > 1 for text in row.texts)][:SAMPLE_ROWS]


def _share_of_names(rows: list[Row]) -> float:
    if not (written := _written(rows)):
        return 0.0
    letters = [sum(map(len, texts)) for texts in zip(*(row.texts for row in written), strict=True)]
    fullest = nlargest(3, range(len(letters)), key=letters.__getitem__)
    return max(names_in(written, column) for column in fullest) / len(written)


def _stands_alone(table: Sheet, names: float) -> bool:
    """Badly read names still fill a wide column in the table's first half, as no notes do."""
    written = _written(table.rows)
    return names >= LEAST_NAMES and any(
        sum(shape_of(row.texts[column]) in (Shape.NAME, Shape.PHRASE) for row in written) > len(written) / 2
        for column in range(table.width - 2)
    )


def _same_form(left: Sheet, right: Sheet) -> bool:
    """Two pages ruled alike are two lists, however badly the names on one of them were read."""
    one, other = _widest_column(left), _widest_column(right)
    if not (one and other) or abs(left.width - right.width) > 1:
        return False
    return all(abs(edge - twin) < SAME_EDGE for edge, twin in zip(one, other, strict=True))


def _widest_column(sheet: Sheet) -> tuple[float, float] | None:
    """None unless one is much the widest."""
    spans = sorted(set(sheet.column_edges()), key=lambda span: span[0] - span[1])
    widths = [right - left for left, right in spans]
    return spans[0] if len(spans) > 2 and widths[0] > MUCH_WIDER * widths[1] else None


def _left_half(table: Sheet, found: list[Sheet], earlier: Sheet | None, tables: int) -> Sheet | None:
    """The sheet that this table would be the right half of."""
    if table.side == Side.LEFT:
        return None
    halves = [sheet for sheet in found if sheet.side != Side.RIGHT and not sheet.across]
    if not found and tables == 1 and earlier and earlier.side != Side.RIGHT and not earlier.across:
        filmed_by_page = (
            table.opening == earlier.opening + 1 and abs(len(table.rows) - len(earlier.rows)) <= 3
        )
        return earlier if filmed_by_page else None
    return min(halves, key=lambda half: abs(_top(half) - _top(table)), default=None)


def _top(sheet: Sheet) -> int:
    return (sheet.rows[0].span() or (0, 0))[0]


def _hand_out(titles: list[Heading], sheets: list[Sheet]) -> None:
    """A title belongs to the first sheet of its page that does not end above it."""
    for title in titles:
        on_page = [
            sheet
            for sheet in sheets
            if title.side in (None, sheet.side) or sheet.side is None or sheet.across
        ]
        if title.line.outline and title.side is not None:
            top = bounds(title.line.outline)[1]
            on_page = [sheet for sheet in on_page if (sheet.rows[-1].span() or (0, top))[1] >= top][:1]
        for sheet in sheets:
            (sheet.titles if sheet in on_page else sheet.other_titles).append(title)
