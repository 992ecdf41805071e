"""Repairs give the same cells, however the reader had cut the page."""

from dataclasses import replace
from random import Random

import pytest

from extraction.pipeline.inputs.formats.pagexml.custom import pack_mark, unpack_mark
from extraction.pipeline.inputs.formats.pagexml.reading import read_page
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect, write_page
from records.domain.cells import bounds
from records.domain.marks import Mark, Named, Understood
from records.domain.repairs.bands import Band, with_band
from records.domain.repairs.columns import edges_at, on_same_form
from records.domain.repairs.repair import Kind, Repair, laid_over
from tests.support.faulty_pages import EDGES, ENTRIES, NAME, PITCH, ROWS, reading, top_of, without
from tests.support.inputs import texts


def band(top, bottom):
    return Band(((EDGES[0], top), (EDGES[-1], top)), ((EDGES[0], bottom), (EDGES[-1], bottom)))


def leaning(cells, slope):
    def lean(thing):
        return replace(thing, outline=tuple((x, round(y + slope * x)) for x, y in thing.outline))

    (table,) = cells.tables
    own = tuple(replace(lean(cell), lines=tuple(map(lean, cell.lines))) for cell in table.cells)
    return replace(cells, tables=(replace(lean(table), cells=own),))


@pytest.mark.parametrize("seed", range(12))
def test_any_cutting_is_repaired_to_the_page(seed):
    rng = Random(seed)
    rows = sorted({ROWS[0], ROWS[-1], *(y + rng.randint(-9, 9) for y in ROWS[1:-1] if rng.random() < 0.7)})
    edges = sorted({EDGES[0], EDGES[-1], *rng.sample(EDGES[1:-1], 3), rng.choice([330, 385, 900])})
    slope = rng.uniform(-0.04, 0.04)
    cells, right = leaning(reading(rows, edges), slope), leaning(reading(), slope)
    repairs = [(Kind.COLUMNS, Repair(edges=edges_at(right.tables[0], EDGES)))]
    for top in ROWS[:-1]:
        edge, lower = (tuple((x, round(y + slope * x)) for x in EDGES) for y in (top, top + PITCH))
        repairs.append((Kind.ADD, Repair((Band(edge, lower),))))
    rng.shuffle(repairs)
    for kind, repair in repairs:
        cells, _ = laid_over(cells, kind, repair)
    assert texts(cells.tables[0]) == texts(right.tables[0])


def test_a_band_under_the_table_adds_a_row_and_one_on_a_bare_page_a_table():
    cells, (_, row) = with_band(reading(), band(ROWS[-1] + 5, ROWS[-1] + 45), entry=True)
    assert (row, cells.tables[0].column_count) == (len(ENTRIES) + 1, len(EDGES) - 1)
    cells, _ = with_band(replace(cells, tables=()), band(100, 150), entry=True)
    assert [bounds(cell.outline) for cell in cells.tables[0].cells] == [(EDGES[0], 100, EDGES[-1], 150)]


def test_what_was_understood_stays_with_the_upper_of_two_split_entries():
    merged = band(top_of(5), top_of(7))
    cells, _ = with_band(reading(), merged, True, Understood(surname="Partanen"))
    cells, _ = laid_over(cells, Kind.SPLIT, Repair((band(top_of(5), top_of(6)), band(top_of(6), top_of(7)))))
    marks = {cell.row: cell.mark.understood.given() for cell in cells.tables[0].cells if cell.mark}
    assert marks == {5: {"surname": "Partanen"}, 6: {}}


@pytest.mark.parametrize("dialect", Dialect)
def test_page_xml_keeps_what_a_person_said_of_a_row(dialect):
    understood = Understood(surname="Aho; {x}", year=None, others=(Named("Aatu"),))
    cells, _ = with_band(reading(), band(top_of(5), top_of(7)), True, understood)
    again = read_page(write_page(cells, scan_name="1.jpg", dialect=dialect))
    assert [cell.mark for cell in again.tables[0].cells] == [cell.mark for cell in cells.tables[0].cells]
    assert unpack_mark(pack_mark(Mark(True, Understood(month=13)))) is None


def test_a_second_reading_of_moved_cells_loses_no_year():
    entries = [[*row[:NAME], "Renki Juho 1935", *row[NAME + 1 :]] for row in ENTRIES]
    cells = reading(edges=without(EDGES, EDGES[NAME + 1]), entries=entries)
    misread = tuple(cell for cell in reading().tables[0].cells if cell.column == NAME)
    cells, _ = laid_over(cells, Kind.COLUMNS, Repair(edges=edges_at(cells.tables[0], EDGES), read=misread))
    assert {row[NAME] for row in texts(cells.tables[0])[1:]} == {"Renki Juho 1935"}


def test_columns_are_found_only_on_pages_of_the_form_that_lack_them():
    def table(edges, scale=1.0, shift=0):
        return reading(edges=[round(x * scale) + shift for x in edges]).tables[0]

    wrong = without(EDGES, 700)
    assert on_same_form(table(wrong), EDGES, table(wrong, 0.9, 20)) == [round(x * 0.9) + 20 for x in EDGES]
    assert on_same_form(table(wrong), EDGES, table(without(EDGES, 1120))) == EDGES
    assert on_same_form(table(wrong), EDGES, table(EDGES, shift=9)) is None
    assert on_same_form(table(wrong), EDGES, table([40, 300, 380, 520, 860, 1240])) is None
