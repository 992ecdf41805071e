"""Bounds of whole books, from their cells."""

from collections import Counter
from dataclasses import replace

import pytest

from extraction.pipeline.embargo.bounds import bounds_of
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from records.domain.cells import Heading, Line, Side
from tests.support.dated_books import LAST_PUBLIC, tally
from tests.support.tables import framed, opening, table

EIGHTIES, TO_1920 = BookFacts("pielavesi", 1881, 1887), BookFacts("pielavesi", 1900, 1920)


def rows(births=(), year="", last="Kuopio"):
    births = [f"| 4/5 {born}" for born in births] or [""] * 4
    return "\n".join(
        f"{at + 1} | 3/{3 * at + 1} {year} | Renki Juho Rönkä | 1 {born} | {last}"
        for at, born in enumerate(births)
    )


def book(*titles, cells=None):
    return [
        opening((cells or {}).get(title, rows()), titles=[f"vuonna {title}"] if title else [], number=number)
        for number, title in enumerate(titles, 1)
    ]


def closed(openings, facts):
    """How many entries of each opening."""
    entries = interpret(openings, facts).entries
    bounds = bounds_of(openings, entries, facts).entries
    found = Counter(e.opening for e, b in zip(entries, bounds, strict=True) if (b.year or 9999) > LAST_PUBLIC)
    return [found[at] for at in range(len(openings))]


@pytest.mark.parametrize("facts", [EIGHTIES, BookFacts()])
@pytest.mark.parametrize(
    "titles", [(1981, 1882, 1883), (1881, 1982, 1883), (1881, 1882, 1983), (1881, 1832, 1883)]
)
def test_one_misread_title_closes_nothing_of_the_1880s(titles, facts):
    assert closed(book(*titles), facts) == [0, 0, 0]


def test_nor_does_the_books_only_title_where_its_years_are_stated():
    assert closed(book(1981, None, None), EIGHTIES) == [0, 0, 0]


def test_nor_does_one_misread_birth_or_date():
    assert closed(book(1883, cells={1883: rows([1850, 1958, 1861, 1840])}), EIGHTIES) == [0]
    assert closed(book(1883, cells={1883: rows(year=83).replace("3/4 83", "3/4 33")}), EIGHTIES) == [0]


def test_a_title_between_two_others_is_a_stray_unless_the_births_bear_it_out():
    assert closed(book(1904, 1935, 1906), TO_1920) == [0, 0, 0]
    assert closed(book(1904, 1935, 1906, cells={1935: rows([1910, 1915, 1901, 1912])}), TO_1920) == [0, 4, 0]


def test_a_typed_title_is_no_stray():
    pages = book(1904, 1935, 1906)
    pages[1] = replace(pages[1], headings=(Heading(Side.LEFT, Line("vuonna 1935", typed=True)),))
    assert closed(pages, TO_1920)[1] == 4


def test_a_late_title_at_the_end_closes_its_page_and_those_that_follow():
    assert closed(book(1904, 1905, 1935, None), TO_1920) == [0, 0, 4, 4]


def test_one_late_birth_on_a_well_dated_page_closes_its_own_entry():
    assert closed(book(1904, 1905, 1906, cells={1905: rows([1880, 1929, 1871, 1875])}), TO_1920) == [0, 1, 0]


def test_births_disprove_a_title_of_the_wrong_century():
    pages = book(1835, cells={1835: rows([1905, 1910, 1899, 1912])})
    assert closed(pages, BookFacts(None, 1830, 1840)) == [4]


def test_the_months_run_past_a_range_that_ends_too_soon():
    assert closed(book(1919, *[None] * 10), TO_1920)[8:] == [4, 4, 4]


def test_a_plausible_second_reading_of_a_title_counts():
    def read(chance):
        return [opening(rows(), titles=[Heading(Side.LEFT, framed("vuonna 1910", {9: ("3", chance)}))])]

    assert closed(read(0.2), BookFacts(None, 1903, 1932)) == [4]
    assert closed(read(0.001), BookFacts(None, 1903, 1932)) == [0]


def test_a_young_page_does_not_hide_the_births_of_the_one_that_it_faces():
    left, right = table(rows([1928, 1900, 1929, 1905], year=1910)), table(rows(year=1930), Side.RIGHT)
    assert closed([opening(left, right)], BookFacts(None, 1903, 1932)) == [8]


def test_a_page_of_the_communion_book_is_no_year():
    assert closed(
        book(1905, cells={1905: rows(last="Kuopio | 1935").replace("1935", "412", 2)}), TO_1920
    ) == [0]


def test_no_generated_entry_is_public_while_its_page_shows_it_to_be_young():
    found = tally(range(120))
    assert found["shown young"] > 1000
    assert found["shown young, public"] == 0
    assert found["shown old"] > 2000
    assert found["shown old, closed"] < 0.02 * found["shown old"]
