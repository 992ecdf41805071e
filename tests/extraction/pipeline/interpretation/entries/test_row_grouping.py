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
