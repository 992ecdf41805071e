"""How right the life courses are: on the real Pielavesi books, and on synthetic neighbouring parishes.

python -m benchmarks.life_courses PIELAVESI

Pielavesi's persons are linked with their dates of birth hidden, and those dates then say who is one person.
The weights are fitted on neither.
"""

import argparse
from collections.abc import Sequence
from itertools import count
from operator import attrgetter, ne
from pathlib import Path

import numpy as np

from benchmarks.interpretation.books import read_books
from extraction.pipeline.book import interpret_book
from extraction.pipeline.interpretation.entry import Entry
from extraction.training.linkage.books import Plan, make_books
from extraction.training.linkage.scores import Score, course_pairs, link, pairs_sharing, report
from records.domain import gazetteer
from records.linking.appearances import Named, appearances_of
from records.linking.names import given_words

NEIGHBOURS = Plan("kangasala", 5, range(1880, 1896), 20, entries_lost=0.04)
REGIONS = {
    f"{rate:.0%} of letters misread, {title}": NEIGHBOURS._replace(error_rates=(rate,), births=(births,))
    for rate in (0.08, 0.19)
    for births, title in (("date", "dates of birth"), ("year", "years of birth"), ("", "no births"))
}
BIRTH = ("birth_year", "birth_month", "birth_day")
OF_A_PERSON = ("relation", "given_names", "patronymic", "surname", "sex", *BIRTH)
OF_AN_ENTRY = (
    "name_text",
    "year",
    "month",
    "day",
    "place_id",
    "birth_place_id",
    "village",
    "marital_standard",
)
OF_AN_ENTRY += ("persons", "unused_certificate")


def transcribed_books(path: Path) -> list[list[Named]]:
    books, ids = [], count(1)
    for facts, openings in read_books(path):
        done = interpret_book(openings, [()] * len(openings), facts, gazetteer.load(), embargo=True)
        entries = done.interpretation.entries
        records = [next(ids) for _ in entries]
        books.append(
            [
                _named(entry, position)._replace(
                    id=next(ids),
                    record=record,
                    household=record if entry.household is None else records[entry.household],
                    latest_year=bound.year,
                    parish_id=facts.parish or done.interpretation.parish,
                )
                for record, entry, bound in zip(records, entries, done.bounds.entries, strict=True)
                for position in range(len(entry.people))
            ]
        )
    return books


def _named(entry: Entry, position: int) -> Named:
    return Named(
        *(0, 0, 0, position),
        direction=str(entry.direction or ""),
        place_doubtful="place_id" in entry.doubtful,
        **{name: getattr(entry.people[position], name) for name in OF_A_PERSON},
        **{name: getattr(entry, name) for name in OF_AN_ENTRY},
    )


def check_by_births(books: Sequence[Sequence[Named]], hide: bool) -> tuple[Score, int]:
    """Scores the pairs of which both have a full date. One date and a given name make a true pair.

    Also gives how many of the wrong pairs differ only in day, month or year, as by a clerk's slip.
    """
    towns = {place.id: place.rural_parish_of for place in gazetteer.load() if place.rural_parish_of}
    everybody = {one.id: one for book in books for one in book}
    births = {pk: born for pk, one in everybody.items() if all(born := attrgetter(*BIRTH)(one))}
    names = {pk: {word.code for word in given_words(everybody[pk].given_names)} - {0} for pk in births}
    true = {(a, b) for a, b in pairs_sharing(births) if names[a] & names[b]}
    given = ([one._replace(**dict.fromkeys(BIRTH)) if hide else one for one in book] for book in books)
    found = link(np.concatenate([appearances_of(book, towns) for book in given]))
    pairs = {(a, b) for a, b in course_pairs(found) if a in births and b in births}
    same = {(a, b) for a, b in pairs if births[a] == births[b]}
    slips = sum(sum(map(ne, births[a], births[b])) == 1 for a, b in pairs)
    return Score(len(same), len(pairs), len(true | same)), slips


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pielavesi", type=Path, help="the PAGE XML of its three books")
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    books = transcribed_books(options.pielavesi)
    exact, slips = check_by_births(books, hide=True)
    print(f"Pielavesi, dates of birth hidden\n  By the exact date: {exact}")
    print(f"  Allowing for {slips} slips: precision {(exact.right + slips) / exact.found:.3f}")
    print(f"  With the dates shown: recall {check_by_births(books, hide=False)[0].recall:.3f}")
    for title, plan in REGIONS.items():
        region = make_books(plan, options.seed)
        title = f"Synthetic, {title}: {len(region.life_of):,} appearances"
        print(title, *report(link(region.rows()), region), sep="\n  ")


if __name__ == "__main__":
    main()
