"""Telling whether two readings are of one page, by the people on them."""

from collections import Counter
from collections.abc import Sequence

from records.domain.cells import Table
from records.domain.name_likeness import name_words, shared_part

ALIKE_IN_STEP = 0.7  # of the words of two names, when the rows around them agree as well
MOST_ROWS_COMPARED = 200


def same_people(one: Sequence[Table], other: Sequence[Table]) -> bool:
    """Whether over half of the shorter list of names is in the other, allowing for misreadings."""
    ours, theirs = sorted((names_in(one), names_in(other)), key=len)
    offsets: Counter[int] = Counter()
    found = set()
    for row, name in enumerate(ours):
        for other_row, other_name in enumerate(theirs):
            if (likeness := shared_part(name, other_name)) >= ALIKE_IN_STEP:
                offsets[other_row - row] += 1
                if likeness == 1:
                    found.add(row)
    in_step = max(offsets.values(), default=0)
    return 2 * len(found) > len(ours) or (in_step > 1 and 2 * in_step > len(ours))


def names_in(tables: Sequence[Table]) -> list[list[str]]:
    """Each row's wordiest cell. Rows without a figure are mostly the printed headings of any book."""
    rows: dict[tuple[int, int], list[str]] = {}
    for index, table in enumerate(tables):
        for cell in table.cells:
            rows.setdefault((index, cell.row), []).append(cell.text)
    entries = [row for row in rows.values() if any(map(str.isdigit, "".join(row)))] or rows.values()
    names = (max(row, key=lambda text: sum(map(str.isalpha, text))) for row in entries)
    return [name_words(name) for name in names if any(map(str.isalpha, name))][:MOST_ROWS_COMPARED]
