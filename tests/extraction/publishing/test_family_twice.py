import pytest

from tests.support.operating import NAME_COLUMN, PLACE_COLUMN, add, rows, write_opening

pytestmark = pytest.mark.django_db
FAMILY = [
    "Torppari Aapeli Kolehmainen",
    "Vaimo Loviisa Miettinen",
    "Tytär Hilda Maria",
    "Poika Vilhelm",
    "Poika Eemil Johannes",
    "Tytär Saara Matilda",
]


def counted(client):
    return len(client.get("/api/v1/records/?limit=100").json()["results"])


def test_both_pages_of_a_family_that_moved_twice_are_public(tmp_path, client):
    for number, year, first in ((1, 1882, 0), (2, 1884, 4)):
        table = rows(number, 10)
        for row, name in zip(table[first:], FAMILY, strict=False):
            row[2], row[NAME_COLUMN], row[PLACE_COLUMN] = str(3 * first + 1), name, "Maaningalle"
        add(write_opening(tmp_path, number, table, year=year))
    assert counted(client) == 20


def test_a_real_family_that_left_and_returned(shared_data, client):
    add(shared_data.parent / "cases" / "family-twice")
    assert counted(client) == 20
