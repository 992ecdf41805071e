import pytest

from records.domain.cells import Side
from tests.support.tables import PLAIN, entries, fields, table

NAMES_AND_PLACES = [line.split("|", 2)[2] for line in PLAIN.strip().splitlines()] * 2
DAYS = '3 " " 4 " 5 " " 9 "'


def page(month, days=DAYS, side=Side.LEFT):
    rows = zip([month, *'"' * 9], days.split(), NAMES_AND_PLACES, strict=True)
    text = "\n".join(f"{number} | {' | '.join(row)}" for number, row in enumerate(rows, 1))
    return table(text, side, scanned=True)


@pytest.mark.parametrize(("facing", "months"), [("Kesäk.", {11}), ("Augusti", {3, None})])
def test_a_doubtful_month_is_in_the_language_of_the_books_others(facing, months):
    found = entries(page(facing), page("Marh.", side=Side.RIGHT))
    assert set(fields(found[10:], "month")) <= months


def test_an_illegible_day_is_known_where_its_neighbours_leave_only_one():
    found = entries(page("Marrask.", DAYS.replace("4", "kkk")))
    assert fields(found, "day") == [3, 3, 3, 4, 4, 5, 5, 5, 9, 9]
    assert found[3].inferred["day"] == "sequence"
    assert fields(entries(page("Marrask.", DAYS.replace("5", "kkk"))), "day")[5:8] == [None] * 3
