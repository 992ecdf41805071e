from dataclasses import replace

import pytest

from extraction.pipeline.interpretation.book import interpret
from tests.support.tables import PIELAVESI, PLAIN, book, fields

ROLES = ("number", "date", "name", "birth_place", "males", "females")
BORN = ["kuopio", "maaninka", "maaninka", "kiuruvesi", "karttula"]


def interpreted(*pages, roles=ROLES):
    return interpret(book(*pages), replace(PIELAVESI, column_roles={"left": roles}))


def reruled(change):
    return "\n".join("|".join(change(row.split("|"))) for row in PLAIN.strip().splitlines())


@pytest.mark.parametrize("fitting", [[], [PLAIN]])
@pytest.mark.parametrize(
    "change",
    [
        lambda cells: ["", *cells],
        lambda cells: [*cells[:3], "", *cells[3:], "Sai todistuksen"],
        lambda cells: cells[1:],
        lambda cells: [f"{cells[0].strip()} {cells[1].strip()}", *cells[2:]],
    ],
)
def test_the_roles_are_fitted_to_a_page_with_other_columns_and_that_is_told(change, fitting):
    found = interpreted(*fitting, reruled(change))
    assert fields(found.entries[-5:], "birth_place_id") == BORN
    assert fields(found.entries[-5:], "place_id", "day", "males")[2] == (None, 2, 2)
    assert found.refitted == (len(fitting),)


def test_a_column_that_holds_two_things_is_still_parted():
    page = reruled(lambda cells: [cells[1], f"{cells[0].strip()}. {cells[2].strip()}", *cells[3:]])
    found = interpreted(page, roles=ROLES[1:])
    assert fields(found.entries, "number", "name_text", "birth_place_id")[1] == (
        2,
        "Renki Juho Tikkanen",
        "maaninka",
    )
    assert not found.refitted


def test_roles_that_name_no_names_hold_for_the_other_columns():
    found = interpreted(PLAIN, roles=tuple(role.replace("name", "other") for role in ROLES))
    assert (fields(found.entries, "birth_place_id"), found.refitted) == (BORN, (0,))
