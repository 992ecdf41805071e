"""The paper's data release: one CSV file a table, and the years in JSON lines.

The layout is reconstructed from the authors' code, so everything here is tolerant.
"""

import csv
import io
import re
import statistics
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.text import file_text
from records.domain.cells import DITTO, Cell, CellKind, Line, Side, Table

READER = "CSV release"
DELIMITERS = ",;\t"  # Excel writes semicolons in Finland and Sweden

_TABLE_NAME = re.compile(r"(?P<image>.+)_(?P<side>left|right)_(?P<order>\d{1,4})", re.IGNORECASE)
_EXCEL_DELIMITER = re.compile(r'\A"?sep=.?"?\r?\n')
_EXCEL_ERROR = re.compile(r"#(NAME|NIMI|NAMN)\?")  # what Excel leaves of a cell that began with a dash


@dataclass(frozen=True, slots=True)
class TableName:
    image: str  # the scan's name, without its suffix
    side: Side
    order: int

    @property
    def ending(self) -> str:
        return f"{self.side}_{self.order}"


def parse_table_name(name: str) -> TableName | None:
    match = _TABLE_NAME.fullmatch(names.stem(name))
    return TableName(match["image"], Side(match["side"].lower()), int(match["order"])) if match else None


def settle_sides(tables: Sequence[TableName], usual_first: int) -> list[Side | None]:
    """The side of each of an opening's tables, which are in reading order.

    The release often names the right-hand table `left` too, which would turn departures into arrivals.
    `usual_first` is the number that the first table of an opening mostly has in this book.
    """
    stated: list[Side | None] = [table.side for table in tables]
    if len(set(stated)) == 2:
        return stated
    if len(tables) == 2:
        return [Side.LEFT, Side.RIGHT]
    if stated[0] == Side.RIGHT:
        return stated
    if len(tables) == 1:
        return [Side.LEFT if tables[0].order <= usual_first else None]
    return [Side.LEFT, *[None] * (len(tables) - 1)]


def in_reading_order(tables: Sequence[Table]) -> tuple[Table, ...]:
    """The tables of one opening that came at different times, with the sides that they have together."""
    named = {name: table for table in tables if (name := parse_table_name(f"image_{table.name}.csv"))}
    if len(named) < len(tables):
        return tuple(sorted(tables, key=lambda table: table.side != Side.LEFT))
    ordered = sorted(named, key=lambda name: (name.side, name.order))
    sides = settle_sides(ordered, usual_first=ordered[0].order)
    return tuple(replace(named[name], side=side) for name, side in zip(ordered, sides, strict=True))


def read_table(content: bytes, side: Side | None) -> Table:
    rows = [[_lines(value, number) for value in row] for number, row in enumerate(_rows(content), 1)]
    # Excel drops empty rows and columns at the end, or adds some.
    while rows and not any(rows[-1]):
        rows.pop()
    width = max((index + 1 for row in rows for index, lines in enumerate(row) if lines), default=0)
    if len(rows) > limits.MAX_ROWS or width > limits.MAX_COLUMNS or len(rows) * width > limits.MAX_CELLS:
        raise InputError(
            f"its {len(rows):,} rows and {width:,} columns are over the limit for one table "
            f"({limits.MAX_ROWS:,} rows, {limits.MAX_COLUMNS} columns, {limits.MAX_CELLS:,} cells)"
        )
    cells = (
        _cell(row_index, column, row[column] if column < len(row) else ())
        for row_index, row in enumerate(rows)
        for column in range(width)
    )
    return Table(side, tuple(cells))


def _rows(content: bytes) -> list[list[str]]:
    # Counted in the bytes, since decoding and parsing them is what takes the time and memory.
    limits.check_count(max(map(content.count, b"\r\n")), limits.MAX_CSV_LINES, "lines")
    limits.check_count(sum(map(content.count, DELIMITERS.encode())), limits.MAX_CSV_FIELDS, "fields")
    text = unicodedata.normalize("NFC", _EXCEL_DELIMITER.sub("", file_text(content)))
    readings, problem = [], ""
    for delimiter in [d for d in DELIMITERS if d in text] or [","]:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, strict=True, skipinitialspace=True
        )
        try:
            readings.append([row for row in reader if len(row) > 1 or "".join(row).strip()])
        except csv.Error as error:
            if "field limit" in str(error) and not problem:
                raise InputError(
                    f"line {reader.line_num}: a cell has more than {limits.MAX_TEXT:,} characters, "
                    "which is the limit, or its quotation mark is never closed"
                ) from error
            problem = problem or f"line {reader.line_num}: {error}"
    rows = max(readings, key=_usual_width, default=[])
    if problem and _usual_width(rows) < 2:
        raise InputError(f'it is not valid CSV ({problem}); a ditto is written as """"')
    if _usual_width(rows) > 2:  # a line without a delimiter is then a title or a note that somebody added
        rows = [row for row in rows if len(row) > 1]
    if rows and len(rows[0]) > 2 and rows[0] == [str(index) for index in range(len(rows[0]))]:
        return rows[1:]  # pandas's column numbers
    return rows


def _usual_width(rows: list[list[str]]) -> float:
    return statistics.median_high(map(len, rows)) if rows else 0


def _lines(value: str, row: int) -> tuple[Line, ...]:
    if not value or _EXCEL_ERROR.fullmatch(value):
        return ()
    limits.check_count(len(value), limits.MAX_TEXT, "characters", f"a cell of row {row}")
    if value.endswith(".0") and value[:-2].isdecimal():  # pandas, in a column with gaps
        value = value[:-2]
    return tuple(Line(text) for part in value.splitlines() if (text := " ".join(part.split())))


def _cell(row: int, column: int, lines: tuple[Line, ...]) -> Cell:
    if len(lines) == 1:
        return Cell(row, column, CellKind.DITTO if lines[0].text == DITTO else CellKind.LINE, lines)
    return Cell(row, column, CellKind.LINES if lines else CellKind.EMPTY, lines)
