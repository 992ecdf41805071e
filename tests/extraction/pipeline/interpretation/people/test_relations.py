import pytest

from extraction.pipeline.facts import BookFacts
from tests.support.tables import PLAIN, entries, fields

EARLY = BookFacts("juva", 1848, 1872)


def people(entry, *names):
    return fields(entry.people, *names)


def test_each_person_inside_an_entry_has_their_own_relation_sex_and_birth():
    family, _, _ = entries(
        """
        4 | 3 | Dreng Abraham Lindqvist¶Hu Hedda Persdotter¶son Fredrik | 1814¶22/1 1821¶18 3/3 48 | Sulkava
        5 | 1 | Pigan Eva Stina Tukiainen                               | 2/7 1829                 | Puumala
        6 | 1 | Drengen Michel Kaipiainen                               | 4/5 1832                 | Kuopio
        """,
        facts=EARLY,
    )
    assert people(family, "relation", "given_names", "surname", "sex", "birth_year", "birth_month") == [
        ("head", "Abraham", "Lindqvist", "male", 1814, None),
        ("wife", "Hedda", "Lindqvist", "female", 1821, 1),
        ("child", "Fredrik", "Lindqvist", "male", 1848, 3),
    ]
    assert [person.inferred.get("surname") for person in family.people] == [None, "household", "household"]
    assert (family.persons, family.birth_year, family.birth_day, family.household) == (3, 1814, None, None)


def test_births_that_are_fewer_than_the_people_are_not_handed_out_by_guess():
    family, _ = entries(
        """
        4 | 3 | Drengen Abraham Lindqvist¶Hu Hedda Andersdotter¶son Fredrik | 2/2 1814¶3/3 1848 | Sulkava
        5 | 1 | Pigan Eva Stina Tukiainen                                   | 2/7 1829          | Puumala
        """,
        facts=EARLY,
    )
    assert people(family, "birth_year") == [1814, None, None]


def test_a_wife_with_no_word_for_it_is_of_the_household_and_the_children_are_their_fathers():
    found = entries("""
        Kuukausi | Päivä | Sivu | Nimi | Syntymäaika | N:o | Miesp. | Naisp. | Mistä
        Maalisk. | 19 | 2671 | Lois Niklas Heiskanen | 3/12 1844 | 93 | 1 |   | Kuopio
        "        | "  | "    | Fredriikka Virtanen   | 22/1 1854 | 94 |   | 1 | "
        "        | "  | "    | Poika Vihtori         | 21/4 1874 | 95 | 1 |   | "
        "        | "  | "    | " Oskar               | 2/12 1876 | 96 | 1 |   | "
        "        | "  | 138  | Riitta Turunen        | 20/3 1863 | 97 |   | 1 | "
    """)
    assert fields(found, "household", "surname") == [
        (0, "Heiskanen"),
        (0, "Virtanen"),
        (0, "Heiskanen"),
        (0, "Heiskanen"),
        (None, "Turunen"),
    ]
    assert [entry.people[0].relation for entry in found] == ["head", "wife", "child", "child", "head"]
    assert "relation" in found[1].people[0].inferred


@pytest.mark.parametrize(
    ("name", "persons", "named", "sure"),
    [
        ("Torppari Juho Kulmala vaimoineen", 2, 1, True),
        ("Torppari Matti Oja ja vaimo Liisa sekä 3 lasta", 5, 2, True),
        ("Torparen Erik Ersson med hustru och tre barn", 5, 1, True),
        ("Drengen Johan Johansson med Amanda Hermansdr och dotter Ida Paulina", 3, 3, True),
        ("Enkan Stina Johansdotter med 2 barn Anna och Matts", 3, 3, True),
        ("Torppari Juho Kulmala perheineen", 2, 1, False),
        ("Torppari Juho Kulmala perheineen 6 henkeä", 6, 1, True),
        ("Maria Lovisa Kärr, aflidne arbetskarlen Henrik Kärrs dotter", 1, 1, True),
    ],
)
def test_without_a_count_the_words_tell_how_many(name, persons, named, sure):
    *_, entry = entries(f"1 | 3/1 | Piika Anna Laukkanen | Kuopio\n2 | 9/1 | {name} | Maaninka")
    assert (entry.persons, len(entry.people), "persons" not in entry.doubtful) == (persons, named, sure)
    assert entry.inferred["persons"] == ("wording" if persons > 1 else "no_count")


def test_a_counted_row_with_no_name_is_somebody():
    found = entries("""
        44 | 3/1 | Renki Kalle Kangasniemi | Soini  | 1 |
        45 | 9/1 | Its. Juho Rantanen      | Kuopio | 1 |
        "  | "   |                         | "      |   | 1
        46 | 2/2 | Piika Ida Penttinen     | Iitti  |   | 1
    """)
    assert fields(found, "name_text", "sex", "place_id", "household")[2] == ("", "female", "kuopio", 1)
    assert people(found[2], "given_names", "surname", "sex") == [("", "", "female")]


def test_a_surname_that_is_left_out_under_another_is_that_one():
    found = entries("""
        1 | Nyberg, Hilda Maria      |   | 1 | 4-205
        2 | Lindholm, Karl Johan     | 1 |   | 4-311
        3 | Wirtanen, Amanda         |   | 1 | 5-838
        4 | Borg, Allan Rafael       | 1 |   | 4-318
        5 | Martha                   |   | 1 | 4-318
        6 | ", Berndt Gustaf student | 1 |   | 4-318
    """)
    assert fields(found, "surname")[3:] == ["Borg"] * 3
    assert all("surname" in entry.inferred for entry in found[4:])


def test_a_name_that_could_be_parted_otherwise_is_doubtful():
    plain, unclear, unread = entries("""
        1 | 3/1 | Piika Anna Laukkanen  | Kuopio   |   | 1
        2 | 9/1 | Renki Juho Xlfrd      | Maaninka | 1 |
        3 | 2/2 | Piika Maria Hut??nen  | Kuopio   |   | 1
    """)
    assert not plain.doubtful.keys() & {"given_names", "patronymic", "surname"}
    assert plain.people[0].probabilities["surname"] > 0.99 > unclear.people[0].probabilities["surname"]
    assert unread.doubtful["surname"] == "unreadable"


def test_the_certificates_date_the_farm_and_the_marital_status_are_kept():
    found = entries(
        """
        1 | 3/1 | Hervanta drengen Johan Ahlgren | Kalkkila N:o 4 | ogift      | 28/12 82 | Kuopio   | 1 |
        2 | 9/1 | Piika Anna Laukkanen           | Hamula         | Naimatoin. | "        | Maaninka |   | 1
        3 | 9/2 | Torppari Matti Rönkä           | "              | Nainut     | 3/2 83   | Kuopio   | 1 |
        4 | 1/3 | Leskivaimo Eeva Partanen       | Jylhä          |            | 5/2      | Iisalmi  |   | 1
        """,
        titles=["Seurakuntaan muuttaneet vuonna 1883"],
    )
    assert fields(found, "farm", "house_number")[:2] == [("Hervanta", "4"), ("", "")]
    assert fields(found, "marital_standard") == ["unmarried", "unmarried", "married", "widowed"]
    assert fields(found, "certificate_year", "certificate_month", "certificate_day") == [
        (1882, 12, 28),
        (1882, 12, 28),
        (1883, 2, 3),
        (None, 2, 5),
    ]


def test_an_entry_whose_figures_are_on_its_second_row_is_not_joined_to_the_one_above():
    found = entries("""
        Tammik. | 3 | Renki Juho Tikkanen         | 2/3 1860  | 89 | 1 |   | Kuopio
        "       | 5 | Lois Matti Rönkä            | 4/6 1850  | 90 | 1 |   | Maaninka
                |   | Poika Kalle                 | 1/11 1878 |    | 1 |   | "
        "       | " | Palvelija, Henriika Juhontr |           |    |   |   |
                |   | Jämsén                      | 26/9 1858 | 91 |   | 1 | Rautalampi
        "       | 9 | Piika Anna Laukkanen        | 7/7 1861  | 92 |   | 1 | Kuopio
    """)
    assert fields(found, "given_names", "surname", "sex", "number")[2:4] == [
        ("Kalle", "Rönkä", "male", None),
        ("Henriika", "Jämsén", "female", 91),
    ]


def test_a_last_row_of_totals_is_added_to_nobody():
    found = entries(PLAIN + "Total | 36 | | | 3 | 6")
    assert fields(found, "persons") == [1, 1, 5, 1, 1]
