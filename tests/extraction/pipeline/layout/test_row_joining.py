import numpy as np
import pytest

from extraction.pipeline.layout.regions import TextLine
from extraction.pipeline.layout.row_joining import join_lines
from extraction.pipeline.layout.rows import line_up

PITCH, EDGES = 12, [0, 20, 160, 220, 280]


def rows_found(entries, ruled):
    """The lines in each row. `entries` are the true counts, and `ruled` the lines that have a rule above."""
    firsts = np.cumsum([0, *entries[:-1]])
    row_edge = np.zeros((PITCH * (sum(entries) + 3), 280), np.float32)
    row_edge[[14 + PITCH * line for line in (firsts if ruled is None else ruled)]] = 1
    columns = [
        [TextLine(left, right, 20 + PITCH * line) for line in lines]
        for left, right, lines in (
            (4, 14, firsts),
            (25, 150, range(sum(entries))),
            (165, 210, firsts),
            (225, 260, firsts),
        )
    ]
    return [
        len(row.cells[1]) for row in join_lines(line_up(columns, row_edge, PITCH), EDGES, row_edge, PITCH)
    ]


def test_the_lines_between_two_rules_are_one_row():
    entries = [2, 3, 1, 2, 4, 2, 1, 3, 2, 2]
    assert rows_found(entries, ruled=None) == entries


@pytest.mark.parametrize("ruled", [(), range(0, 30, 5), range(0, 30, 2), range(10)], ids=str)
def test_lines_that_each_have_their_number_stay_apart_without_a_rule(ruled):
    assert rows_found([1] * 30, ruled) == [1] * 30


def test_the_lines_of_unruled_entries_are_one_row_where_blank_bands_part_them():
    entries = [3, 3, 2, 3, 4, 3, 2, 3]
    tops = 20 + PITCH * np.cumsum([0, *(lines + 1.5 for lines in entries[:-1])])
    ys = [top + PITCH * line for top, lines in zip(tops, entries, strict=True) for line in range(lines)]
    columns = [
        [TextLine(left, right, y) for y in own]
        for left, right, own in ((4, 14, tops), (25, 150, ys), (165, 210, ys), (225, 260, tops))
    ]
    row_edge = np.zeros((round(ys[-1]) + 30, 280), np.float32)
    row_edge[(tops - PITCH / 2).astype(int)] = 0.4
    rows = join_lines(line_up(columns, row_edge, PITCH), EDGES, row_edge, PITCH)
    assert [len(row.cells[1]) for row in rows] == entries
