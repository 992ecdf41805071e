"""What a person typed binds the interpreter, and costs the other cells nothing."""

from dataclasses import replace

import pytest

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from records.domain.cells import Heading, Side
from records.models import Correction
from records.store.corrections import HEADINGS, addressed, apply
from tests.support.tables import PIELAVESI, PLAIN, fields, framed, opening, table

NUMBER, DATE, NAME, PLACE, MALES, FEMALES = range(6)
RIGHT = """
6 | 4/3  | Piika Ida Korhonen     | Kuopio   |   | 1
7 | 9/3  | Renki Matti Niskanen   | Maaninka | 1 |
8 | 12/3 | Piika Eeva Savolainen  | Karttula |   | 1
"""


def scan(*pages, titles=(), doubts=None):
    tables = [table(page, side, scanned=True, doubts=doubts) for page, side in zip(pages, Side, strict=False)]
    return opening(
        *tables, titles=[Heading(side, framed(text)) for text, side in zip(titles, Side, strict=False)]
    )


def typed(cells, texts, facts=PIELAVESI, **more):
    read = dict(addressed(cells))
    corrections = [
        Correction(pk, table=at[0], row=at[1], column=at[2], read_text=read[at].text, text=text, **more)
        for pk, (at, text) in enumerate(texts.items(), 1)
    ]
    corrected = apply(cells, corrections)
    assert not corrected.misfits
    return interpret([corrected.cells], facts).entries


@pytest.mark.parametrize("facts", [BookFacts(), BookFacts(None, 1902, 1902), BookFacts(None, 1900, 1903)])
@pytest.mark.parametrize("year", [1905, 1901, 1845, 1960])
@pytest.mark.parametrize("page", [0, 1])
def test_a_typed_year_holds_against_the_other_heading_and_the_range(page, year, facts):
    found = typed(scan(PLAIN, RIGHT, titles=["1902", "1902"]), {(HEADINGS, page, 0): str(year)}, facts)
    assert {entry.year for entry in found if entry.table == page} == {year}
    assert {entry.year for entry in found} <= {year, 1902}


@pytest.mark.parametrize("date", ["2/2 1884", "2/2 84"])
def test_a_year_typed_in_a_date_holds_for_its_entry(date):
    found = typed(scan(PLAIN, titles=["1882"]), {(HEADINGS, 0, 0): "1882", (0, 2, DATE): date})
    assert fields(found, "year") == [1882, 1882, 1884, 1882, 1882]


def test_a_typed_page_number_is_no_year():
    assert {
        entry.year for entry in typed(scan(PLAIN, RIGHT, titles=["1882", "12"]), {(HEADINGS, 1, 0): "1234"})
    } == {1882}


@pytest.mark.parametrize("count", [0, 11, 16, 40])
@pytest.mark.parametrize("name", ["Torppari Matti Rönkä perh.", "Rönkä"])
def test_a_typed_count_holds(count, name):
    found = typed(scan(PLAIN), {(0, 2, MALES): str(count), (0, 2, NAME): name})
    assert fields(found, "males", "females", "persons")[2] == (count, 3, count + 3)


def test_a_count_typed_as_blank_is_not_guessed_from_the_name():
    assert not typed(scan(PLAIN), {(0, 1, MALES): ""})[1].males


@pytest.mark.parametrize(
    ("text", "place"),
    [("Å.", None), ("Ii", "ii"), ("Pori", "pori"), ("Laukola", None), ("Kiuruwedelle", "kiuruvesi")],
)
def test_a_typed_place_is_no_ditto_and_no_misreading(text, place):
    found = typed(scan(PLAIN), {(0, 1, PLACE): text})
    assert fields(found, "place_text", "place_id")[1:3] == [(text, place)] * 2


@pytest.mark.parametrize("ditto", ['"', "d:o"])
def test_a_typed_ditto_repeats(ditto):
    assert typed(scan(PLAIN), {(0, 3, PLACE): ditto})[3].place_id == "maaninka"


def test_a_typed_date_and_number_hold_out_of_order_and_over_a_speck_below():
    cells = scan(PLAIN.replace("\n4 |", "\n  | 7 | Matinpoika | | |\n4 |"))
    found = typed(cells, {(0, 2, DATE): "20/9", (0, 2, NUMBER): "52"})
    assert fields(found, "number", "day", "month")[1:4] == [(2, 9, 1), (52, 20, 9), (4, 14, 2)]


def test_confirming_a_place_keeps_the_link_that_its_frames_gave():
    cells = scan(PLAIN.replace("Maaninka", "Naanimka"), doubts={"Naanimka": {0: ("M", 0.4), 5: ("n", 0.4)}})
    assert typed(cells, {(0, 1, PLACE): "Naanimka"})[1].place_id == "maaninka"
    assert typed(scan(PLAIN), {(0, 1, PLACE): "Naanimka"})[1].place_id is None


def test_a_typed_direction_outranks_the_other_titles():
    titles = [Heading(Side.LEFT, framed(text)) for text in ("Längd öfver inflyttade", "xx")]
    found = typed(replace(scan(PLAIN), headings=tuple(titles)), {(HEADINGS, 1, 0): "Utflyttade"})
    assert set(fields(found, "direction")) == {"out"}


DOUBTS = {"Kankkäinen": {1: ("ä", 0.4), 2: ("r", 0.4)}}


@pytest.mark.parametrize(
    ("read", "text"),
    [
        ("Ronki Heikhi | Maaninka | 1 |\n | | Kankkäinen | | |", "Renki Heikko"),
        ("Ronki Heikhi¶Kankkäinen | Maaninka | 1 |", "Renki Heikko\nKankkäinen"),
    ],
)
def test_typing_one_line_of_a_name_leaves_the_other_as_it_was(read, text):
    cells = scan(PLAIN.replace("Renki Juho Tikkanen         | Maaninka  | 1 |", read), doubts=DOUBTS)
    assert typed(cells, {})[1].surname == "Kärkkäinen"
    assert typed(cells, {(0, 1, NAME): text})[1].name_text == "Renki Heikko Kärkkäinen"


def test_saving_a_cell_again_unchanged_confirms_every_line():
    cells = scan(PLAIN.replace("Renki Juho Tikkanen", "Ronki Heikhi¶Kankkäinen"), doubts=DOUBTS)
    text = "Renki Heikki\nKankkäinen"
    assert typed(cells, {(0, 1, NAME): text}, replaces=Correction(text=text))[1].surname == "Kankkäinen"


def test_a_typed_cell_is_parted_like_the_rest_of_its_column():
    names = ["Piika Anna Aho", "Renki Juho Aho", "Piika Ida Aho", "Renki Matti Aho", "Piika Eeva Aho"]
    cells = scan("\n".join(f"{number}. {name} | Kuopio" for number, name in enumerate(names, 131)))
    found = typed(cells, {(0, 2, 0): "133. Piika Iida Ahola"})
    assert fields(found, "number", "name_text")[2] == (133, "Piika Iida Ahola")


def test_confirming_any_rightly_read_cell_changes_no_value():
    cells = scan(
        PLAIN.replace("| 2 | 3", "| 2 | 8"), titles=["Utflyttade 1882"], doubts={"8": {0: ("3", 0.45)}}
    )
    values = "number", "year", "month", "day", "direction", "name_text", "males", "females", "place_id"
    before = fields(typed(cells, {}), *values)
    assert before[2][-2] == 3
    for address, cell in addressed(cells):
        if cell.text != "8":
            assert fields(typed(cells, {address: cell.text}), *values) == before, address
