from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.layout.dewarping import deskew, uncurl
from extraction.pipeline.layout.regions import TextLine
from extraction.pipeline.layout.rows import line_up
from extraction.pipeline.layout.text_lines import cut_at_edges, join, trace

EDGES = [0.0, 20.0, 200.0, 280.0]
PITCH = 12.0


def test_writing_that_runs_over_a_rule_stays_whole():
    assert cut_at_edges(TextLine(30, 207, 50), EDGES, PITCH) == [(1, TextLine(30, 207, 50))]


def test_a_number_that_touches_the_name_is_cut_from_it():
    assert cut_at_edges(TextLine(4, 150, 50), EDGES, PITCH) == [
        (0, TextLine(4, 20, 50)),
        (1, TextLine(20, 150, 50)),
    ]


@settings(derandomize=True)
@given(st.floats(-20, 270), st.floats(21, 300))
def test_cutting_loses_no_writing(left, length):
    pieces = [piece for _, piece in cut_at_edges(TextLine(left, left + length, 9), EDGES, PITCH)]
    assert (pieces[0].left, pieces[-1].right) == (left, left + length)
    assert all(a.right == b.left and a.length > 0 for a, b in pairwise(pieces))


def test_words_join_into_lines_and_lines_stay_apart():
    belief = np.zeros((60, 200), np.float32)
    for start, end in (((10, 20), (60, 21)), ((80, 21), (150, 23)), ((10, 32), (90, 33))):
        cv2.line(belief, start, end, 1, 2)
    first, second = join(trace(belief), PITCH)
    assert (first.left, first.right, second.right) == pytest.approx((10, 150, 90), abs=2)
    assert first.slope == pytest.approx(3 / 140, abs=0.01)


def test_rows_are_followed_as_they_drift_by_a_whole_line():
    columns = [
        [TextLine(40 * column, 40 * column + 35, 20 + PITCH * row + 3 * column) for row in range(10)]
        for column in range(5)
    ]
    del columns[2][4]
    rows = line_up(columns, np.zeros((200, 200), np.float32), PITCH)
    assert [(row.cells[0][0], row.cells[4][0]) for row in rows] == list(
        zip(columns[0], columns[4], strict=True)
    )


def test_a_curled_page_is_made_level():
    xs = np.arange(400)
    ridges = np.zeros((500, 400), np.float32)
    for y in range(40, 470, 25):
        cv2.polylines(ridges, [np.stack([xs, y + 12 * (xs / 400) ** 3], 1).astype(np.int32)], False, 1, 2)
    (page,) = deskew(np.array([[(0, 0), (399, 0)], [(0, 499), (399, 499)]]), 1)
    before = page.straighten(ridges).mean(axis=1).max()
    for _ in range(2):
        page = uncurl(page, page.straighten(ridges), np.zeros(page.size[::-1], np.float32))
    assert before < 0.7 < 0.85 < page.straighten(ridges).mean(axis=1).max()
