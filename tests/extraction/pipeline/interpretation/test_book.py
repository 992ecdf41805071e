from dataclasses import fields as dataclass_fields
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Entry
from records.domain.cells import Cell, CellKind, Heading, Line, OpeningCells, Side, Table
from records.domain.reasons import NO_NAMES, SENTENCES
from tests.support.tables import PIELAVESI, PLAIN, entries, fields, framed, opening, table


def test_a_plain_page():
    found = entries(table(PLAIN, top=100), titles=["Seurakunnasta muuttaneet vuonna 1883"])
    assert fields(found, "number", "day", "month", "males", "females", "place_id") == [
        (1, 3, 1, 0, 1, "kuopio"),
        (2, 9, 1, 1, 0, "maaninka"),
        (3, 2, 2, 2, 3, "maaninka"),
        (4, 14, 2, 0, 1, "kiuruvesi"),
        (5, 1, 3, 0, 1, "karttula"),
    ]
    assert set(fields(found, "year", "direction")) == {(1883, "out")}
    family = found[2]
    assert (family.persons, family.place_text, family.written["place"]) == (5, "Maaninka", '"')
    assert family.inferred["place_text"] == "ditto"
    assert family.cells["name"] == ((0, 2, 2),)
    assert family.boxes == ((0, 180, 600, 220),)


def test_nothing_is_invented_where_the_page_is_silent():
    found = entries(PLAIN, facts=BookFacts())
    assert set(fields(found, "year", "direction")) == {(None, None)}
    assert "year" in found[0].doubtful


def test_a_table_of_dates_alone_gives_no_entries_and_says_why():
    result = interpret(
        [opening("1 | 3/1 | … | …\n2 | 9/1 | … | …"), OpeningCells("a.jpg", remark="A cover.")], PIELAVESI
    )
    assert (result.entries, result.remarks) == ((), {0: NO_NAMES, 1: "A cover."})


def test_the_title_names_the_parish():
    result = interpret([opening(PLAIN, titles=["Pielaveden seurakuntaan muuttaneet"])], BookFacts())
    assert result.parish == "pielavesi"


def test_a_persons_correction_is_never_decoded_away():
    read = table(PLAIN.replace("Piika Anna", "Piiko Anna").replace("4 |", "40 |"), scanned=True)
    assert fields(entries(read), "name_text", "number")[::3] == [
        ("Piika Anna Laukkanen", 1),
        ("Piika Maria Liisa Huttunen", 4),
    ]
    corrected = entries(replace(read, cells=tuple(replace(cell, corrected=True) for cell in read.cells)))
    assert (corrected[0].name_text, corrected[3].number) == ("Piiko Anna Laukkanen", 40)


SCRAPS = [
    "",
    "1",
    "2",
    "80",
    '"',
    "-",
    "?",
    "8/11",
    "31/2 99",
    "1893",
    "Siirto",
    "Kuopio",
    "Marrask. 3",
    "0",
    "²",
    "٣/٤",
]
SCRAPS += [
    "Piika Anna Rönkä",
    "vaimo Maria",
    "Laine, Juho",
    "21 Renki Matti Aho",
    "nen",
    "Al-",
    "kaupunki",
    ",",
    "9" * 30,
]
texts = st.sampled_from(SCRAPS) | st.text(max_size=12)


@st.composite
def openings(draw):
    tables = []
    line = framed if draw(st.booleans()) else Line
    for _ in range(draw(st.integers(0, 3))):
        width, height, placed = draw(st.integers(1, 7)), draw(st.integers(0, 6)), draw(st.booleans())
        usual = [draw(texts) for _ in range(width)]
        cells = [
            Cell(
                row,
                column,
                CellKind.LINE,
                (line(draw(st.just(usual[column]) | texts)),),
                ((column, row * 9),) * placed,
            )
            for row in range(height)
            for column in range(width)
            if draw(st.integers(0, 9))
        ]
        tables.append(Table(draw(st.sampled_from([None, *Side])), tuple(cells)))
    return OpeningCells(
        draw(st.sampled_from(["a_1.jpg", "a_2.jpg", ""])), tuple(tables), (Heading(None, line(draw(texts))),)
    )


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    st.lists(openings(), max_size=3),
    st.sampled_from([BookFacts(), PIELAVESI, BookFacts("amerikka", 1600, 2100)]),
)
def test_any_cells_give_well_formed_entries(pages, facts):
    result = interpret(pages, facts)
    names = {field.name for field in dataclass_fields(Entry)}
    for position, entry in enumerate(result.entries):
        assert entry.persons >= 1
        assert entry.month in (None, *range(1, 13)) and entry.day in (None, *range(1, 32))
        assert entry.household is None or entry.household <= position
        assert entry.place_id is None or 0 < entry.place_confidence <= 1
        for reasons in (entry.inferred, entry.doubtful):
            assert set(reasons) <= names and set(reasons.values()) <= set(SENTENCES)
    assert {entry.opening for entry in result.entries} | set(result.remarks) == set(range(len(pages)))
