from dataclasses import replace

from extraction.pipeline.facts import BookFacts
from records.domain.cells import Side
from tests.support.tables import PIELAVESI, PLAIN, entries, table

ROLES = ("number", "date", "name", "place", "males", "females")


def test_a_field_that_is_sure_or_empty_is_not_listed():
    facts = replace(PIELAVESI, first_year=1884, last_year=1884, column_roles={"left": ROLES})
    assert entries(PLAIN, titles=["Utflyttade år 1884"], facts=facts)[0].probabilities == {}
    assert "year" not in entries(PLAIN, facts=BookFacts())[0].probabilities


def test_a_direction_from_the_side_alone_is_about_as_likely_as_in_the_catalogue():
    entry = entries(PLAIN, table(PLAIN, Side.RIGHT))[0]
    assert 0.85 < entry.probabilities["direction"] < 0.95
    assert entry.doubtful["direction"] == "weak_evidence"


def test_a_birth_and_a_count_are_as_sure_as_their_reading():
    page = """
        1 | 3/1 | Piika Anna Laukkanen  | 4/5 1861 | Kuopio   |   | 1
        2 | 9/1 | Renki Juho Tikkanen   | 2/3 1853 | Maaninka | 1 |
        3 | 2/2 | Lois Matti Oja perh.  | 7/8 1840 | Kuopio   | 2 | 3
    """
    doubts = {"2/3 1853": {7: ("8", 0.45)}, "3": {0: ("2", 0.3)}}
    clear, born, counted = entries(table(page, scanned=True, doubts=doubts))
    assert not clear.doubtful.keys() & {"birth_year", "females", "persons"}
    assert (born.birth_year, born.doubtful["birth_year"]) == (1853, "weak_evidence")
    assert 0.45 < born.probabilities["birth_year"] < 0.6
    assert "birth_day" not in born.doubtful
    assert counted.probabilities["persons"] < 0.7 < counted.probabilities.get("males", 1)
    assert {"females", "persons"} <= counted.doubtful.keys()
