"""Three real books, transcribed in full by the TurkuNLP project."""

import pytest

from benchmarks.interpretation import pielavesi
from benchmarks.interpretation.books import read_books
from extraction.pipeline.embargo.bounds import bounds_of
from extraction.pipeline.interpretation.book import interpret


@pytest.fixture(scope="module")
def books(shared_data):
    catalogue = shared_data / "release" / "Moving_record_parishes_with_formats_v2.xlsx"
    return read_books(shared_data / "annotations" / "pielavesi.tar.xz", catalogue)


@pytest.fixture(scope="module")
def entries_by_book(books):
    return [interpret(openings, facts).entries for facts, openings in books]


@pytest.fixture(scope="module")
def entries(entries_by_book):
    return [entry for of_book in entries_by_book for entry in of_book]


def test_the_embargo_closes_nothing(books, entries_by_book):
    for (facts, openings), entries in zip(books, entries_by_book, strict=True):
        bounds = bounds_of(openings, entries, facts)
        assert max(*bounds.openings, *(bound.year for bound in bounds.entries)) < 1900
        assert bounds.past_range is None


def test_nearly_all_records_are_whole_and_no_year_vanishes(entries):
    assert sum(bool(e.year and e.direction and e.place_id) for e in entries) > 0.97 * len(entries)
    assert {(e.year, e.direction) for e in entries if e.direction} == {
        (year, direction) for year in range(1875, 1888) for direction in ("in", "out")
    }
    assert not [e.name_text for e in entries if pielavesi.TOTAL.search(e.name_text)]


def test_counted_persons_agree_with_the_clerk(entries):
    counted = pielavesi.counted_persons(entries)
    assert {key: counted[key] for key in pielavesi.CLERK} == pytest.approx(pielavesi.CLERK, rel=0.05)


def test_a_corrupted_copy_is_found_and_no_other_page_is(books):
    facts, openings = books[0]
    original = pielavesi.fingerprints([interpret(openings, facts)])
    copy = pielavesi.fingerprints(pielavesi.corrupted([(facts, openings)], seed=0))
    assert pielavesi.duplicates(original, copy).startswith(
        f"{len(openings)} of {len(openings)} copies found; 0 of"
    )
