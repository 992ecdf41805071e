from dataclasses import replace

import cv2
import pytest

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.opening import read_opening
from extraction.pipeline.recognition.readers import load_reader
from records.domain.reasons import NONSENSE, NOT_MOVES
from tests.support.tables import PIELAVESI, PLAIN, book, opening

TAXPAYERS = """
1 | Bonden Johan Mattsson     | betalt i spannmål och smör
2 | Torparen Anders Ersson    | befriad för fattigdom
3 | Enkan Maria Sjöberg       | resterar sedan förra året
4 | Skomakaren Gustaf Ekblom  | betalt i penningar
"""
UNTITLED = """
3/1  | Pigan Anna Lindroos      |   | 1
9/1  | Drengen Johan Mattsson   | 1 |
2/2  | Torparen Anders Ersson   | 2 | 3
14/2 | Enkan Maria Sjöberg      |   | 1
"""
GIBBERISH = "\n".join(
    f"{at} | {at}/1 | Wrzk{letter}mn Qlptrs{letter} Hhvnmr | Kuopio | 1 |"
    for at, letter in enumerate("bcdfghjkl", 1)
)


@pytest.mark.parametrize(("page", "why"), [(TAXPAYERS, NOT_MOVES), (GIBBERISH, NONSENSE)])
def test_a_page_of_another_kind_gives_nothing_unless_an_operator_says_so(page, why):
    found = interpret([opening(page)], PIELAVESI)
    assert (found.entries, found.remarks) == ((), {0: why})
    overruled = interpret([opening(page)], replace(PIELAVESI, every_page=True))
    assert len(overruled.entries) == len(page.strip().splitlines())


def test_a_list_with_neither_title_nor_places_is_kept():
    assert len(interpret([opening(UNTITLED)], BookFacts()).entries) == 4


def test_one_page_of_nonsense_costs_its_book_only_itself():
    found = interpret(book(PLAIN, GIBBERISH), PIELAVESI)
    assert ({entry.opening for entry in found.entries}, found.remarks) == ({0}, {1: NONSENSE})


@pytest.mark.parametrize("name", ["logbooks/36_14.jpg", "swedish-prose/A0068699_00021.jpg"])
def test_real_books_of_other_kinds_give_no_records(shared_data, name):
    cells = read_opening(cv2.imread(str(shared_data / "other-books" / name)), name, load_reader("builtin"))
    found = interpret([cells], BookFacts("turku", 1880, 1900))
    assert cells.tables and not found.entries and found.remarks[0]
