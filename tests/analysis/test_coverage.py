from random import Random

import pytest

from analysis.coverage.merged import merged_years
from records.domain.reasons import CONTINUED, NO_TABLE
from tests.factories import make_book, make_opening, make_records


@pytest.fixture
def years(study):
    def get(chart="years-out"):
        found = study("/parishes/pielavesi/")["charts"][chart]
        marks = found["series"][0]["marks"]
        return {int(y): (m["value"], m["state"]) for y, m in zip(found["categories"], marks, strict=True)}

    return get


def test_years_without_a_book_and_unread_years_are_gaps(whole_book, years):
    whole_book("pielavesi", 1880, 1881, [{"year": 1880}, {"year": 1881}])
    make_book(first_year=1883, last_year=1883)
    assert years() == {1880: (1, "read"), 1881: (1, "read"), 1882: (None, "no_book"), 1883: (None, "unread")}


def test_a_book_of_departures_says_nothing_of_arrivals_or_the_balance(whole_book, years):
    whole_book("pielavesi", 1880, 1881, [{"year": 1880}, {"year": 1881}])
    assert set(years("years-in").values()) == set(years("years-net").values()) == {(None, "no_book")}


def test_a_missing_image_casts_doubt_on_the_years_around_it(db, years, study):
    book = make_book(first_year=1880, last_year=1884)
    for number, on_it in {1: [1880, 1880, 1881], 3: [1883, 1884]}.items():
        make_records([{"year": year} for year in on_it], opening=make_opening(book, number=number))
    assert [state for _, state in years().values()] == ["read", "partial", "unread", "partial", "read"]
    assert study("/parishes/pielavesi/")["charts"]["years-out"]["series"][0]["mean"] == 1.5


def test_a_page_whose_year_was_not_found_leaves_its_neighbours_in_doubt(db, years):
    book = make_book(first_year=1880, last_year=1882)
    for on_it in ([1880, 1881], [None], [1881, 1882]):
        make_records([{"year": year} for year in on_it], book)
    assert [state for _, state in years().values()] == ["read", "partial", "read"]


@pytest.mark.parametrize(("remark", "state"), [(NO_TABLE, "partial"), (CONTINUED, "read")])
def test_an_image_without_entries_in_the_middle_of_a_year(db, years, remark, state):
    book = make_book(first_year=1880, last_year=1880)
    make_records([{"year": 1880}], book)
    book.published_run = book.runs.create()
    book.published_run.documents.add(make_opening(book, remark=remark).documents.create(content=b""))
    book.save()
    make_records([{"year": 1880}], book)
    assert years() == {1880: (2, state)}


def test_a_stray_arrival_in_a_book_of_departures_covers_no_year(whole_book, years):
    whole_book("pielavesi", 1880, 1881, [{"year": 1880, "direction": "in"}] + [{"year": 1881}] * 60)
    assert years("years-in") == {1880: (1, "partial"), 1881: (None, "no_book")}


def test_the_catalogue_tells_of_images_missing_from_the_end(whole_book, years):
    whole_book("pielavesi", 1880, 1881, [{"year": 1880}, {"year": 1881}], image_count=9)
    assert years() == {1880: (1, "read"), 1881: (1, "partial")}


@pytest.mark.parametrize(("usual", "expected"), [(2, (0, "read")), (50, (None, "empty"))])
def test_a_year_without_entries_is_a_zero_only_in_a_small_parish(whole_book, years, usual, expected):
    whole_book("pielavesi", 1880, 1883, [{"year": year, "males": usual} for year in (1880, 1882, 1883)])
    assert years()[1881] == expected


def test_one_scan_of_a_long_book_is_not_a_whole_year(db, years):
    make_records([{"year": 1881}], make_book(first_year=1880, last_year=1882))
    assert years() == {1880: (None, "unread"), 1881: (1, "partial"), 1882: (None, "unread")}


def test_a_second_filming_does_not_spoil_the_first(whole_book, years):
    whole_book("pielavesi", 1880, 1881, [{"year": 1880}, {"year": 1881}])
    make_records([{"year": 1880, "duplicate": True}], make_book(first_year=1880, last_year=1881))
    assert years() == {1880: (1, "read"), 1881: (1, "read")}


def test_two_years_merged_into_the_next_two_are_flagged(whole_book, years, study):
    persons = dict.fromkeys(range(1910, 1921), 100) | {1914: 0, 1915: 0, 1916: 210, 1917: 190}
    whole_book("pielavesi", 1910, 1920, [{"year": year, "males": n} for year, n in persons.items() if n])
    flagged = {year: found for year, found in years().items() if found[1] != "read"}
    assert flagged == {
        1914: (None, "merged"),
        1915: (None, "merged"),
        1916: (210, "swollen"),
        1917: (190, "swollen"),
    }
    chart = study("/parishes/pielavesi/?year_max=1915")["charts"]["years-out"]
    assert "Looks merged into a neighbouring year: 1914–1915." in chart["coverage"]


def test_a_lean_year_or_a_busy_one_alone_is_not_flagged():
    usual = dict.fromkeys(range(1860, 1875), 100)
    assert merged_years(usual | {1868: 5}) == merged_years(usual | {1868: 300}) == {}


def test_ordinary_variation_is_never_flagged():
    rng = Random(2)
    for level in (3, 30, 300) * 20:
        assert not merged_years({year: round(level * rng.uniform(0.4, 1.7)) for year in range(1850, 1900)})


def two_lists(years, changed):
    """Arrivals on the left page and departures on the right, an opening a year. `changed` is a left page."""
    book = make_book(first_year=years[0], last_year=years[-1])
    for year in years:
        left = changed.get(year, [{"year": year, "direction": "in"}] * 4)
        make_records([*left, *[{"year": year, "side": "right"}] * 4], book)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ([{"year": 1881, "direction": ""}] * 4, (None, "unread")),
        ([{"year": 1881, "direction": ""}] * 2 + [{"year": 1881, "direction": "in"}] * 2, (2, "partial")),
        ([{"year": 1881, "direction": ""}] + [{"year": 1881, "direction": "in"}] * 9, (9, "read")),
        (
            [{"year": 1881, "direction": "", "unused_certificate": True}, {"year": 1881, "direction": "in"}],
            (1, "read"),
        ),
    ],
)
def test_a_page_without_a_direction_spoils_only_its_own_list_and_year(db, years, page, expected):
    two_lists([1880, 1881, 1882], {1881: page})
    assert years("years-in") == {1880: (4, "read"), 1881: expected, 1882: (4, "read")}
    assert set(years("years-out").values()) == {(4, "read")}


def test_a_page_that_gave_nothing_beside_one_that_did(db, years):
    book = make_book(first_year=1880, last_year=1881)
    for sides, year in (("left right", 1880), ("left", 1880), ("left right", 1880), ("left", 1881)):
        make_records([{"year": year, "side": side} for side in sides.split()], book)
    assert years() == {1880: (5, "partial"), 1881: (1, "read")}
