from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.free_text import is_free_text
from extraction.pipeline.layout.methods import load_analyser
from extraction.pipeline.opening import read_opening
from extraction.pipeline.recognition.readers import load_reader
from extraction.training.handwriting import Penmanship
from extraction.training.openings.camera import photograph
from extraction.training.openings.drawing import draw_prose
from extraction.training.openings.habits import random_habits
from extraction.training.openings.samples import BOOKS, sample_openings
from records.domain.cells import CellKind, OpeningCells, Side


@pytest.fixture(scope="module")
def reader():
    return load_reader("builtin")


@pytest.mark.parametrize("book", BOOKS, ids=lambda book: book.parish)
def test_a_synthetic_opening_is_read_where_it_is_written(reader, book):
    opening = next(sample_openings(book))
    read = read_opening(opening.image, "a.jpg", reader)

    assert OpeningCells.from_bytes(read.to_bytes()) == read
    assert [table.side for table in read.tables] == [Side.LEFT, Side.RIGHT]
    assert any(str(book.first_year) in heading.line.text for heading in read.headings)
    found = [(cell, np.array(cell.outline)) for table in read.tables for cell in table.cells]
    errors = length = dittos = dittos_found = 0
    for cell in (cell for table in opening.cells.tables for cell in table.cells if cell.row):
        for line in cell.lines:
            middle = np.mean(line.outline, axis=0)
            there = [c for c, outline in found if cv2.pointPolygonTest(outline, middle, False) >= 0]
            texts = [other.text for c in there for other in c.lines]
            errors += min(Levenshtein.distance(line.text, text) for text in ["", *texts])
            length += len(line.text)
            dittos += cell.kind is CellKind.DITTO
            dittos_found += cell.kind is CellKind.DITTO and any(c.kind is CellKind.DITTO for c in there)
    assert errors / length < 0.13
    assert dittos_found >= int(0.8 * dittos) > 0


@pytest.mark.parametrize(
    ("lines", "why"),
    [((), "blank"), (("Muuttaneiden luettelo", "Uskelan seurakunta", "1903-1932"), "title page")],
)
def test_a_page_without_a_table_says_why(reader, lines, why):
    rng = Random(len(lines))
    habits = random_habits(rng, Penmanship(), printed=False)
    sheet = draw_prose(habits, 1.5e6, rng, 0)
    for at, text in enumerate(lines):
        sheet.write(habits.written(text, 45, rng), 0.6 * sheet.width, 300 + 90 * at)
    read = read_opening(photograph(sheet, (1600, 1200), rng, wear=0.3).image, "a.jpg", reader)
    assert not read.tables
    assert why in read.remark


def test_every_line_of_running_text_is_read(reader):
    rng = Random(25)
    sheet = draw_prose(random_habits(rng, Penmanship(), printed=False), 1.5e6, rng, 25)
    read = read_opening(photograph(sheet, (1600, 1200), rng, wear=0.3).image, "a.jpg", reader)
    assert read.tables and all(map(is_free_text, read.tables))
    assert all(table.row_count >= 23 for table in read.tables)
    assert not read.remark


def test_a_black_frame_says_why(reader):
    assert "No page" in read_opening(np.zeros((900, 1200, 3), np.uint8), "a.jpg", reader).remark


def test_a_page_with_a_table_keeps_all_its_headings(reader):
    def with_many_headings(grey):
        """The first page, with most of its table's names set outside it."""
        layout = load_analyser()(grey)
        page = layout.pages[0]
        cells = sorted(page.tables[0].cells, key=lambda cell: cell.rect[0] - cell.rect[2])
        lines = [line for cell in cells for line in cell.lines][:15]
        table = replace(page.tables[0], cells=tuple(cells[-2:]))
        return replace(layout, pages=(replace(page, tables=(table,), headings=tuple(lines)),))

    read = read_opening(next(sample_openings(BOOKS[0])).image, "a.jpg", reader, with_many_headings)
    assert len(read.headings) == 15
