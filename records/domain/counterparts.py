"""Which cell of one filming of an opening is which cell of another.

Two filmings share no pixels, and may differ in their rows and columns, so the readings are aligned.
"""

from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from records.domain.alignment import align
from records.domain.cells import OpeningCells, Table

LEAST_LIKENESS = 50  # of two readings of the same writing, out of 100
TELLING_LENGTH = 20  # characters: blank rows are all alike, and must not outweigh written ones

Stripe = tuple[str, ...]  # the texts of a row or a column
Place = tuple[int, int, int]  # table, row, column


def cell_counterparts(one: OpeningCells, other: OpeningCells) -> Iterator[tuple[Place, Place]]:
    grids, other_grids = ([_grid(table) for table in cells.tables] for cells in (one, other))
    rows, other_rows = ([[" ".join(row) for row in grid] for grid in own] for own in (grids, other_grids))
    tables = align([[fuzz.ratio(" ".join(own), " ".join(its)) for its in other_rows] for own in rows])
    for table, other_table in tables:
        paired = pair_texts(rows[table], other_rows[other_table])
        columns = _pair(
            list(zip(*(grids[table][row] for row, _ in paired), strict=True)),
            list(zip(*(other_grids[other_table][row] for _, row in paired), strict=True)),
        )
        for row, other_row in paired:
            for column, other_column in columns:
                yield (table, row, column), (other_table, other_row, other_column)


def pair_texts(one: Sequence[str], other: Sequence[str]) -> list[tuple[int, int]]:
    return _pair([(text,) for text in one], [(text,) for text in other])


def _grid(table: Table) -> list[list[str]]:
    width = table.column_count
    grid = [[""] * width for _ in range(table.row_count)]
    for cell in table.cells:
        grid[cell.row][cell.column] = cell.text
    return grid


def _pair(one: Sequence[Stripe], other: Sequence[Stripe]) -> list[tuple[int, int]]:
    pairs = align([[_gain(own, its) for its in other] for own in one])
    paired, other_paired = {i for i, _ in pairs}, {j for _, j in pairs}
    return [
        (i, j)
        for i, j in pairs
        if not (_is_part(one, i, paired, other[j]) or _is_part(other, j, other_paired, one[i]))
    ]


def _likeness(one: Stripe, other: Stripe) -> float:
    return fuzz.ratio("|".join(one), "|".join(other))


def _gain(one: Stripe, other: Stripe) -> float:
    length = min(sum(map(len, one)), sum(map(len, other)), TELLING_LENGTH)
    return (_likeness(one, other) - LEAST_LIKENESS) * (1 + length)


def _is_part(stripes: Sequence[Stripe], index: int, paired: set[int], whole: Stripe) -> bool:
    """Whether the other filming has this stripe and its neighbour as one. No text then suits both."""
    for first, second in ((index - 1, index), (index, index + 1)):
        if first >= 0 and second < len(stripes) and not {first, second} <= paired:
            both = tuple(
                " ".join(texts).strip() for texts in zip(stripes[first], stripes[second], strict=True)
            )
            if _likeness(both, whole) > _likeness(stripes[index], whole):
                return True
    return False
