"""Who moves with whom, and who moves again."""

import pytest

from records.filters.selection import Selection
from records.models import Person
from tests.factories import make_book, make_records


def values(chart):
    return {one["name"]: [mark["value"] for mark in one["marks"]] for one in chart["series"]}


def test_households_are_told_apart_by_year_distance_and_age(whole_book, study):
    wife, child = {"relation": "wife"}, {"relation": "child"}
    near, far = {"year": 1880, "place_id": "keitele"}, {"year": 1882, "place_id": "helsinki"}
    rows = [
        near | {"males": 1, "birth_year": 1860},
        near | {"males": 1, "females": 1, "others": [wife]},
        far | {"males": 2, "females": 1, "birth_year": 1842, "others": [wife, child]},
        far | {"males": 3, "females": 2, "others": [wife]},  # the other three are only counted
        far | {"males": 1, "id": 900_001, "household": 900_001},
        far | {"females": 1, "household": 900_001, "others": [child]},
    ]
    whole_book("pielavesi", 1880, 1882, rows)
    for address, zero in (("/parishes/pielavesi/", 0), ("/study/", None)):  # the country is not read in full
        charts = study(address)["charts"]
        assert values(charts["company-years"]) == {
            "Alone": [1, None, zero],
            "As a couple": [2, None, zero],
            "With children": [zero, None, 5],
            "Others, or not told": [zero, None, 5],
        }
        assert values(charts["company-distance"])["With children"] == [zero, None, None, 5]
        assert values(charts["company-age"])["With children"] == [None, zero, None, 1, None]


@pytest.fixture
def life(db):
    """Makes one person's entries, each from its parish, direction, place and year."""

    def make(*entries, **fields):
        fields |= {"birth_year": 1855, "birth_month": 4, "birth_day": 2}
        return [
            make_records([{"direction": way, "place_id": place, "year": year} | fields], make_book(parish))[0]
            for parish, way, place, year in entries
        ]

    return make


def histories(records):
    found = {
        r: kind for kind in ("first", "repeat", "return") for r in Selection({"history": kind}).records()
    }
    return [found.get(record) for record in records]


def test_a_move_is_a_first_an_onward_one_or_a_return_in_both_of_its_books(life, study, client):
    entries = life(
        ("pielavesi", "out", "keitele", 1880),
        ("keitele", "in", "pielavesi", 1881),  # the same move, entered late
        ("keitele", "out", "nilsia", 1883),
        ("nilsia", "out", "pielavesi", 1885),
        ("pielavesi", "in", "nilsia", 1885),
    )
    assert histories(entries) == ["first", "first", "repeat", "return", "return"]
    assert "returns" not in study("/parishes/pielavesi/")["charts"]
    for address, share in (("/parishes/pielavesi/", "50%"), ("/study/kuopio/", "25%")):
        chart = study(f"{address}?lives=true")["charts"]["returns"]
        (mark,) = [mark for mark in chart["series"][0]["marks"] if mark["value"]]
        assert (mark["value"], f"At least {share}" in chart["summary"]) == (1, True)
        assert "1 record" in client.get(mark["url"]).text


def test_a_closed_record_is_no_earlier_move(life):
    life(("pielavesi", "out", "keitele", 1880), latest_year=1980)
    back = life(("pielavesi", "in", "keitele", 1885))
    assert len(set(Person.objects.values_list("life_course"))) == 1
    assert histories(back) == ["first"]


def test_finding_no_return_is_no_zero_even_in_a_year_read_in_full(whole_book, life, study, client):
    whole_book("pielavesi", 1880, 1882, [{"year": year, "name_text": ""} for year in (1880, 1881, 1882)])
    assert "At least 0%" not in client.get("/parishes/pielavesi/?lives=true").text
    life(("pielavesi", "in", "keitele", 1880), ("pielavesi", "out", "keitele", 1882))
    chart = study("/parishes/pielavesi/?lives=true")["charts"]["returns"]
    back, onward = (
        {year: n for year, n in zip(chart["categories"], own, strict=True) if n is not None}
        for own in values(chart).values()
    )
    assert (back, onward) == ({"1882": 1}, {})
    assert "No other repeated move has been found" in chart["summary"]
