import itertools
import re
from dataclasses import replace

import pytest

from extraction.pipeline.interpretation.tables.misread_dittos import mend_dittos
from extraction.pipeline.interpretation.tables.sheets import rows_of
from tests.support.tables import entries, fields, table

PAGE = """
Tammikuu | 3  | Piika Anna Laukkanen     |   | 1 | Karttula | Naimaton | Kuopio    | 112
~        | ~  | ~ Maria Huttunen         |   | 1 | ~        | ~        | ~         | 113
~        | 9  | Renki Juho Tikkanen      | 1 |   | Ii       | ~        | Ii        | 87
~        | ~  | Torppari Matti Rönkä     | 1 |   | ~        | Nainut   | ~         | 240
Helmikuu | 14 | Loinen Pekka Räsänen     | 1 |   | Maaninka | ~        | Kiuruvesi | 12
~        | ~  | Piika Eeva Partanen      |   | 1 | Ii       | Naimaton | Åbo       | 31
~        | 27 | Renki Antti Hiltunen     | 1 |   | Iisalmi  | ~        | Ii        | 305
"""
FIELDS = "title", "given_names", "month", "day", "place_id", "birth_place_id", "marital_status", "persons"
MARKS = ["1o", "2o", "2i", "jo", "J", "Sn", "Sm", "u", "Soo"]


def written(*marks):
    turns = itertools.cycle(marks)
    return re.sub("~", lambda _: next(turns), PAGE.replace("~ Maria", '" Maria'))


def mended(text, **options):
    return [row.texts for row in mend_dittos([rows_of(table(text, **options))])[0]]


@pytest.mark.parametrize("marks", [*MARKS, "1o jo Sm"])
def test_misread_dittos_give_the_entries_that_real_ones_do(marks):
    found = entries(written(*marks.split()))
    assert fields(found, *FIELDS) == fields(entries(written('"')), *FIELDS)
    assert fields(found, "day") == [3, 3, 9, 9, 14, 14, 27]
    assert fields(found, "place_id")[2:4] == ["ii", "ii"]
    assert mended(written(*marks.split())) == mended(written('"'))


def test_one_before_a_name_stands_for_the_title():
    assert entries(PAGE.replace("~", "Sm"))[1].title == "Piika"


def test_a_misread_figure_stays_where_no_word_has_such_a_ditto():
    assert mended(written('"').replace("| 9 ", "| 1o"))[2][1] == "1o"


def test_a_running_number_that_fits_stays():
    numbers = iter(["8", "9", "1o", "11", "12", "13", "14"])
    page = "\n".join(f"{next(numbers)} | {row}" for row in written("1o").strip().splitlines())
    assert mended(page)[2][0] == "1o"


def test_abbreviations_and_cut_words_stay():
    page = written('"').replace('"        | Ii        | 87', "Nm | Ii | 87") + "| | Transpo | rt | | | | |"
    assert mended(page) == [row.texts for row in rows_of(table(page))]


def test_typed_and_framed_text_stays():
    assert mended(written("Sm"), scanned=True)[1][0] == "Sm"
    read = table(written("Sm"))
    typed = replace(read, cells=tuple(replace(cell, corrected=True) for cell in read.cells))
    assert mend_dittos([rows_of(typed)])[0][1].texts[0] == "Sm"
