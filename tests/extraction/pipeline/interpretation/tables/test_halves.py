from dataclasses import replace

from extraction.pipeline.interpretation.book import interpret
from records.domain.cells import Side
from records.domain.reasons import CONTINUED
from tests.support.tables import PIELAVESI, PLAIN, ROW, entries, fields, opening, table

LEFT = """
Tammikuu | 3  | Piika Anna Laukkanen | | 1 | 4/7 55  | Pielavesi
"        | 9  | Renki Juho Tikkanen  | 1 | | 9/1 61  | do
"        | 20 | Renki Matti Rönkä    | 1 | | 2/6 48  | Iisalmi
Helmikuu | 4  | Piika Maria Huttunen | | 1 | 7/12 59 | Pielavesi
"""
RIGHT = """
Naimaton | Palvelus | 19/12 82 | Kuopio    | 213
do       | do       | 2/1 83   | Maaninka  | 349
Nainut   | do       | 11/1 83  | Kiuruvesi | 451
Naimaton | do       | 28/1 83  | Karttula  | 1040
"""
PLACES = ["kuopio", "maaninka", "kiuruvesi", "karttula"]


def test_halves_are_joined_at_the_gutter():
    found = entries(table(LEFT, top=100), table(RIGHT, Side.RIGHT, top=112))
    assert fields(found, "place_id") == PLACES
    assert fields(found, "birth_place_id")[1:3] == ["pielavesi", "iisalmen-msrk"]
    assert set(fields(found, "year", "direction", "side")) == {(1883, "in", "left")}
    assert len(found[0].boxes) == 2


def test_a_half_that_lost_a_row_is_matched_by_height():
    short = RIGHT.strip().split("\n", 1)[1]
    found = entries(table(LEFT, top=100), table(short, Side.RIGHT, top=105 + ROW))
    assert fields(found, "place_id") == [None, *PLACES[1:]]


def test_halves_are_joined_across_two_images():
    result = interpret([opening(LEFT, number=4), opening(table(RIGHT, Side.RIGHT), number=5)], PIELAVESI)
    assert fields(result.entries, "place_id") == PLACES
    assert result.remarks == {1: CONTINUED}


def test_a_page_with_its_own_names_is_its_own_list():
    assert fields(entries(PLAIN, table(PLAIN, Side.RIGHT)), "side") == ["left"] * 5 + ["right"] * 5


def with_wide_names(text, side, edges):
    """A scanned table whose columns lie between these edges."""
    ruled, left = table(text, side, top=0, scanned=True), 2000 * (side == Side.RIGHT)

    def outline(cell):
        (x, y), (x2, y2) = ((left + edges[cell.column + end], (cell.row + end) * ROW) for end in (0, 1))
        return (x, y), (x, y2), (x2, y2), (x2, y)

    return replace(ruled, cells=tuple(replace(cell, outline=outline(cell)) for cell in ruled.cells))


def test_a_badly_read_page_that_is_ruled_like_its_neighbour_is_a_list_whatever_the_gutter_adds():
    right = """
        | 6 | 4/3  | Loinen Ville Tarkiainen | Kuopio   | 1 | 1 |
        |   |      | vuimoineen              |          |   |   |
        | 7 | 9/3  | Ratanatajahlias         | Maaninka | 1 |   |
        |   |      | någ                     |          |   |   |
        | 8 | 12/3 | Piika Eeva Partanen     | Karttula |   | 1 |
        |   |      | neen                    |          |   |   |
    """
    found = entries(
        with_wide_names(PLAIN, Side.LEFT, (0, 80, 160, 760, 920, 960, 1000)),
        with_wide_names(right, Side.RIGHT, (0, 20, 90, 170, 760, 910, 945, 980, 1000)),
    )
    assert fields(found, "number", "side")[4:] == [(5, "left"), (6, "right"), (7, "right"), (8, "right")]
