from dataclasses import replace

import pytest

from extraction.evaluation import skew, structure
from extraction.evaluation.pages import is_held_out
from extraction.evaluation.structure import Counts
from extraction.pipeline.inputs.formats.pagexml.annotation import Annotation
from records.domain.cells import Cell, CellKind, OpeningCells, Side, Table


def box(left, top, right, bottom):
    return (left, top), (left, bottom), (right, bottom), (right, top)


def table(xs, ys, side=Side.LEFT):
    cells = (
        Cell(row, column, CellKind.EMPTY, outline=box(xs[column], ys[row], xs[column + 1], ys[row + 1]))
        for row in range(len(ys) - 1)
        for column in range(len(xs) - 1)
    )
    return Table(side, tuple(cells))


def opening(*tables):
    return OpeningCells("a.jpg", tables, width=2000, height=1000)


def test_the_papers_equations():
    counts = Counts(right=6, false=2, missed=4)
    assert (counts.accuracy, counts.precision, counts.recall) == (0.5, 0.75, 0.6)
    assert counts.f1 == pytest.approx(2 * 0.75 * 0.6 / 1.35)
    assert Counts().f1 is None


def test_a_match_needs_more_than_half_and_is_used_once():
    assert structure.match([(0, 0, 10, 10)], [(0, 0, 10, 5)]).counts == Counts(0, 1, 1)
    assert structure.match([(0, 0, 10, 10)], [(0, 0, 10, 6), (0, 0, 10, 9)]).right == ((0, 0, 10, 9),)


def test_a_merged_column_and_a_lost_row():
    truth = Annotation(opening(table([0, 100, 200, 800], [200, 300, 400, 500])))
    result = structure.compare(truth, opening(table([0, 200, 800], [200, 300, 400])))
    assert (result.tables.counts, result.rows.counts) == (Counts(1, 0, 0), Counts(2, 0, 1))
    assert (result.columns.counts, result.verdict) == (Counts(1, 1, 2), "one column off")


def test_a_table_across_the_gutter_is_compared_page_by_page():
    ys = [100, 200, 300, 400]
    whole = table([50, 500, 900, 960, 1400, 1900], ys)
    spacer = Cell(0, 2, CellKind.EMPTY, outline=box(900, 100, 960, 400), row_span=3)
    whole = replace(whole, cells=(*(cell for cell in whole.cells if cell.column != 2), spacer))
    found = opening(table([50, 500, 900], ys), table([960, 1400, 1900], ys, Side.RIGHT))
    result = structure.compare(Annotation(opening(whole)), found)
    assert (result.verdict, result.spacers) == ("right", 1)
    assert (result.rows.counts, result.columns.counts) == (Counts(6), Counts(4))


def test_column_headings_that_are_annotated_apart_are_no_false_row():
    truth = Annotation(opening(table([0, 400, 800], [200, 300, 400])), heading_areas=(box(0, 100, 800, 200),))
    assert structure.compare(
        truth, opening(table([0, 400, 800], [100, 200, 300, 400]))
    ).rows.counts == Counts(2)


def test_skew():
    leaning = ((0, 0), (1000, 0), (2000, 0), (35, 1000), (1000, 1000), (1965, 1000))
    square = ((0, 0), (1000, 0), (2000, 0), (0, 1000), (1000, 1000), (2000, 1000))
    assert skew.angles(leaning) == pytest.approx((2, 0, -2), abs=0.01)
    assert skew.angles(leaning, square) == pytest.approx((2, 0, -2), abs=0.01)
    assert skew.angles(leaning, leaning) == pytest.approx((0, 0, 0), abs=0.01)


def test_parishes_are_held_out_whole():
    assert is_held_out("M_Thyrnau_004_0045.jpg") and is_held_out("T_Thyrnau_001-02_0001.jpg")
    assert is_held_out("T_Simbach_am_Inn_005_0104.jpg")
    assert not is_held_out("T_Kastl_004_0064.jpg")
