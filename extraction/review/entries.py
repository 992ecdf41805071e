"""The entries of an opening as they stand on its corrected cells.

A repair shows here at once, while the records follow only when a worker has interpreted the book. So rows
are matched with records by their places on the scan, and a repaired row may have no record yet.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from extraction.pipeline.interpretation.words.text import join_lines
from records.domain.cells import Box, Cell, OpeningCells, Table
from records.domain.marks import Mark, Understood
from records.domain.repairs.bands import Band, band_over
from records.domain.repairs.geometry import box_of, is_outlined, overlap, rows_of
from records.domain.roles import Role
from records.models import Correction, Document, Record
from records.store.corrections import Corrections, of_these_people

SLACK = 3  # pixels by which rounding may move a row out of its record's box
SAME_ROW = 0.9  # of its height and width, for a repaired row to be the one that a record was made from


@dataclass(frozen=True)
class Part:
    """Some rows of one table."""

    table: int
    rows: Sequence[Sequence[Cell]]
    band: Band

    @property
    def first_row(self) -> int:
        return self.rows[0][0].row

    @property
    def last_row(self) -> int:
        return self.rows[-1][0].row

    @property
    def points(self) -> str:
        return " ".join(f"{x},{y}" for x, y in self.band.outline)


@dataclass(frozen=True)
class Written:
    """An entry, or a row of writing that is in none. It has a part on each page that it is written on."""

    parts: tuple[Part, ...]
    record: Record | None

    @property
    def mark(self) -> Mark | None:
        return self.parts[0].rows[0][0].mark

    @property
    def understood(self) -> Understood:
        return self.mark.understood if self.mark else Understood()

    @property
    def is_entry(self) -> bool:
        return self.mark.entry if self.mark else self.record is not None

    @property
    def bands(self) -> tuple[Band, ...]:
        return tuple(part.band for part in self.parts)

    @property
    def key(self) -> str:
        """Its name in addresses and forms, which repairs elsewhere on the page do not change."""
        first = self.parts[0]
        return f"{first.table}-{max(first.band.box[1], 0) if first.band.top else first.first_row}"

    def fills(self, band: Band) -> bool:
        own = self.bands[0]
        if not (own.top and band.top):
            return own == band
        return overlap(own.box, band.box)[0] >= SAME_ROW

    @property
    def text(self) -> str:
        columns: dict[tuple[int, int], list[str]] = defaultdict(list)
        for part in self.parts:
            for cell in (cell for row in part.rows for cell in row):
                columns[part.table, cell.column] += [line.text for line in cell.lines]
        return " · ".join(filter(None, map(join_lines, columns.values())))

    @property
    def version(self) -> int:
        """A hash of all that people have done to it."""
        typed = [cell.text for part in self.parts for row in part.rows for cell in row if cell.corrected]
        return zlib.crc32(repr((self.bands, typed, self.mark)).encode())


class WrittenPage:
    def __init__(self, document: Document) -> None:
        self.document, self.opening = document, document.opening
        self.corrected = Corrections([document.opening_id]).over(document)
        self.cells: OpeningCells = self.corrected.cells
        self.records = list(self.opening.records.defer("words").order_by("position"))

    @property
    def version(self) -> int:
        """A hash of its rows and columns."""
        shape = [
            (cell.row, cell.outline, bool(cell.mark)) for table in self.cells.tables for cell in table.cells
        ]
        return zlib.crc32(repr((self.document.pk, shape)).encode())

    @cached_property
    def items(self) -> list[Written]:
        """Table by table, from the top."""
        found = [pair for index in range(len(self.cells.tables)) for pair in self._parts(index)]
        starts = {record: part for part, record in reversed(found) if record and part.table == record.table}
        later = defaultdict(list)
        for part, record in found:
            if record in starts and part.table != starts[record].table:
                later[starts[record].table, starts[record].first_row].append(part)
        return [
            Written((part, *later[part.table, part.first_row]), record)
            for part, record in found
            if record not in starts or part.table == starts[record].table
        ]

    def find(self, key: str) -> Written | None:
        return next((item for item in self.items if item.key == key), None)

    def item_of(self, edit: Correction) -> Written | None:
        """The entry that an edit was made for, if it still has those rows and those people."""
        if not of_these_people([edit], self.document, self.corrected.read):
            return None
        return next((item for item in self.items if item.fills(edit.repair.bands[0])), None)

    def nearest(self, key: str) -> Written | None:
        table, place = map(int, key.split("-"))
        own = [item for item in self.items if item.parts[0].table == table]
        return min(own, key=lambda item: abs(int(item.key.partition("-")[2]) - place), default=None)

    def entry_above(self, item: Written) -> Written | None:
        before = self.items[: self.items.index(item)]
        table = item.parts[0].table
        return next((one for one in reversed(before) if one.is_entry and one.parts[0].table == table), None)

    def tables_with(self, table: int) -> list[int]:
        """The tables that this one's entries run through, from left to right."""
        across = ([part.table for part in item.parts] for item in self.items if len(item.parts) > 1)
        return next((tables for tables in across if table in tables), [table])

    @cached_property
    def roles(self) -> dict[tuple[int, int], list[Role]]:
        """What each column was taken to hold, by table and column. One may hold several things."""
        votes: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        for record in self.records:
            for role, addresses in record.cells.items():
                for table, _, column in addresses:
                    votes[table, column][role] += 1
        return {
            column: [Role(role) for role, _ in counted.most_common()] for column, counted in votes.items()
        }

    def _parts(self, index: int) -> Iterator[tuple[Part, Record | None]]:
        table = self.cells.tables[index]
        owned = [(self._record_of(index, table, row), row) for row in rows_of(table).values()]
        # A marked row stands alone, and so does one that is in no entry.
        for _, run in groupby(owned, lambda own: own[1][0].row if own[1][0].mark or not own[0] else own[0]):
            records, rows = zip(*run, strict=True)
            if records[0] or rows[0][0].mark or any(cell.lines for cell in rows[0]):
                yield (
                    Part(index, rows, band_over(self.cells, index, rows[0][0].row, rows[-1][0].row)),
                    records[0],
                )

    def _record_of(self, index: int, table: Table, row: Sequence[Cell]) -> Record | None:
        mark = row[0].mark
        if mark and not mark.entry:
            return None
        if not is_outlined(table):
            return next((record for record in self.records if row[0].row in _rows_in(record, index)), None)
        own = box_of(row)
        boxes = [(record, box) for record in self.records for box in record.boxes]
        if mark:
            return next((record for record, box in boxes if overlap(box, own)[0] >= SAME_ROW), None)
        holding = [(box[3] - box[1], at) for at, (_, box) in enumerate(boxes) if _holds(box, own)]
        return boxes[min(holding)[1]][0] if holding else None


def _rows_in(record: Record, table: int) -> range:
    rows = [row for addresses in record.cells.values() for own, row, _ in addresses if own == table]
    return range(min(rows, default=0), max(rows, default=-1) + 1)


def _holds(box: Box, row: Box) -> bool:
    return box[1] - SLACK <= row[1] and row[3] <= box[3] + SLACK and overlap(box, row)[1] > 0.5
