import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.embargo import bounds as embargo
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.entry import Entry
from records.domain.directions import Direction
from records.domain.reasons import Reason

openings = itertools.count(1)


def latest_years(entries, last_year):
    return [bound.year for bound in embargo.latest_years(entries, BookFacts(last_year=last_year))]


def written(year, opening=None, **fields):
    """Unless told otherwise, alone on its opening."""
    return Entry(opening or next(openings), "", None, 0, 0, year=year, **fields)


def inferred(year):
    return written(year, inferred={"year": Reason.SEQUENCE})


def test_a_year_written_on_the_page_opens_a_record_in_a_young_book():
    assert latest_years([written(1906), written(1907, inferred={"year": Reason.HEADING})], 1932) == [
        1906,
        1907,
    ]


def test_an_inferred_or_unknown_year_is_as_late_as_the_next_written_one():
    entries = [written(1920), inferred(1920), written(None), written(1928)]
    assert latest_years(entries, 1932) == [1920, 1928, 1928, 1928]


def test_after_the_last_written_year_the_book_decides():
    assert latest_years([written(1920), inferred(1921), written(None)], 1932) == [1920, 1932, 1932]


def test_a_decade_misread_too_early_is_not_believed():
    entries = [written(1925), written(1907), written(1908), written(1929)]
    assert latest_years(entries, 1932) == [1925, 1929, 1929, 1929]
    assert latest_years(entries[:3], 1932) == [1925, 1932, 1932]


def test_a_doubted_year_is_not_believed():
    assert latest_years([written(1906, doubtful={"year": Reason.WEAK_EVIDENCE})], 1932) == [1932]


def test_nobody_moves_before_being_born():
    assert latest_years([written(1908, birth_year=1927)], 1932) == [1932]


def test_departures_may_begin_again_after_the_arrivals():
    entries = [written(1930, direction=Direction.IN), written(1905, direction=Direction.OUT)]
    assert latest_years(entries, 1932) == [1930, 1905]


def test_a_page_with_no_year_of_its_own_is_not_much_later_than_the_one_that_it_faces():
    entries = [written(1906, 1, direction=Direction.IN), written(None, 1, direction=Direction.OUT)]
    assert latest_years(entries, 1932) == latest_years(entries, None) == [1906, 1916]


def test_with_no_range_an_unknown_year_stays_closed_and_an_inferred_one_gets_a_margin():
    assert latest_years([written(1910), inferred(1911), written(None)], None) == [1910, 1931, None]


def test_a_written_year_outranks_a_range_that_ends_too_soon():
    assert latest_years([written(1940), written(None)], 1900) == [1940, 1940]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1900, 1950), st.sampled_from(["written", "early", "lost"])), max_size=12)
)
def test_no_entry_is_taken_for_older_than_it_is_while_written_years_are_right(drawn):
    drawn.sort()
    read = {"written": written, "early": lambda year: inferred(year - 20), "lost": lambda year: written(None)}
    latest = latest_years([read[how](year) for year, how in drawn], 1950)
    assert all(bound >= year for bound, (year, _) in zip(latest, drawn, strict=True))
