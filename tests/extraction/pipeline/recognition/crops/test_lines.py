from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from extraction.pipeline.layout.dewarping import deskew
from extraction.pipeline.layout.regions import CellLayout, PageLayout, TableLayout, TextLine
from extraction.pipeline.recognition.crops.lines import closed_up, cut_lines
from extraction.pipeline.recognition.crops.sizing import Fit, best_fit
from records.domain.cells import Line

PITCH = 30
WITHOUT_FRAMES = SimpleNamespace(read=lambda crops: [Line("x")] * len(crops))


def ink_of(image):
    return int((image < 128).sum())


def written(image, text, x, y, size=0.6):
    cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, 0, 2)


def crops_of(ink, *columns, headings=()):
    (page,) = deskew(np.array([[(0, 0), (600, 0)], [(0, 400), (600, 400)]]), 1)
    cells = tuple(CellLayout(0, index, (0, 0, 600, 400), lines) for index, lines in enumerate(columns))
    return cut_lines(PageLayout(page, (TableLayout(cells, PITCH),), headings), ink, 1, WITHOUT_FRAMES)


def test_a_wide_blank_is_closed_up_over_a_rule_and_no_writing_is_lost():
    line = np.full((48, 700), 255, np.uint8)
    written(line, "Anna", 10, 32)
    written(line, "enka", 620, 32)
    ruled = line.copy()
    ruled[33] = 0
    assert ink_of(closed_up(line)) == ink_of(line)
    assert closed_up(ruled).shape[1] < 220


def test_a_title_takes_in_a_year_that_its_line_left_out():
    ink = np.full((400, 600), 255, np.uint8)
    written(ink, "muuttaneet vuonna 1906", 20, 40)
    end = np.flatnonzero(ink.min(axis=0) < 128)[-1]
    title = TextLine(20, end - 35, 35)
    assert crops_of(ink, headings=(title,))[title].corners[:, 0].max() > end


@pytest.mark.parametrize("liked", [Fit(), Fit(1.2, 1 / 1.3), Fit(1 / 1.2, 1.3**2)])
def test_the_fit_goes_where_the_reader_is_surest(liked):
    def read(fits):
        off = [abs(np.log(fit.size / liked.size)) + abs(np.log(fit.stretch / liked.stretch)) for fit in fits]
        return [Line("a", frames=((("a", 0.7 * np.exp(-gap)),),)) for gap in off]

    found = best_fit(lambda fit: [fit], SimpleNamespace(read=read))
    assert (found.size, found.stretch) == pytest.approx((liked.size, liked.stretch))


def test_a_reader_without_frames_is_tried_once():
    tried = []
    assert best_fit(lambda fit: tried.append(fit) or [fit], WITHOUT_FRAMES) == Fit()
    assert tried == [Fit()]
