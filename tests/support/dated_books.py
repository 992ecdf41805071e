"""Synthetic books whose true years are known, with wrong ranges, two-digit years and misread titles.

`python -m tests.support.dated_books` prints what the embargo makes of 400.
"""

from collections import Counter
from dataclasses import dataclass
from random import Random

from extraction.pipeline.embargo.bounds import bounds_of
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from records.domain.cells import OpeningCells
from tests.support.operating import GIVEN, PLACES, STEMS
from tests.support.tables import opening

LAST_PUBLIC = 1926
ROWS = 8
MISREAD_TITLES, MISREAD_BIRTHS = 0.08, 0.01
STYLES = ("titles", "titles", "titles", "full dates", "two digits", "first title")
RANGES = ("right", "right", "short", "long", "none")


@dataclass
class DatedBook:
    facts: BookFacts
    openings: list[OpeningCells]
    years: list[int]  # the true one of each opening
    shows_young: list[bool]  # whether something that is rightly read on it is after LAST_PUBLIC
    shows_old: list[
        bool
    ]  # whether its year was written on it, and a stated range or the year gives the century


def misread(year, rng):
    digits = list(str(year))
    at = rng.randrange(1, 4)
    digits[at] = rng.choice([digit for digit in "0123456789" if digit != digits[at]])
    return "".join(digits)


def dated_book(seed):
    """An opening a year. Half the books begin in 1915 to 1945."""
    rng = Random(seed)
    first = rng.randint(1915, 1945) if seed % 2 else rng.randint(1850, 1914)
    years = list(range(first, first + rng.randint(3, 10)))
    style, stated, with_births = rng.choice(STYLES), rng.choice(RANGES), rng.random() < 0.6
    end = years[-1] - rng.randint(1, 20)
    first_year, last_year = {
        "right": (first, years[-1]),
        "short": (min(first, end - 5), end),
        "long": (first - 5, years[-1] + 5),
        "none": (None, None),
    }[stated]
    openings, shows_young, shows_old = [], [], []
    for number, year in enumerate(years, 1):
        titled = style == "titles" or (style == "first title" and number == 1)
        title = misread(year, rng) if titled and rng.random() < MISREAD_TITLES else str(year)
        shown = [year] * ((titled and title == str(year)) or style in ("full dates", "two digits"))
        suffix = {"full dates": f" {year}", "two digits": f" {year % 100:02}"}.get(style, "")
        rows = []
        for row in range(ROWS):
            date = f"{rng.randint(1, 28)}/{1 + row * 11 // (ROWS - 1)}{suffix}"
            cells = [
                row + 1,
                date,
                f"Renki {rng.choice(GIVEN)} {rng.choice(STEMS)}nen",
                1,
                rng.choice(PLACES),
            ]
            if with_births:
                born = year - rng.randint(0, 45)
                read = misread(born, rng) if rng.random() < MISREAD_BIRTHS else str(born)
                shown += [born] * (read == str(born))
                cells.insert(4, f"{rng.randint(1, 28)}/{rng.randint(1, 12)} {read}")
            rows.append(" | ".join(map(str, cells)))
        heading = "Seurakunnasta muuttaneet" + f" vuonna {title}" * titled
        openings.append(opening("\n".join(rows), titles=[heading], number=number))
        shows_young.append(max(shown, default=0) > LAST_PUBLIC)
        written = titled or style == "full dates" or (style == "two digits" and stated != "none")
        shows_old.append(written and year <= LAST_PUBLIC)
    return DatedBook(BookFacts("pielavesi", first_year, last_year), openings, years, shows_young, shows_old)


def tally(seeds):
    """Entries by their true age and by what their pages show, and how many of each came out wrong."""
    found = Counter()
    for book in map(dated_book, seeds):
        entries = interpret(book.openings, book.facts).entries
        for entry, bound in zip(entries, bounds_of(book.openings, entries, book.facts).entries, strict=True):
            at, public = entry.opening, bound.year is not None and bound.year <= LAST_PUBLIC
            if book.years[at] > LAST_PUBLIC:
                groups, wrong = ["young", *["shown young"] * book.shows_young[at]], "public" * public
            else:
                groups, wrong = ["old", *["shown old"] * book.shows_old[at]], "closed" * (not public)
            found.update(groups)
            found.update(f"{group}, {wrong}" for group in groups if wrong)
    return found


if __name__ == "__main__":
    print(*sorted(tally(range(1000, 1400)).items()), sep="\n")
