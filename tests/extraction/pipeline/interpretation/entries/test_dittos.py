import pytest

from extraction.pipeline.interpretation.book import interpret
from tests.support.tables import PIELAVESI, PLAIN, entries, fields, opening

NEXT_PAGE = """
6 | " | " Hilda "            | do     |   | 1
7 | " | Renki Antti Hiltunen | Kuopio | 1 |
8 | 9/3 | Renki Pekka Marin  | Iisalmi | 1 |
"""


@pytest.mark.parametrize("mark", ['"', "do", "d:o", "Dito", "samoin", "''", "„", '-"-', "s.", "11"])
def test_every_form_of_ditto(mark):
    assert entries(PLAIN.replace('| "         |', f"| {mark} |"))[2].place_id == "maaninka"


def test_dittos_reach_across_pages_and_into_names():
    found = interpret([opening(PLAIN, number=7), opening(NEXT_PAGE, number=8)], PIELAVESI).entries
    assert fields(found, "title", "surname", "place_id", "day", "month")[5] == (
        "Piika",
        "Partanen",
        "karttula",
        1,
        3,
    )


def test_a_ditto_repeats_nothing_across_a_missing_opening():
    found = interpret([opening(PLAIN, number=7), opening(NEXT_PAGE, number=12)], PIELAVESI).entries
    assert fields(found, "surname", "place_id", "day")[5] == ("", None, None)


def test_a_ditto_repeats_nothing_across_untranscribed_rows():
    assert entries(PLAIN + "… | … | … | … | … |" + NEXT_PAGE)[5].place_id is None


def test_where_the_surname_comes_first_a_ditto_stands_for_it():
    found = entries('1 | Laine, Anna Sofia | | 1\n2 | " , Juho Viktor | 1 |\n3 | Berg, Karl | 1 |')
    assert fields(found, "surname", "given_names")[1] == ("Laine", "Juho Viktor")
