"""Duplicates among real entries cut into short pages, on which one family can fill half the rows.

python -m benchmarks.interpretation.short_pages FOLDER... --catalogue CATALOGUE.xlsx
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from benchmarks.interpretation.books import read_books
from benchmarks.interpretation.pielavesi import CANDIDATES, corrupted
from extraction.pipeline.duplicates.fingerprints import Fingerprint, fingerprint, same_opening
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Entry

PAGE_ROWS = range(6, 13)
Reading = Sequence[Sequence[Entry]]  # each book's entries
Pages = dict[int, Fingerprint]


def cut(reading: Reading, clean: Reading, rows: int) -> Pages:
    """Every reading is cut where the clean one is."""
    page_of = {}
    for entries in clean:
        first = len(page_of)
        page_of |= {(e.image, e.table, e.row): first + at // rows for at, e in enumerate(entries)}
    placed = [(page_of.get((e.image, e.table, e.row)), e) for entries in reading for e in entries]
    pages = groupby((pair for pair in placed if pair[0] is not None), lambda pair: pair[0])
    return {page: fingerprint([entry for _, entry in own]) for page, own in pages}


def pairs(one: Pages, other: Pages) -> set[frozenset[int]]:
    """As the portal finds them. A page that is paired with its own copy gives a set of one."""
    holders = defaultdict(list)
    for page, taken in one.items():
        for key in taken.keys:
            holders[key].append(page)
    found = set()
    for page, own in other.items():
        shared = Counter(
            held for key in own.keys for held in holders[key] if one is not other or held != page
        )
        nearest = (held for held, _ in shared.most_common(CANDIDATES))
        found |= {frozenset((page, held)) for held in nearest if same_opening(one[held], own)}
    return found


def report(clean: Reading, noisy: Reading, noisier: Reading) -> None:
    for name, one, other in (
        ("As transcribed", clean, clean),
        ("A corrupted copy", clean, noisy),
        ("Two corrupted copies", noisy, noisier),
    ):
        total: Counter[str] = Counter()
        for rows in PAGE_ROWS:
            first = cut(one, clean, rows)
            found = pairs(first, first if other is one else cut(other, clean, rows))
            true = sum(len(pair) == 1 for pair in found)
            total.update(pages=len(first), copies=true, false=len(found) - true)
        print(f"{name}: {total['pages']} pages, {total['false']} false pairs, {total['copies']} copies found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--catalogue", type=Path)
    options = parser.parse_args()
    books = [book for folder in options.folders for book in read_books(folder, options.catalogue)]
    readings = [
        [interpret(openings, facts) for facts, openings in books],
        corrupted(books, 0),
        corrupted(books, 1),
    ]
    report(*([book.entries for book in reading] for reading in readings))


if __name__ == "__main__":
    main()
