import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.interpretation.dates.parsing import parse_date
from tests.support.tables import PLAIN, entries, fields, table


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("8/11", (8, 11, None)),
        ("14./1. 73.", (14, 1, 73)),
        ("18 29/5 05", (29, 5, 1805)),
        ("1911. 20/12", (20, 12, 1911)),
        ("13-9-13", (13, 9, 13)),
        ("11.7.1886", (11, 7, 1886)),
        ("Mb 2/1 76", (2, 1, 76)),
        ("25711", (25, 11, None)),
        ("2l/5", (21, 5, None)),
        ("?/9 1864", (None, 9, 1864)),
        ("31/2", (None, 2, None)),
        ("Marrask. 1", (1, 11, None)),
        ("den 5 Maj 1820", (5, 5, 1820)),
        ("tammikuun 3 p. 1890", (3, 1, 1890)),
        ("3.huhti", (3, 4, None)),
        ("3-Apr", (3, 4, None)),
        ("1835", (None, None, 1835)),
        ("Kuopio", None),
    ],
)
def test_forms(text, date):
    assert parse_date(text) == date


@settings(derandomize=True)
@given(st.text("0123456789/.-? lIMaj", max_size=14))
def test_whatever_is_parsed_is_a_date(text):
    if date := parse_date(text):
        assert date.day in (None, *range(1, 32)) and date.month in (None, *range(1, 13))


def test_dates_that_a_spreadsheet_rewrote_give_the_same_entries():
    saved = (
        PLAIN.replace("3/1", "3.tammi")
        .replace("9/1", "9.tammi")
        .replace("2/2", "2.helmi")
        .replace("1/3", "1-Mar")
    )
    assert fields(entries(saved), "day", "month") == fields(entries(PLAIN), "day", "month")


def test_a_title_gives_the_month_and_a_blank_repeats_the_day():
    found = entries(
        "5 | 41 | Laine, Anna | | 1\n | 42 | Berg, Karl | 1 |\n6 | 43 | Aho, Juho | 1 |", titles=["Maj 1884"]
    )
    assert fields(found, "day", "month") == [(5, 5), (5, 5), (6, 5)]


def test_the_order_of_dates_settles_a_doubtful_digit():
    found = entries(table(PLAIN.replace("14/2", "14/7"), scanned=True, doubts={"14/7": {3: ("2", 0.2)}}))
    assert (found[3].month, found[3].inferred.get("month")) == (2, "sequence")


def test_a_late_entry_in_a_transcription_keeps_its_date():
    assert entries(PLAIN.replace("14/2", "14/1"))[3].month == 1


@pytest.mark.parametrize(("days", "months"), [((3, 9, 12), [None, None, 12]), ((24, 28, 1), [11, 11, 12])])
def test_a_word_that_may_be_several_months_is_not_guessed(days, months):
    rows = """
    N:o | Kuukausi | Päivä | Nimi                 | Mistä
    1   | Meikuu   | {}    | Piika Anna Laukkanen | Kuopio
    2   | "        | {}    | Renki Juho Tikkanen  | Maaninka
    3   | Joulukuu | {}    | Piika Maria Huttunen | Kiuruvesi
    """
    assert fields(entries(table(rows.format(*days), scanned=True)), "month") == months


def test_a_day_beside_a_month_column_gives_no_month():
    rows = """
    N:o | Kuukausi | Päivä | Nimi                 | Mistä
    1   | Meikuu   | 11.   | Piika Anna Laukkanen | Kuopio
    2   | "        | 2     | Renki Juho Tikkanen  | Maaninka
    3   | "        | 3     | Piika Maria Huttunen | Kiuruvesi
    """
    found = entries(table(rows, scanned=True, doubts={"11.": {1: ("/", 0.49), 2: ("5", 0.49)}}))
    assert fields(found, "month") == [None] * 3


def days_of(*dates, doubts=None):
    names = ("Piika Anna Marin | | 1", "Renki Juho Rönkä | 1 |")
    rows = "\n".join(f"{41 + at} | {date} | {names[at % 2]} | Kuopio" for at, date in enumerate(dates))
    return fields(entries(table(rows, scanned=True, doubts=doubts)), "day")


def test_a_clear_day_does_not_give_way_to_the_one_above():
    assert days_of("2/3", "6/3", "31/3", "2/4", doubts={"31/3": {1: ("4", 0.1)}}) == [2, 6, 31, 2]


def test_a_lone_blank_among_a_scans_dates_is_unknown_but_habitual_blanks_repeat():
    assert days_of("2/3", "6/3", "", "9/3", "12/3", "20/3") == [2, 6, None, 9, 12, 20]
    assert days_of("2/3", "6/3", "", "", "12/3", "") == [2, 6, 6, 6, 12, 12]


def test_a_stray_stop_in_the_day_does_not_overrule_the_months_column():
    rows = """
    N:o | Kuukausi | Päivä | Nimi                 | Mistä
    1   | Marrask. | 1.1   | Piika Anna Laukkanen | Kuopio
    2   | "        | 2     | Renki Juho Tikkanen  | Maaninka
    3   | "        | 3     | Piika Maria Huttunen | Kiuruvesi
    4   | "        | 7     | Renki Pekka Huttunen | Iisalmi
    """
    assert fields(entries(table(rows, scanned=True)), "month") == [11] * 4


def test_a_day_that_may_as_well_be_another_is_unknown():
    assert days_of("2/3", "14/3", "29/3", doubts={"14/3": {1: ("7", 0.48)}}) == [2, None, 29]
    assert days_of("2/3", "14/3", "15/3", doubts={"14/3": {1: ("7", 0.48)}}) == [2, 14, 15]
