"""Which columns of a book's second reading to keep, by checks that need no labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from extraction.pipeline.adaptation.lessons import Interpret
from extraction.pipeline.adaptation.pseudo_labels import NUMBERS, PLACES, cells_by_address
from extraction.pipeline.book import InterpretedBook
from extraction.pipeline.interpretation.entry import Entry
from records.domain.cells import Cell, OpeningCells, Outline
from records.domain.readings import SURE_WORD
from records.domain.roles import Role

GAINS_FOR_A_CHANGE = 4  # a settled value that changes may now be wrong, so it takes this many new ones
ENTRIES_FOR_A_SLIP = 50  # among this many, one value of some field changes by chance


@dataclass(frozen=True, slots=True)
class Kind:
    """Columns that are kept or dropped together, and the fields that rest on them."""

    name: str
    roles: tuple[Role, ...]
    fields: tuple[str, ...]


NAMES = Kind("names", (Role.NAME, Role.TITLE), ())
KINDS = (
    NAMES,
    Kind("places", PLACES, ("place_id",)),
    Kind("dates", (Role.DATE, Role.MONTH, Role.DAY), ("month", "day")),
    Kind("running numbers", NUMBERS, ("number",)),
)
NOT_READ_AGAIN = ("year", "direction", "males", "females")


@dataclass(frozen=True, slots=True)
class Comparison:
    cells: list[OpeningCells]
    kept: tuple[str, ...]  # the kinds of column that are from the second reading

    def __str__(self) -> str:
        if not self.kept:
            return "Learning the hand did not make the reading better, so the first reading was kept."
        return (
            f"Learning the hand made the reading of {', '.join(self.kept)} better. The rest is as first read."
        )


def better_reading(
    first: Sequence[OpeningCells], second: Sequence[OpeningCells], interpret: Interpret
) -> Comparison:
    """The first reading, with those kinds of column from the second that gain by it and cost nothing."""
    book = interpret(first)
    before, cells = book.interpretation, _with_columns(first, second, book, KINDS)
    after = interpret(cells).interpretation
    kinds = [kind for kind in KINDS if _gains(kind, before.entries, after.entries)]
    if kinds and len(kinds) < len(KINDS):
        cells = _with_columns(first, second, book, kinds)
        after = interpret(cells).interpretation
    if not kinds or _is_worse(before.entries, after.entries):
        return Comparison(list(first), ())
    return Comparison(cells, tuple(kind.name for kind in kinds))


def _with_columns(
    first: Sequence[OpeningCells],
    second: Sequence[OpeningCells],
    book: InterpretedBook,
    kinds: Collection[Kind],
) -> list[OpeningCells]:
    """Cells are the same if their outlines are, since the layout does not depend on the reader."""
    cells = list(map(cells_by_address, book.cells))
    outlines: list[set[Outline]] = [set() for _ in first]
    for entry in book.interpretation.entries:
        addresses = (
            address for kind in kinds for role in kind.roles for address in entry.cells.get(role, ())
        )
        outlines[entry.opening].update(
            cell.outline for cell in map(cells[entry.opening].get, addresses) if cell
        )
    return list(map(_with_cells, first, second, outlines))


def _with_cells(first: OpeningCells, second: OpeningCells, outlines: set[Outline]) -> OpeningCells:
    again = {
        cell.outline: cell for table in second.tables for cell in table.cells if cell.outline in outlines
    }

    def chosen(cell: Cell) -> Cell:
        other = again.get(cell.outline) if cell.outline else None
        return replace(cell, kind=other.kind, lines=other.lines) if other else cell

    return replace(
        first, tables=tuple(replace(table, cells=tuple(map(chosen, table.cells))) for table in first.tables)
    )


def _gains(kind: Kind, before: Sequence[Entry], after: Sequence[Entry]) -> bool:
    if kind is NAMES:
        return _sure_letters(after) > _sure_letters(before)
    balances = [_balance(field, before, after) for field in kind.fields]
    return min(balances) >= 0 and max(balances) > 0


def _sure_letters(entries: Sequence[Entry]) -> int:
    """Of the words that are likely to be right, which mostly means that they are known words."""
    words = (word for entry in entries for word in entry.name_readings if word.probability >= SURE_WORD)
    return sum(char.isalpha() for word in words for char in word.text)


def _balance(field: str, before: Sequence[Entry], after: Sequence[Entry]) -> int:
    """Values that became settled, less those that no longer are and those that changed."""
    old, new = _settled(field, before), _settled(field, after)
    changed = sum(old[place] != new[place] for place in old.keys() & new.keys())
    return len(new) - len(old) - GAINS_FOR_A_CHANGE * changed


def _settled(field: str, entries: Sequence[Entry]) -> dict[tuple[int, int, int], object]:
    return {
        (entry.opening, entry.table, entry.row): value
        for entry in entries
        if (value := getattr(entry, field)) is not None and field not in entry.doubtful
    }


def _is_worse(before: Sequence[Entry], after: Sequence[Entry]) -> bool:
    """One column bears on others: a name on the counts, a place on the direction, a number on the year."""
    fields = [*NOT_READ_AGAIN, *(field for kind in KINDS for field in kind.fields)]
    return any(_balance(field, before, after) < -(len(before) // ENTRIES_FOR_A_SLIP) for field in fields)
