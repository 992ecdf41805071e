"""An opening's cells laid out as HTML tables, with the outlines that tie them to the scan."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from django.utils.translation import gettext

from records.domain.cells import DITTO, Cell, CellKind, OpeningCells, Table
from records.domain.roles import LABELS, Role
from records.models import Record
from records.pages.wording import whole_name

UNSURE_BELOW = 0.5  # a reader's confidence; such cells are marked


@dataclass(frozen=True, slots=True)
class GridCell:
    address: str  # table-row-column
    cell: Cell
    is_name: bool
    understood: str | None = None  # the name, where it differs from the plain reading

    @property
    def lines(self) -> list[str]:
        lines = [line.text for line in self.cell.lines if line.text]
        return [DITTO] if self.cell.kind is CellKind.DITTO and not lines else lines

    @property
    def unsure(self) -> bool:
        return bool(self.cell.text) and not self.cell.corrected and self.cell.confidence < UNSURE_BELOW

    @property
    def points(self) -> str:
        return " ".join(f"{x},{y}" for x, y in self.cell.outline)


@dataclass(frozen=True, slots=True)
class GridRow:
    cells: list[GridCell]
    starts: list[Record]  # the entries that begin on this row
    record_id: int | None  # the entry that this row is a part of


@dataclass(frozen=True, slots=True)
class Grid:
    side: str
    columns: list[str]  # what each was taken to hold, or ""
    rows: list[GridRow]

    @property
    def has_understood_names(self) -> bool:
        return any(item.understood for row in self.rows for item in row.cells)


def grids(cells: OpeningCells, records: Sequence[Record]) -> list[Grid]:
    starts = defaultdict(list)
    owners: dict[tuple[int, int], int] = {}
    roles: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for record in records:
        starts[record.table, record.row].append(record)
        owners[record.table, record.row] = record.pk
        for role, addresses in record.cells.items():
            for table_index, row, column in addresses:
                owners.setdefault((table_index, row), record.pk)
                roles[table_index, column][role] += 1
    names = _understood_names(cells, records)
    role_of = {column: _role(votes) for column, votes in roles.items()}
    return [
        Grid(
            side=table.side or "",
            columns=[
                _label(role_of.get((index, column), Role.OTHER)) for column in range(table.column_count)
            ],
            rows=[
                GridRow(
                    cells=[
                        GridCell(
                            f"{index}-{row}-{cell.column}",
                            cell,
                            role_of.get((index, cell.column)) is Role.NAME,
                            names.get((index, row, cell.column)),
                        )
                        for cell in row_cells
                    ],
                    starts=starts[index, row],
                    record_id=owners.get((index, row)),
                )
                for row, row_cells in enumerate(_rows(table))
            ],
        )
        for index, table in enumerate(cells.tables)
        if table.cells
    ]


def _role(votes: Counter[str]) -> Role:
    """Sentences hold dates and places too, but they are where the names are."""
    return Role.NAME if Role.NAME in votes else Role(votes.most_common(1)[0][0])


def _understood_names(cells: OpeningCells, records: Sequence[Record]) -> dict[tuple[int, ...], str]:
    """By address: each whole name in the first of its cells, and nothing in the others."""
    plain: dict[tuple[int, ...], str] = {
        (index, cell.row, cell.column): cell.text
        for index, table in enumerate(cells.tables)
        for cell in table.cells
    }
    users = Counter(tuple(address) for record in records for own in record.cells.values() for address in own)
    names: dict[tuple[int, ...], str] = {}
    for record in records:
        own = [tuple(address) for address in record.cells.get(Role.NAME, ())]
        name = whole_name(record)
        # A cell that also holds a date, a place or another entry is left as it was read.
        if name and all(users[at] == 1 for at in own) and name != " ".join(plain.get(at, "") for at in own):
            names |= {at: "" if position else name for position, at in enumerate(own)}
    return names


def _label(role: Role) -> str:
    return "" if role is Role.OTHER else gettext(LABELS[role])


def _rows(table: Table) -> Iterable[list[Cell]]:
    """Each row's cells. HTML shifts cells sideways at a gap or an overlap, so neither is left."""
    anchored = {(cell.row, cell.column): cell for cell in table.cells}
    covered: set[tuple[int, int]] = set()
    columns = range(table.column_count)
    for row in range(table.row_count):
        cells = []
        for column in columns:
            if (row, column) in covered:
                continue
            cell = anchored.get((row, column), Cell(row, column, CellKind.EMPTY))
            spanned = set(product(range(row, row + cell.row_span), range(column, column + cell.column_span)))
            if any(place in anchored or place in covered for place in spanned - {(row, column)}):
                cell = replace(cell, row_span=1, column_span=1)
            else:
                covered |= spanned
            cells.append(cell)
        yield cells
