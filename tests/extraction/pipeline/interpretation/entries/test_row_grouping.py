from dataclasses import replace

import pytest

from records.domain.cells import bounds
from records.domain.marks import Mark
from tests.support.tables import PLAIN, entries, fields, table


def test_lines_of_one_entry_are_joined_and_their_words_mended():
    found = entries("""
        21 | 8/11  | Itsellinen Ester Korhonen  |   | 1 | Kuopio
        22 | 9/11  | Torpparinpoika Taavetti Hä-|   |   | Kiuru-
           |       | mäläinen vaimoineen        | 1 | 1 | vesi
        23 | 11/11 | Kansakoulunopettaja        | 1 |   | Maaninka
           |       | Kaarlo Edvard Nyman        |   |   |
        24 | 14/11 | Piika Hilma Räsänen        |   | 1 | samoin
    """)
    assert fields(found, "number", "name_text", "persons", "place_id")[1:] == [
        (22, "Torpparinpoika Taavetti Hämäläinen vaimoineen", 2, "kiuruvesi"),
        (23, "Kansakoulunopettaja Kaarlo Edvard Nyman", 1, "maaninka"),
        (24, "Piika Hilma Räsänen", 1, "maaninka"),
    ]


def test_members_on_their_own_rows_are_records_of_one_household():
    found = entries("""
        7 | Torppari Juho Niskanen | 1 |   | 3/4 50  | Kuopio
          | Vaimo Anna Rytkönen    |   | 1 | 9/1 55  | "
          | Poika Matti            | 1 |   | 2/6 78  |
          | " Heikki               | 1 |   | 7/7 80  | "
        8 | Piika Maria Laitinen   |   | 1 | 1/12 61 | Karttula
        9 | Renki Antti Hiltunen   | 1 |   | 5/5 42  | Keitele
    """)
    assert fields(found, "household", "surname", "place_id")[:5] == [
        (0, "Niskanen", "kuopio"),
        (0, "Rytkönen", "kuopio"),
        (0, "Niskanen", "kuopio"),
        (0, "Niskanen", "kuopio"),
        (None, "Laitinen", "karttula"),
    ]
    assert found[2].inferred["surname"] == found[2].inferred["place_text"] == "household"
    assert (found[3].title, found[3].birth_year) == ("Poika", 1880)


def test_a_wife_already_counted_with_her_husband_is_not_counted_again():
    found = entries(PLAIN + "6 | 2/3 | Renki Paavo Marin | Kuopio | 1 | 1\n | | vaimo Eeva Auvinen | | |")
    assert sum(entry.persons for entry in found) == 11


def test_headings_totals_and_blanks_are_nobody():
    page = f"""
        N:o | Päivä | Sääty ja nimi | Mihin | Miesp. | Naisp.
            |       | Trans         | port  | 22     | 14
        {PLAIN.strip()}
            |       |               |       |        |
            |       | Sürto         |       | 25     | 20
            |       |               |       | 25     | 20
    """
    assert fields(entries(page), "number") == [1, 2, 3, 4, 5]


def test_a_speck_starts_no_entry_and_a_lost_number_loses_none():
    page = PLAIN.replace("4 |", "  |").replace("Maaninka  | 1 |", "Maaninka | 1 |\n 1 | | | | |")
    found = entries(table(page, scanned=True))
    assert fields(found, "number") == [1, 2, 3, 4, 5]
    assert found[3].inferred["number"] == "numbering"


def test_an_unused_certificate_is_no_arrival():
    page = (
        PLAIN
        + "6 | 2/3 | Drg Johan Marin, som uttagit fl. bet. | | |\n"
        + "| | till Kuopio, återlemnade betyget | obegagnad | 1 |"
    )
    found = entries(page, titles=["Inflyttade"])
    assert fields(found, "unused_certificate", "direction", "place_id")[-2:] == [
        (False, "in", "karttula"),
        (True, None, None),
    ]


def test_column_headings_too_misread_to_know_are_nobody():
    found = entries(table(f"2 | Pvwa | Saaos a num | Soumaknmma | Mxp | 1{PLAIN}", scanned=True))
    assert fields(found, "number") == [1, 2, 3, 4, 5]


def test_an_arrival_of_two_rows_is_not_joined_to_the_departure_above():
    found = entries("""
      Loka|2 |703 |Renki Otto Nenonen         |4.1 1861 |Karttula |  ||||178|1| ||||Keitele|
      "   |9 |195 |Piika Anna Marin           |2.5 1855 |Pielavesi|  ||||179| |1||||Kuopio |
      "   |" |1599|Palvelija, Henriika Juhontr|         |         |  ||||   | | ||||       |
          |  |    |Jamsen                     |26.9 1868|Iisalmi  |91||1||||||Iisalmi|23.9 1885||
      "   |28|2483|Renki Lasse Wille Juhonp.  |         |         |  ||||   | | ||||       |
          |  |    |Utriainen                  |30.4 1862|"        |  ||||180|1| ||||Keitele|
    """)
    assert fields(found, "surname", "sex", "direction", "number")[1:] == [
        ("Marin", "female", "out", 179),
        ("Jamsen", "female", "in", 91),
        ("Utriainen", "male", "out", 180),
    ]


def test_a_spreadsheets_row_of_sums_is_left_out():
    found = entries(PLAIN + "Total | 15 | | | 3 | 6")
    assert fields(found, "number", "persons") == [(1, 1), (2, 1), (3, 5), (4, 1), (5, 1)]


def test_unused_certificates_of_two_rows_leave_the_arrivals_among_them():
    unused = "6 | 2/3 | Arbk Joh. Niskanen, hvilken | harifrån ut | |\n"
    unused += "| | tagit bet. till Hfors, återlemnade | obegagnad | 1 |"
    found = entries(f"{PLAIN}{unused}\n7 | 9/3 | Drg Paavo Makkonen | Iisalmi | 1 |", titles=["Inflyttade"])
    assert fields(found, "number", "direction")[4:] == [(5, "in"), (6, None), (7, "in")]


def test_a_persons_mark_on_a_row_outranks_the_model():
    read = table(PLAIN.replace("\n4 |", "\n  | | Matinpoika | | |\n4 |"))
    marks = {1: Mark(entry=False), 3: Mark(entry=True)}
    marked = replace(read, cells=tuple(replace(cell, mark=marks.get(cell.row)) for cell in read.cells))
    assert (fields(entries(read), "row"), fields(entries(marked), "row")) == (
        [0, 1, 2, 4, 5],
        [0, 2, 3, 4, 5],
    )


def test_a_month_on_a_row_of_its_own_heads_the_entries_below():
    found = entries("""
        Syyskuu | 14 | 64 | Suutari Paavo Kärkkäinen   | 1 |   | Viipuri
        "       | 30 | 65 | Renki Aleksanteri Tallgren | 1 |   | Tampere
        Lokakuu |    |    |                            |   |   |
        "       | 8  | 66 | Leski Anna Tossavainen     |   | 1 | Viipuri
        "       | 9  | 67 | Renki Heikki Liiman        | 1 |   | "
    """)
    assert fields(found, "month", "day") == [(9, 14), (9, 30), (10, 8), (10, 9)]


def test_two_rows_of_several_lines_each_are_two_entries_however_badly_the_second_is_read():
    page = """
        3/1 | Piika Anna¶Laukkanen      | Kuopion¶pitäjä   |   | 1
        9/1 | Renki Juho¶Tikkanen       | Iisalmen¶pitäjä  | 1 |
            | uuhi mntti¶ronlia         | kiuru¶vesi       |   |
        2/2 | Piika Maria¶Huttunen      | Kuopion¶pitäjä   |   | 1
    """
    assert fields(entries(table(page, top=0, scanned=True)), "row") == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("paper", "third", "rows"),
    [
        (-4, "ut | uuhi mntti ronlia | kiuru | | | ii", [0, 1, 3]),
        (8, "ut | uuhi mntti ronlia | kiuru | | | ii", [0, 1, 2, 3]),
        (8, " | poika Tikkanen | pitäjä | | | nähty", [0, 1, 3]),
    ],
)
def test_a_full_row_with_bare_paper_above_it_goes_on_from_no_other(paper, third, rows):
    page = f"""
        3/1 | Piika Anna Laukkanen | Kuopio   |   | 1 |
        9/1 | Renki Juho Antin-    | Iisalmen | 1 |   | todistus
        {third}
        2/2 | Piika Maria Huttunen | Kuopio   |   | 1 |
    """
    grid = table(page, top=0, scanned=True)

    def written(cell):
        left, top, right, bottom = bounds(cell.outline)
        outline = (left, top + paper), (right, bottom - paper)
        return replace(cell, lines=tuple(replace(line, outline=outline) for line in cell.lines))

    assert fields(entries(replace(grid, cells=tuple(map(written, grid.cells)))), "row") == rows
