from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import PageCheck
from tests.support.tables import PIELAVESI, PLAIN, entries, fields, opening, table


def with_totals(males, females, rows=PLAIN):
    return f"| | Siirto | | 20 | 30{rows}| | Siirto | | {males} | {females}"


def test_an_implausible_count_is_doubted_and_one_person_assumed():
    entry = entries(PLAIN.replace("| 2 | 3", "| 18 | 62").replace("perh.", ""))[2]
    assert (entry.males, entry.females, entry.persons) == (None, None, 1)
    assert (entry.doubtful["males"], entry.inferred["persons"]) == ("implausible", "no_count")


def test_strokes_misread_as_letters_or_dittos_are_ones():
    page = PLAIN.replace("Kuopio    |   | 1", "Kuopio | | /").replace("Maaninka  | 1 |", 'Maaninka | " |')
    assert fields(entries(table(page, scanned=True)), "males", "females")[:2] == [(0, 1), (1, 0)]


def test_one_column_for_both_sexes():
    found = entries(
        "1 | Piika Anna Aho | 1\n2 | Renki Juho Aho | 1\n3 | Torppari Matti Aho | 4\n4 | Piika Ida Aho | 1"
    )
    assert fields(found, "males", "females", "persons") == [(0, 1, 1), (1, 0, 1), (None, None, 4), (0, 1, 1)]


def test_the_size_of_a_disagreement_is_kept_and_overrides_nothing():
    result = interpret([opening(with_totals(23, 38, PLAIN.replace("5 |", "7 |")))], PIELAVESI)
    assert result.checks == (PageCheck(0, "left", males_off=0, females_off=-2, rows_off=2),)
    assert sum(entry.females for entry in result.entries) == 6


def test_a_doubtful_count_gives_way_to_the_total():
    rows = PLAIN.replace("| 2 | 3", "| 2 | 3.")
    result = interpret(
        [opening(table(with_totals(23, 38, rows), scanned=True, doubts={"3.": {0: ("5", 0.3)}}))], PIELAVESI
    )
    family = result.entries[2]
    assert (family.females, family.persons, family.inferred["females"]) == (5, 7, "totals")
    assert result.checks[0].females_off == 0


def test_the_name_settles_a_doubtful_count_and_not_a_clear_one():
    page = PLAIN.replace("Kuopio    |   | 1", "Kuopio | | 7").replace("Kiuruvesi |   | 1", "Kiuruvesi | | 2.")
    found = entries(table(page, scanned=True, doubts={"7": {0: ("1", 0.1)}}))
    assert fields(found, "females")[::3] == [1, 2]
    assert found[0].inferred["females"] == "decoded"


def test_totals_and_a_misread_rule_do_not_hide_the_count_columns():
    page = f"| | Sxxrta | | 24 | 22{PLAIN.replace('Maaninka  | 1', 'Maaninka | 11')}| | Sxxrta | | 27 | 28"
    assert fields(entries(table(page, scanned=True)), "males", "females") == [
        (0, 1),
        (1, 0),
        (2, 3),
        (0, 1),
        (0, 1),
    ]
