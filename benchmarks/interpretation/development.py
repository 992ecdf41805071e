"""Places on the transcribed development pages, each interpreted alone and without the catalogue.

python -m benchmarks.interpretation.development FOLDER
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random

from benchmarks.interpretation.books import Book, misread, read_books
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Entry
from records.domain.cells import OpeningCells

LABELS = Path(__file__).parent.parent / "data" / "development_places.csv"
ILLEGIBLE, NO_PLACE = "?", "-"
SEEDS = 10


@cache
def _labels() -> list[dict[str, str]]:
    with LABELS.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def labels_of(opening: OpeningCells) -> list[dict[str, str]]:
    stem = Path(opening.image).stem
    return [label for label in _labels() if label["image"] == stem]


def entry_of(entries: Sequence[Entry], label: dict[str, str]) -> Entry | None:
    """The entry that the label's row belongs to."""
    for entry in entries:
        rows = {row for cells in entry.cells.values() for table, row, _ in cells if table == entry.table}
        if entry.side in (None, label["side"]) and int(label["row"]) in rows:
            return entry
    return None


def labelled(books: list[Book], seed: int | None) -> Iterator[tuple[dict[str, str], Entry | None]]:
    """Each label with its entry. A seed corrupts the text."""
    rng = Random(seed)
    for facts, openings in books:
        for opening in filter(labels_of, openings):
            entries = interpret([opening if seed is None else misread(opening, rng)], facts).entries
            yield from ((label, entry_of(entries, label)) for label in labels_of(opening))


def measure(books: list[Book], seeds: list[int | None], verbose: bool = False) -> str:
    count: Counter[str] = Counter()
    for seed in seeds:
        for label, entry in labelled(books, seed):
            answers, found = label["place_id"].split("|"), entry and entry.place_id
            if answers == [ILLEGIBLE]:
                count.update(illegible=1, guessed=bool(found))
                continue
            right = found in answers
            count.update(links=bool(found), right_links=right)
            if NO_PLACE not in answers:
                count.update(legible=1, right=right)
            if verbose and not right and (found or NO_PLACE not in answers):
                print(*label.values(), "->", found, entry and (entry.place_text, entry.place_candidates))
    return (
        f"{count['right'] / count['legible']:.1%} of {count['legible']} legible places right; "
        f"{count['right_links'] / count['links']:.1%} of {count['links']} links right; "
        f"{count['guessed']} of {count['illegible']} illegible places linked"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the development set's PAGE XML")
    parser.add_argument("--errors", action="store_true", help="list the places that are wrong or unlinked")
    options = parser.parse_args()
    books = read_books(options.folder)
    print("As transcribed:", measure(books, [None], options.errors))
    print(f"Corrupted, {SEEDS} seeds:", measure(books, list(range(SEEDS))))


if __name__ == "__main__":
    main()
