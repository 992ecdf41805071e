from dataclasses import replace

import pytest

from extraction.pipeline.facts import Layout
from extraction.pipeline.interpretation.book import interpret
from records.domain.cells import Heading, Side
from records.domain.directions import Direction
from tests.support.tables import PIELAVESI, PLAIN, entries, fields, framed, opening, table

LATER = """
6 | 9/3 | Renki Antti Hiltunen | Kuopio  | 1 |
7 | 2/4 | Piika Hilda Marin    | Keitele |   | 1
8 | 5/4 | Renki Pekka Väisänen | Kuopio  | 1 |
"""


def directions(*tables, **options):
    return list(
        dict.fromkeys((e.direction, e.inferred.get("direction")) for e in entries(*tables, **options))
    )


@pytest.mark.parametrize(
    ("title", "direction"),
    [
        ("Längd öfver inflyftade för år", "in"),
        ("Utflyttade", "out"),
        ("seurakuntaan muuttaneet", "in"),
        ("seurakunnasta muutlaneet", "out"),
        ("Mistä seurakunnasta muutettiin", "in"),
        ("flyttade", None),
        ("In- och utflyttade", None),
        ("Sisään- ja ulosmuuttaneet", None),
        ("Muuttaneet pitäjän seurakunnassa", None),
    ],
)
def test_titles(title, direction):
    assert entries(PLAIN, titles=[title])[0].direction == direction


def test_the_operator_outranks_the_page():
    facts = replace(PIELAVESI, direction=Direction.IN)
    assert directions(PLAIN, titles=["Utflyttade"], facts=facts) == [("in", "operator")]


def test_the_catalogue_gives_each_side_for_its_own_images():
    layouts = Layout("handdrawn", "", "in/out", 1, 10), Layout("handdrawn", "", "out/in", 11, 30)
    found = directions(PLAIN, table(PLAIN, Side.RIGHT), facts=replace(PIELAVESI, layouts=layouts))
    assert found == [("out", "catalogue"), ("in", "catalogue")]


def test_two_lists_side_by_side_are_arrivals_and_departures_with_a_doubt():
    assert directions(PLAIN, table(PLAIN, Side.RIGHT)) == [("in", "side"), ("out", "side")]
    assert "direction" in entries(PLAIN, table(PLAIN, Side.RIGHT))[0].doubtful


def test_one_list_over_both_pages_goes_one_way():
    assert directions(PLAIN, table(LATER, Side.RIGHT)) == [(None, None)]
    assert directions(PLAIN, table(LATER, Side.RIGHT), titles=["Utflyttade"]) == [
        ("out", "heading"),
        ("out", "neighbours"),
    ]


def test_case_endings_tell():
    assert directions(PLAIN.replace("Kuopio", "Kuopiosta").replace("Kiuruvesi", "Kiuruvedeltä")) == [
        ("in", "wording")
    ]


def test_separate_columns_for_arrivals_and_departures():
    found = entries("""
      Loka|2 |703|Renki Otto Nenonen  |4/1 1861|Karttula |64|1| ||   | | ||Kuopio|1/9 84|          |
      "   |9 |195|Piika Anna Marin    |2/5 1855|Pielavesi|  | | ||112| |1||      |      |Suonenjoki|
      "   |22|226|Piika Maria Korhonen|5/10 48 |Nilsiä   |65| |1||   | | ||Nilsiä|3/9 84|          |
      "   |24|172|Renki Taavi Ekman   |1/3 66  |Pielavesi|  | | ||113|1| ||      |      |Keitele   |
    """)
    assert fields(found, "direction", "number", "males", "place_id") == [
        ("in", 64, 1, "kuopio"),
        ("out", 112, 0, "suonenjoki"),
        ("in", 65, 0, "nilsia"),
        ("out", 113, 1, "keitele"),
    ]


def test_frames_tell_a_title_whose_plain_reading_does_not():
    def titled(doubts):
        return entries(PLAIN, titles=[Heading(Side.LEFT, framed("xxflyttade", doubts))])[0].direction

    assert titled({0: ("U", 0.3), 1: ("t", 0.3)}) == "out"
    assert titled({0: ("I", 0.3), 1: ("n", 0.3)}) == "in"
    assert titled({}) is None


@pytest.mark.parametrize(
    ("heading", "direction"), [("Hvarifrån", "in"), ("Mihin", "out"), ("Seurakunta", None)]
)
def test_the_heading_over_the_parishes_tells(heading, direction):
    assert (
        entries(f"N:o | Päivä | Sääty ja nimi | {heading} | Miesp. | Naisp.{PLAIN}")[0].direction == direction
    )


def test_a_loosely_read_title_does_not_outweigh_the_side():
    pages = table(PLAIN, scanned=True), table(PLAIN, Side.RIGHT, scanned=True)
    found = entries(*pages, titles=[Heading(Side.LEFT, framed("Juflyttade år 1884"))])
    assert found[0].direction != "out"
    assert found[-1].direction != "in"


def test_the_heading_over_the_males_is_no_word_for_arrivals():
    title = framed("Mankon . Aurkon", {4: ("o", 0.1), 5: ("m", 0.3), 6: ("n", 0.2), 7: ("e", 0.3)})
    assert entries(PLAIN, titles=[Heading(Side.LEFT, title)])[0].direction is None


@pytest.mark.parametrize(("titled", "found"), [(Side.LEFT, ["out", "out"]), (Side.RIGHT, [None, "out"])])
def test_months_that_run_on_carry_a_title_only_to_the_right(titled, found):
    def page(side, *dates):
        return table("\n".join(f"{date} | Renki Antti Hiltunen | Kuopio | 1 |" for date in dates), side)

    pages = page(Side.LEFT, "3/2", "9/2", "4/3"), page(Side.RIGHT, "8/3", "2/4", "6/5")
    moves = entries(*pages, titles=[Heading(titled, framed("Utflyttade"))])
    assert fields(moves, "direction")[::3] == found


@pytest.mark.parametrize(("prefix", "direction"), [("in", "in"), ("ut", "out")])
def test_two_faint_titles_of_one_list_are_surer_together(prefix, direction):
    title = framed("xxflyttade", {0: (prefix[0], 0.05), 1: (prefix[1], 0.05)})
    left, right = table(PLAIN, scanned=True), table(LATER, Side.RIGHT, scanned=True)
    alone = entries(left, titles=[Heading(Side.LEFT, title)])[0]
    together = entries(left, right, titles=[Heading(side, title) for side in Side])
    assert {entry.direction for entry in together} == {direction}
    assert together[0].probabilities.get("direction", 1) > alone.probabilities["direction"]


def test_a_title_holds_for_its_list_until_another_list_begins():
    def page(at, first, *titles):
        rows = (f"{first + row} | 3/{at % 10 + 1} | Renki Antti Hiltunen | Kuopio | 1 |" for row in range(4))
        return opening("\n".join(rows), titles=titles, number=20 + at)

    pages = [
        page(at, 1 + 4 * (at % 10), *{0: ["Inflyttade"], 10: ["Utflyttade"]}.get(at, [])) for at in range(20)
    ]
    assert fields(interpret(pages, PIELAVESI).entries, "direction") == ["in"] * 40 + ["out"] * 40


def test_a_places_own_ending_outranks_those_of_the_others():
    places = ["Kuopiosta"] * 7 + ["Iisalmeen"]
    rows = (f"{at} | {at}/3 | Renki Antti Hiltunen | {place} | 1 |" for at, place in enumerate(places, 1))
    assert fields(entries("\n".join(rows)), "direction") == ["in"] * 7 + ["out"]


@pytest.mark.parametrize(
    ("read", "doubts", "direction"),
    [
        ("De iaflytade personernas namn", {4: ("n", 0.3)}, "in"),
        ("De iallyttade personernas namn", {4: ("n", 0.2), 5: ("f", 0.3), 6: ("f", 0.1)}, "in"),
        ("De ullyttade personernas namn", {4: ("t", 0.3)}, "out"),
    ],
)
def test_a_lost_letter_does_not_turn_a_title_round(read, doubts, direction):
    assert entries(PLAIN, titles=[Heading(Side.LEFT, framed(read, doubts))])[0].direction == direction
