import numpy as np

from extraction.reading.columns import column_edges
from extraction.reading.marks import NAMES, Marks


def edges_of(rules, writing):
    marks = Marks(*np.zeros((len(NAMES), 300, 400), np.float32))
    marks.body[:] = 1
    marks.column_edge[:, rules] = 1
    for left, right in writing:
        marks.writing[10::15, left:right] = 1
    return column_edges(marks, 0, 0, 300, [], pitch=15)


def test_a_margin_is_a_column_only_if_it_is_written_in():
    assert edges_of([40, 200, 340], [(10, 30), (50, 150)]) == [0, 40, 200, 340]


def test_a_double_rule_is_one_edge_but_an_unused_column_stays():
    assert edges_of([40, 200, 208, 240, 340], [(50, 150), (250, 300)]) == [40, 204, 240, 340]
