"""Life courses without a database, on synthetic parishes that the weights were not fitted on."""

from itertools import combinations

import numpy as np
import pytest

from benchmarks.life_courses import check_by_births, transcribed_books
from extraction.training.linkage.books import Plan, make_books
from extraction.training.linkage.scores import link, score_moves
from records.linking.appearances import Named, appearances_of
from records.linking.timeline import moves_of

JUHO = Named(0, 0, 0, 0, "head", "Juho Eemil", "Antinpoika", "Tuompo", "male")
BORN = {"birth_year": 1855, "birth_month": 4, "birth_day": 2}


@pytest.fixture(scope="module")
def region():
    plan = Plan("saarijarvi", 4, range(1880, 1892), 12, error_rates=(0.19,), births=("date", "year"))
    return make_books(plan._replace(entries_lost=0.04), seed=11)


def courses(*entries):
    """Links entries that each have a book of their own. Gives each course as its entries' numbers."""
    books = []
    for pk, (parish, direction, place, year, month, *more) in enumerate(entries, 1):
        move = {"parish_id": parish, "direction": direction, "place_id": place, "year": year, "month": month}
        books.append(
            [JUHO._replace(id=pk, record=pk, household=pk, **move | {"latest_year": year} | dict(*more))]
        )
    found = link(np.concatenate([appearances_of(book, {}) for book in books]))
    return sorted([one.id for move in moves_of(course) for one in move.entries] for course in found.courses)


def test_a_departure_its_arrival_the_next_move_and_a_return_are_one_course_in_order():
    assert courses(
        ("a", "in", "c", 1886, None),
        ("b", "out", "c", 1883, 11),
        ("b", "in", "a", 1881, 1, {"given_names": "Johan Emil", "patronymic": "", "surname": "Tuornpo"}),
        ("a", "out", "b", 1880, 12),
        ("c", "in", "b", 1883, 10),
    ) == [[4, 3, 2, 5, 1]]


def test_moves_of_one_year_without_months_follow_one_another_by_their_places():
    assert courses(("a", "out", "c", 1880, None, BORN), ("a", "in", "b", 1880, None, BORN)) == [[2, 1]]


def test_an_entry_with_no_birth_does_not_join_two_dates_of_birth():
    other = BORN | {"birth_day": 3}
    found = courses(
        ("a", "out", "b", 1880, 5, BORN), ("b", "in", "a", 1880, 5), ("b", "out", "c", 1882, 5, other)
    )
    assert found == [[1, 2], [3]]


@pytest.mark.parametrize(
    "elsewhere", [("c", "in", "d", 1880, 6), ("c", "out", "d", 1880, 5), ("c", "in", "a", 1880, 5)]
)
def test_nobody_is_in_two_places_at_once(elsewhere):
    found = courses(("a", "out", "b", 1880, 5, BORN), ("b", "in", "a", 1880, 5, BORN), (*elsewhere, BORN))
    assert found == [[1, 2], [3]]


def test_a_date_of_birth_and_a_name_reach_across_parishes_whose_books_are_missing():
    assert courses(("a", "out", "b", 1880, 5, BORN), ("d", "in", "c", 1890, 5, BORN)) == [[1, 2]]
    assert courses(("a", "out", "b", 1880, 5), ("d", "in", "c", 1890, 5)) == [[1], [2]]


def test_a_closed_entry_is_no_bridge():
    first = ("a", "out", "b", 1880, 5, BORN | {"surname": "", "patronymic": "", "given_names": "Eemil"})
    last = ("c", "in", "b", 1885, 5)
    between = ("b", "out", "c", 1885, 5, BORN | {"given_names": "Eemil Juho"})
    assert courses(first, between, last) == [[1, 2, 3]]
    between[-1]["latest_year"] = 1990
    assert not any({1, 3} <= set(course) for course in courses(first, between, last))


@pytest.mark.parametrize("last_public", [1881, 1884, 1887, 1890])
def test_the_publics_courses_ids_and_probabilities_are_those_without_the_closed_records(region, last_public):
    public = [[one for one in book if one.latest_year <= last_public] for book in region.books]
    without, whole = link(region._replace(books=list(filter(None, public))).rows()), link(region.rows())
    ids = {one.id for book in public for one in book}
    shown = {one.id: course[0].id for course in whole.courses for one in course if one.id in ids}
    assert shown == {one.id: course[0].id for course in without.courses for one in course}
    assert {pair: p for pair, p in whole.probabilities.items() if ids >= set(pair)} == without.probabilities
    assert without.probabilities


def test_misread_departures_find_their_arrivals_and_no_course_has_two_births(region):
    found = link(region.rows())
    score = score_moves(found, region)
    assert score.true > 500 and score.precision >= 0.98 and score.recall >= 0.85
    for course in found.courses:
        assert len({one.birth_year for one in course} - {0}) <= 1
        assert all(a.household != b.household for a, b in combinations(course, 2))


def test_pielavesis_people_are_followed_with_their_dates_of_birth_hidden(shared_data):
    books = transcribed_books(shared_data / "annotations" / "pielavesi.tar.xz")
    exact, slips = check_by_births(books, hide=True)
    assert exact.recall > 0.6 and (exact.right + slips) / exact.found > 0.92
