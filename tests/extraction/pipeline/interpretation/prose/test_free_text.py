from random import Random

import pytest

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs.formats.pagexml.reading import read_page
from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from extraction.pipeline.interpretation.book import interpret
from extraction.training.interpreter.prose.pages import Scribe
from records.domain.cells import OpeningCells
from records.domain.reasons import NO_ENTRIES
from tests.support import tables
from tests.support.prose import ARRIVALS_AND_DEPARTURES, page_xml
from tests.support.tables import fields

FACTS = BookFacts("sauvo", 1800, 1890)
MOVE = "number", "year", "month", "day", "direction", "place_id", "given_names", "persons"
MOVES = [
    (1, 1805, 3, 3, "in", "kemio", "Johan", 1),
    (2, 1805, 5, 14, "out", "turku", "Maria Lisa", 1),
    (3, 1805, 11, 2, "out", "paimio", "Anders", 4),
    (4, 1805, 11, 2, "in", "halikko", "Anna", 1),
    (1, 1806, 1, 9, "out", "tammela", "Gustaf", 1),
]


def entries(*pages, **options):
    return interpret([read_page(page_xml(*pages, **options))], FACTS).entries


@pytest.mark.parametrize("options", [{}, {"outlined": False}, {"size": (1300, 900)}])
def test_each_sentence_is_a_move(options):
    found = entries(ARRIVALS_AND_DEPARTURES, **options)
    assert fields(found, *MOVE) == MOVES
    assert fields(found[2].people, "relation", "patronymic") == [("head", "Ersson"), ("wife", "Johansdotter")]
    assert found[0].name_text == "Drengen Johan Mattsson"
    assert "attest" in found[0].notes


def test_our_page_xml_gives_the_same_entries_again():
    again = read_page(write_page(read_page(page_xml(ARRIVALS_AND_DEPARTURES))))
    assert fields(interpret([again], FACTS).entries, *MOVE) == MOVES


def test_an_entry_goes_on_over_the_page():
    lines = ARRIVALS_AND_DEPARTURES.splitlines()
    assert fields(entries("\n".join(lines[:5]), "\n".join(lines[5:])), *MOVE) == MOVES


def test_finnish_endings_tell_the_direction_and_the_title_tells_the_rest():
    found = entries(
        """Seurakunnasta muuttaneet vuonna 1872
        Renki Juho Matinpoika Nieminen muutti Halikon seurakuntaan.
        Piika Maria Juhontytär Lahtinen Mäkelän talosta lähti Turkuun.
        Torppari Kalle Virtanen vaimoineen, Paimio.
        Itsellinen Anna Lehtonen meni Tammelaan papinkirjalla."""
    )
    assert fields(found, "year", "direction", "place_id", "surname", "persons") == [
        (1872, "out", "halikko", "Nieminen", 1),
        (1872, "out", "turku", "Lahtinen", 1),
        (1872, "out", "paimio", "Virtanen", 2),
        (1872, "out", "tammela", "Lehtonen", 1),
    ]


HALF_TABLE = """1\t3/3\tDrengen Johan Mattsson kom med attest ifrån
\t\tKimito socken.
2\t14/5\tPigan Maria Lisa Hindriksdotter flyttade till Åbo.
3\t2/11\tTorparen Anders Ersson med hustru och 2 barn
\t\tafgick till Pemar församling.
4\t9/11\tEnkan Anna Sjöberg ankom från Halikko socken."""


@pytest.mark.parametrize("as_table", [False, True])
def test_a_half_table_has_its_dates_in_a_column_and_its_places_in_the_sentences(as_table):
    if as_table:
        found = tables.entries(HALF_TABLE.replace("\t", "|"), titles=["År 1805"], facts=FACTS)
    else:
        found = entries(f"År 1805\n{HALF_TABLE}")
    assert fields(found, *MOVE) == [*MOVES[:3], (4, 1805, 11, 9, "in", "halikko", "Anna", 1)]


def test_running_text_without_people_gives_nothing_and_says_so():
    cells = read_page(
        page_xml("Denna bok är inköpt för kyrkans medel och\ninnehåller tvåhundra numrerade blad.")
    )
    found = interpret([cells], FACTS)
    assert (found.entries, found.remarks) == ((), {0: NO_ENTRIES})
    assert len(cells.tables[0].cells) == 2


def test_parting_loses_no_letter_and_gives_no_line_to_two_entries():
    rng = Random(7)
    for _ in range(40):
        page = Scribe(rng).page()
        cells = {(cell.row, cell.column): cell for cell in page.table.cells}
        found = interpret([OpeningCells("a.jpg", (page.table,))], BookFacts(every_page=True)).entries
        owned = [{address[1:] for own in entry.cells.values() for address in own} for entry in found]
        assert sum(map(len, owned)) == len(set().union(*owned))
        for entry, own in zip(found, owned, strict=True):
            written, on_page = "".join(entry.written.values()), "".join(cells[at].text for at in own)
            assert sorted(filter(str.isalnum, written)) == sorted(filter(str.isalnum, on_page))
