from dataclasses import replace

import pytest

from extraction.pipeline.facts import BookFacts, Layout
from extraction.pipeline.interpretation.columns.headings import split_headings
from extraction.pipeline.interpretation.tables.sheets import rows_of
from records.domain.cells import Side
from tests.support.tables import PIELAVESI, PLAIN, entries, fields, table

FULL = """
Tallus  | 1 | 4/3 1861  | Pielavesi | Piika Anna Marin    | 2/12 82  | 3/1 | Kuopio    |   | 1 | 213
Haatala | 2 | 9/11 1840 | Iisalmi   | Renki Juho Rönkä    | 7/6 82   | 9/1 | Maaninka  | 1 |   | 1040
Jylhä   | 3 | 1/7 1855  | Pielavesi | Renki Matti Ahola   | 28/12 82 | 2/2 | Kiuruvesi | 1 |   | 77
Säviä   | 4 | 30/1 1822 | Karttula  | Leski Eeva Partanen | 1/9 82   | 8/2 | Kuopio    |   | 1 | 451
Taipale | 5 | 6/6 1864  | Pielavesi | Piika Ida Tikkanen  | 20/1 83  | 1/3 | Keitele   |   | 1 | 902
"""
PRINT_45 = """
30 | Syys | 27 | 6   | Kuopio   | 482 | Renki Kustaa Aho    | 1 |
31 | "    | 28 | 21  | Keitele  | 107 | Piika Hulda Marin   |   | 1
32 | "    | 29 | 3/3 | Kuopio   | 144 | Renki Nestor Rönkä  | 1 |
33 | Loka | 5  | 24  | Maaninka | 342 | Piika Anna Tikkanen |   | 1
"""


def test_content_alone_tells_the_three_places_and_the_three_dates():
    entry = entries(FULL)[1]
    assert (entry.place_id, entry.birth_place_text, entry.village) == ("maaninka", "Iisalmi", "Haatala")
    assert (entry.day, entry.month, entry.year, entry.birth_year) == (9, 1, 1883, 1840)
    assert (entry.written["certificate_date"], entry.communion_page) == ("7/6 82", "1040")


def test_a_column_of_villages_is_not_taken_for_parishes():
    names = ["Renki Juhana Aho", "Piika Maria Aho", "Renki Heikki Aho", "Piika Liisa Aho"]
    villages = ["Tallus", "Haatala", "Jylhä", "Säviä"]
    page = "\n".join(
        f"{n} | {name} | {village}" for n, name, village in zip("1234", names, villages, strict=True)
    )
    assert fields(entries(page), "place_id") == [None] * 4


@pytest.mark.parametrize(
    "change", [list, lambda cells: ["", *cells, "x"], lambda cells: cells[:5] + cells[6:]]
)
def test_a_printed_form_survives_an_extra_or_a_missing_column(change):
    page = "\n".join("|".join(change(row.split("|"))) for row in PRINT_45.strip().splitlines())
    entry = entries(page, facts=replace(PIELAVESI, layouts=(Layout("print", "45"),)))[3]
    assert (entry.number, entry.day, entry.month, entry.place_id, entry.direction) == (
        33,
        5,
        10,
        "maaninka",
        "in",
    )


def test_a_common_form_is_recognised_without_the_catalogue():
    assert entries(PRINT_45)[0].inferred["direction"] == "form"


def test_columns_that_share_their_cells_are_parted():
    page = "\n".join(
        f"{number.strip()} {name.strip()} | {place.strip()} {100 + 37 * at} | {rest}"
        for at, (number, _, name, place, rest) in enumerate(
            row.split("|", 4) for row in PLAIN.strip().splitlines()
        )
    )
    entry = entries(table(page, scanned=True))[1]
    assert (entry.number, entry.name_text, entry.place_id, entry.communion_page) == (
        2,
        "Renki Juho Tikkanen",
        "maaninka",
        "137",
    )


def test_the_operators_roles_outrank_content():
    roles = ("number", "date", "name", "birth_place", "males", "females")
    entry = entries(PLAIN, facts=replace(PIELAVESI, column_roles={"left": roles}))[1]
    assert (entry.place_id, entry.birth_place_id) == (None, "maaninka")


def test_a_misread_number_is_parted_from_its_name_too():
    names = ["Piika Anna Aho", "Renki Juho Aho", "Piika Ida Aho", "Renki Matti Aho", "Piika Eeva Aho"]
    numbers = ["131.", "132.", "13J.", "134.", "135."]
    page = "\n".join(f"{number} {name} | Kuopio" for number, name in zip(numbers, names, strict=True))
    assert fields(entries(table(page, scanned=True)), "number", "name_text")[2] == (133, "Piika Ida Aho")


def test_a_facing_page_ruled_alike_shows_which_column_has_the_numbers():
    right = "\n".join(
        f"{number} |{row.partition('|')[2]}"
        for number, row in zip(["6", "1", "1", "x", "10"], PLAIN.strip().splitlines(), strict=True)
    )
    found = entries(table(PLAIN, top=0, scanned=True), table(right, Side.RIGHT, top=0, scanned=True))
    assert fields(found, "number") == list(range(1, 11))


def test_one_word_among_the_running_numbers_makes_no_month_column():
    assert fields(entries(PLAIN.replace("1 | 3/1", "NaN | 3/1")), "number", "month")[1:3] == [(2, 1), (3, 2)]


NAMES = ("Piika Anna Marin | Kuopio | | 1", "Renki Juho Rönkä | Keitele | 1 |")


def test_days_that_are_all_the_date_are_not_running_numbers():
    days = [13, 14, 18, 19, 23, 24, 26, 26, 29, 2, 3, 7]
    found = entries(table("\n".join(f"{day} | {NAMES[day % 2]}" for day in days), scanned=True))
    assert fields(found, "number", "day") == [(None, day) for day in days]


def test_a_month_that_is_misread_anew_in_every_row_is_still_the_month():
    dates = [("Toulot", 7), ("Taulok", 12), ("Tonkol", 25), ("Toalok", 28), ("Kasäh", 3), ("Kisät", 16)]
    page = "\n".join(f"{word} | {day} | {NAMES[day % 2]}" for word, day in dates)
    assert fields(entries(table(page, scanned=True)), "month")[2:] == [5, 5, 6, 6]


@pytest.mark.parametrize(
    ("top", "headings"),
    [("Idim | Pavo | Pant jamn | Sunkurta | Men | Nara", 1), ("Idim | 2/1 | Pant jamn | Sunkurta | 1 |", 0)],
)
def test_unreadable_headings_are_told_by_standing_over_figures(top, headings):
    assert len(split_headings(rows_of(table(top + PLAIN)))[0]) == headings


def test_parishes_stay_where_they_are_on_a_page_that_only_resembles_a_form():
    page = """
    Dec. | 21 | 45 | Piga Carin Niemelä   |   | 1 | Forsstedt | 33  | Sjundeå
    "    | 24 | 46 | Dräng Ulrik Turunen  | 1 |   | Malmlöf   | 412 | Degerby
    Jan. | 2  | 47 | Piga Sara Mattila    |   | 1 | Elfholm   | 311 | Borgå
    "    | 15 | 48 | Dräng Oscar Almblad  | 1 |   | Isakkvist | 348 | Lojo
    """
    assert fields(entries(page), "place_id")[::3] == ["siuntio", "lohja"]


def unruled(*ends):
    names = ("Piga Anna Lovisa", "Dräng Johan Holmlund")
    return entries(
        table("\n".join(f"{at + 1} | {names[at % 2]} {end}" for at, end in enumerate(ends)), scanned=True)
    )


def test_parishes_that_follow_the_names_with_no_rule_between_get_their_column():
    found = unruled("Kuopio", "Gustaf Adolfs", "Nilsiä", "", "", "Maaninka", "Keitele", "Kiuruvesi")
    assert fields(found, "place_id")[:6] == ["kuopio", "hartola", "nilsia", None, None, "maaninka"]
    assert fields(found, "name_text")[:5] == (["Piga Anna Lovisa", "Dräng Johan Holmlund"] * 3)[:5]


def test_a_few_surnames_like_parishes_stay_in_the_names():
    found = unruled("Rantanen", "Hollola", "Berg", "Huttunen", "Lammi", "Nyström", "Aho", "Maria")
    assert fields(found, "place_id") == [None] * 8
    assert found[4].name_text == "Piga Anna Lovisa Lammi"


def test_strokes_that_ran_into_the_names_are_the_count_of_males():
    people = ["Piika Anna Marin | 1", "Renki Juho Rönkä 1 |", "Piika Ida Aho | 1"] * 3
    found = entries(
        table("\n".join(f"{at + 1} | {row} | Kuopio" for at, row in enumerate(people)), scanned=True)
    )
    assert fields(found, "name_text", "males", "females")[1] == ("Renki Juho Rönkä", 1, 0)
    assert "males" not in found[1].inferred


PEOPLE = (
    "Dreng Anders Fisk",
    "Piga Stina Penala",
    "Dreng Johan Sipilä",
    "Piga Maja Hannula",
    "Dreng Matts Aho",
)


def test_a_day_and_a_running_number_in_one_cell_are_parted():
    dates = ("Febr | 16 2.", '" | Do 3.', "Mars | 5. 4.", '" | 8. 5.', "Apr | 1. 6.")
    found = entries("\n".join(f"{date} | {name} | Sievi" for date, name in zip(dates, PEOPLE, strict=True)))
    assert fields(found, "day", "number") == [(16, 2), (16, 3), (5, 4), (8, 5), (1, 6)]


def test_a_word_for_page_stays_with_its_number():
    pages = ("f. 123", "fol. 193", "fol. 60", "f. 685", "fol. 7")
    rows = (f"{51 + at} | Laitila | {page} | {PEOPLE[at]}" for at, page in enumerate(pages))
    assert fields(entries("\n".join(rows)), "communion_page", "village") == [(page, "") for page in pages]


def test_villages_after_the_births_are_no_birthplaces_though_one_is_like_a_parish():
    homes = (
        "1848 | Hiirijärvi | Kokemäki",
        "1846 | Panelia | Eurajoki",
        '1851 | " | Eura',
        "1851 | Laukola | Pori",
    )
    rows = (
        f"{34 + at} | {at + 2}/11 | {280 + 47 * at} | {PEOPLE[at]} | {home}" for at, home in enumerate(homes)
    )
    found = entries("\n".join(rows), facts=BookFacts("kiukainen", 1854, 1883))
    assert fields(found, "village", "birth_place_id", "place_id")[3] == ("Laukola", None, "pori")


def test_a_year_before_a_birthday_is_no_running_number():
    births = ("1794 22/1", "1811 3/3", "1822 14/12", "1808 9/5", "1819 30/6")
    found = entries(
        "\n".join(f"{name} | {birth} | Kuopio" for name, birth in zip(PEOPLE, births, strict=True)),
        facts=BookFacts("pielavesi", 1846, 1850),
    )
    assert fields(found, "birth_year", "birth_month", "number")[1] == (1811, 3, None)


def test_an_unsure_role_is_doubted_until_the_operator_gives_it():
    page = "Renki Juho Aho | 1 | Kuopio | 17"
    assert entries(page)[0].doubtful.keys() & {"communion_page", "number", "day", "males", "persons"}
    facts = replace(PIELAVESI, column_roles={"left": ("name", "persons", "place", "communion_page")})
    assert entries(page, facts=facts)[0].doubtful.keys() <= {"year"}


def test_a_tables_only_months_and_days_are_its_entries_whatever_their_heading():
    dates = ("Marrask. | 1", '" | "', '" | 2', '" | 5', '" | 14')
    rows = (f"{95 + at} | {dates[at]} | {468 - 70 * at} | Paimio | {PEOPLE[at]}" for at in range(5))
    headings = "N:o | Muuttokirjain antoaika | Muuttokirjain antoaika | Sivu | Mihinkä | Sääty ja nimi"
    found = entries("\n".join([headings, *rows]))
    assert fields(found, "month", "day") == [(11, 1), (11, 1), (11, 2), (11, 5), (11, 14)]
