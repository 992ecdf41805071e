from dataclasses import replace

import pytest

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.columns.roles import assign_roles
from records.domain.cells import Heading, Side
from records.domain.roles import Role
from tests.support.tables import PLAIN, ROW, book, entries, fields, framed, opening, table, title


def page(*dates, numbers=None):
    names = ("Piika Anna Marin | | 1", "Renki Juho Rönkä | 1 |")
    return "\n".join(
        f"{numbers[at] if numbers else ''} | {date} | {names[at % 2]} | Kuopio"
        for at, date in enumerate(dates)
    )


def years(openings, facts):
    return fields(interpret(openings, facts).entries, "year")


def test_months_and_the_books_range_date_a_book_without_headings():
    pages = (
        page("3/1", "2/5", "9/9", "1/11"),
        page("8/12", "4/1", "5/2", "6/6"),
        page("1/10", "7/12", "2/1", "9/2"),
    )
    assert years(book(*pages), BookFacts("pielavesi", 1875, 1877)) == [1875] * 5 + [1876] * 5 + [1877] * 2


def test_restarting_numbers_do_so_too():
    pages = page(*[""] * 5, numbers=[7, 8, 9, 10, 11]), page(*[""] * 5, numbers=[12, 13, 1, 2, 3])
    assert years(book(*pages), BookFacts("pielavesi", 1875, 1876)) == [1875] * 7 + [1876] * 3


def test_one_misread_month_is_no_new_year():
    found = entries(page("3/10", "2/11", "9/11", "12/1", "20/11", "1/12", "8/12"), titles=["1883"])
    assert set(fields(found, "year")) == {1883}
    assert found[3].doubtful["month"] == "out_of_sequence"


@pytest.mark.parametrize("as_row", [True, False])
def test_a_year_between_the_rows_dates_both_sides_of_it(as_row):
    rows = page("8/11", "9/12", "3/1", "4/2", numbers=[33, 34, 1, 2]).splitlines()
    rows.insert(2, f" | | {'1894.' * as_row} | | |")
    titles = [] if as_row else [title("1894.", top=2 * ROW + 5)]
    found = entries(
        table("\n".join(rows).replace(" | | 1894", "| | 1894"), top=0), titles=titles, facts=BookFacts()
    )
    assert [(e.year, e.inferred["year"]) for e in found] == [(1893, "sequence")] * 2 + [(1894, "heading")] * 2


@pytest.mark.parametrize(
    ("written", "facts", "year"),
    [
        ("vuonna 1812", BookFacts(), 1912),  # 19 written over a printed 18
        ("år 1832", BookFacts(None, 1800, 1880), 1832),
        ("år 18912", BookFacts(None, 1900, 1930), 1912),
        ("1966", BookFacts(None, 1900, 1910), 1906),
        ("Sivu 91", BookFacts(None, 1880, 1900), None),
        ("1881-1887", BookFacts(None, 1881, 1887), None),
    ],
)
def test_titles(written, facts, year):
    assert entries(PLAIN, titles=[written], facts=facts)[0].year == year


@pytest.mark.parametrize("written", [range(1917, 1933), range(1898, 1906), [1928], [1961, 1962]])
def test_clear_titles_outrank_the_stated_range(written):
    pages = [
        opening(PLAIN, titles=[f"vuonna {year}"], number=number) for number, year in enumerate(written, 20)
    ]
    assert years(pages, BookFacts(None, 1903, 1920))[::5] == list(written)


def test_a_clear_title_on_the_first_image_is_believed():
    found = interpret([opening(PLAIN, titles=["1882"], number=1)], BookFacts(None, 1881, 1887)).entries
    assert (found[0].year, found[0].doubtful.get("year")) == (1882, None)


def test_certificates_of_december_date_a_page_of_january():
    found = entries("""
        Tammikuu | 3  | Piika Anna Marin  | | 1 | 19/12 84 | Kuopio
        "        | 9  | Renki Juho Rönkä  | 1 | | 2/11 84  | Keitele
        "        | 20 | Renki Matti Ahola | 1 | | 28/12 84 | Kuopio
    """)
    assert set(fields(found, "year", "month")) == {(1885, 1)}


@pytest.mark.parametrize(("chance", "year"), [(1.0, 1917), (0.6, 1893)])
def test_certificates_outweigh_a_title_only_if_their_column_is_sure(chance, year, monkeypatch):
    def with_chance(*arguments):
        sheets, refitted = assign_roles(*arguments)
        (sheet,), chances = sheets, (1.0,) * 5 + (chance, 1.0)
        roles = (*sheet.roles[:5], Role.CERTIFICATE_DATE, Role.PLACE)
        return [replace(sheet, roles=roles, chances=chances)], refitted

    monkeypatch.setattr("extraction.pipeline.interpretation.book.assign_roles", with_chance)
    rows = [
        f"Loka | {3 * day} | Piika Anna Marin | | 1 | {day * 7 % 25}/9 17 | Kuopio" for day in range(1, 9)
    ]
    assert set(fields(entries("\n".join(rows), titles=["1893"], facts=BookFacts()), "year")) == {year}


def test_many_written_dates_outweigh_a_wrong_range():
    found = entries(page(*(f"{day}/3 1921" for day in range(1, 9))), facts=BookFacts(None, 1909, 1913))
    assert (found[0].year, found[0].doubtful["year"]) == (1921, "out_of_sequence")


def test_titles_hold_where_numbers_run_on_through_the_years():
    pages = [
        opening(
            page("3/3", "9/3", "12/3", numbers=range(first, first + 3)), titles=[str(year)], number=number
        )
        for number, (first, year) in enumerate([(1, 1925), (4, 1926)], 20)
    ]
    assert years(pages, BookFacts("pielavesi", 1925, 1960)) == [1925] * 3 + [1926] * 3


def test_misread_months_under_a_title_start_no_new_year():
    dates = ["3/11", "9/11", "12/11", "14/1", "15/1", "20/1", "28/1"]
    assert set(fields(entries(table(page(*dates), scanned=True), titles=["1883"]), "year")) == {1883}


def test_a_page_in_finnish_is_from_the_later_of_two_readings():
    heading = Heading(Side.LEFT, framed("1846", {2: ("9", 0.15)}))
    swedish = PLAIN.replace("Piika", "Pigan").replace("Renki", "Drängen")
    assert [entries(rows, titles=[heading], facts=BookFacts())[0].year for rows in (PLAIN, swedish)] == [
        1896,
        1846,
    ]


def test_a_clear_early_year_is_believed():
    swedish = PLAIN.replace("Piika", "Pigan").replace("Renki", "Drängen")
    assert entries(swedish, titles=["år 1812"], facts=BookFacts())[0].year == 1812


def test_a_clear_early_year_in_finnish_is_not_moved_a_decade_on():
    found = entries(PLAIN, titles=["vuonna 1844"], facts=BookFacts(None, 1836, 1856))
    assert set(fields(found, "year")) == {1844}


def test_numbers_that_restart_just_under_a_year_are_that_same_new_year():
    rows = page(*[""] * 7, numbers=[42, 43, 44, "", 2, 3, 4]).splitlines()
    rows.insert(3, " | | | | |")
    titles = ["1885", title("1886.", top=3 * ROW + 5)]
    found = entries(table("\n".join(rows), top=0), titles=titles, facts=BookFacts(None, 1880, 1890))
    assert fields(found, "year") == [1885] * 3 + [1886] * 4


def test_a_printed_century_with_no_year_after_it_is_no_witness():
    filled = framed("vuonna 1906", {9: ("1", 0.1), 10: ("0", 0.3)})
    blank = framed("för år 18", {8: ("0", 0.1)})
    titles = [Heading(Side.LEFT, line) for line in (filled, blank)]
    assert entries(PLAIN, titles=titles, facts=BookFacts(None, 1903, 1932))[0].year == 1906


def test_the_language_does_not_turn_an_early_year_into_its_runner_up():
    heading = Heading(Side.LEFT, framed("vuonna 1825", {9: ("3", 0.1)}))
    assert entries(PLAIN, titles=[heading], facts=BookFacts(None, 1817, 1837))[0].year == 1825


@pytest.mark.parametrize("other", ["Transport 716 1020 Mankön Kvinkön Pag. i kyrkoboken", "vuonna 181."])
def test_figures_that_are_no_year_do_not_dispute_a_faint_one(other):
    pages = table(PLAIN), table(PLAIN, Side.RIGHT)
    titles = [title(other), title("vuonna 18906", Side.RIGHT)]
    assert set(fields(entries(*pages, titles=titles, facts=BookFacts()), "year")) == {1906}
