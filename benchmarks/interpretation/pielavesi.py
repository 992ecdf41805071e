"""The three Pielavesi books against the clerk's own totals, and against corrupted copies of themselves.

python -m benchmarks.interpretation.pielavesi FOLDER CATALOGUE.xlsx
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, groupby
from pathlib import Path
from random import Random

from benchmarks.interpretation.books import Book, calibration, misread, read_books
from extraction.pipeline.duplicates.fingerprints import Fingerprint, fingerprint, same_opening
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Entry, Interpretation

TOTAL = re.compile(r"trans|summa|siirto|yhteens", re.IGNORECASE)
# The clerk's totals, from the transcriptions. Left out: departures of 1882 (116 males, where 46 are
# listed), of 1883 and 1885 (which take in whole villages moved to other parishes) and of 1887 (none given).
_ARRIVALS = (161, 130, 98, 48, 84, 159, 124, 103, 82, 98, 103, 80, 71)
_DEPARTURES = (133, 122, 137, 139, 83, 117, 124, None, None, 170, None, 125, None)
CLERK = {
    (year, direction): total
    for direction, totals in (("in", _ARRIVALS), ("out", _DEPARTURES))
    for year, total in enumerate(totals, 1875)
    if total
}
CANDIDATES = 5  # the portal compares an opening with those that share most of its keys


def counted_persons(entries: Sequence[Entry]) -> Counter[tuple[int | None, str | None]]:
    """As the clerk added them up: only written counts, and unused certificates among their neighbours."""
    counted: Counter[tuple[int | None, str | None]] = Counter()
    direction = None
    for entry in entries:
        direction = entry.direction or direction
        counted[entry.year, direction] += (entry.males or 0) + (entry.females or 0)
    return counted


def completeness(entries: Sequence[Entry]) -> None:
    whole = sum(bool(entry.year and entry.direction and entry.place_id) for entry in entries)
    print(f"{len(entries)} records, {whole / len(entries):.1%} with year, direction and place")
    print("Unused certificates:", sum(entry.unused_certificate for entry in entries))
    print("Totals taken for people:", sum(bool(TOTAL.search(entry.name_text)) for entry in entries))
    persons: Counter[tuple[int | None, str | None]] = Counter()
    for entry in entries:
        persons[entry.year, entry.direction] += entry.persons
    counted = counted_persons(entries)
    for key in sorted((key for key in persons if all(key)), key=str):
        clerk = CLERK.get(key)
        against = (
            f"clerk {clerk}: {persons[key] / clerk - 1:+.1%}, {counted[key] / clerk - 1:+.1%}"
            if clerk
            else ""
        )
        print(*key, f"persons {persons[key]}, counted {counted[key]}", against)
    spellings = Counter(
        (entry.place_text.strip("."), entry.place_id) for entry in entries if entry.place_text
    )
    print(
        "Commonest spellings:",
        *(f"{text} -> {place} ({n})," for (text, place), n in spellings.most_common(10)),
    )


def agreement(clean: Sequence[Interpretation], noisy: Sequence[Interpretation]) -> None:
    """Takes the entries of the transcription as right, and asks what corruption leaves of them."""
    count: Counter[str] = Counter()
    links = []
    for truth, found in zip(clean, noisy, strict=True):
        at = {(entry.opening, entry.table, entry.row): entry for entry in found.entries}
        count.update(found=len(found.entries), true=len(truth.entries))
        for entry in truth.entries:
            if other := at.get((entry.opening, entry.table, entry.row)):
                count["paired"] += 1
                for field in ("year", "direction", "place_id", "number", "month", "day", "persons"):
                    count[field] += getattr(entry, field) == getattr(other, field)
                if entry.place_id and other.place_id:
                    links.append((other.place_confidence, entry.place_id == other.place_id))
    print(
        f"Corrupted: recall {count.pop('paired') / count['true']:.1%} from {count.pop('found')} records;",
        end=" ",
    )
    total = count.pop("true")
    print(*(f"{field} {same / total:.1%}," for field, same in count.items()))
    print(*calibration(links), sep="\n")


def fingerprints(interpretations: Sequence[Interpretation]) -> dict[str, Fingerprint]:
    entries = [entry for interpretation in interpretations for entry in interpretation.entries]
    return {image: fingerprint(list(own)) for image, own in groupby(entries, lambda entry: entry.image)}


def duplicates(one: dict[str, Fingerprint], other: dict[str, Fingerprint]) -> str:
    found = 0
    for image, own in other.items():
        shared = Counter({name: len(set(own.keys) & set(print_.keys)) for name, print_ in one.items()})
        candidates = [name for name, keys in shared.most_common(CANDIDATES) if keys]
        found += image in candidates and same_opening(one[image], own)
    pairs = list(combinations(sorted(one.keys() & other.keys()), 2))
    false = sum(same_opening(one[a], one[b]) or same_opening(one[a], other[b]) for a, b in pairs)
    return f"{found} of {len(other)} copies found; {false} of {len(pairs)} distinct pairs taken for copies"


def corrupted(books: list[Book], seed: int) -> list[Interpretation]:
    rng = Random(seed)
    return [interpret([misread(opening, rng) for opening in openings], facts) for facts, openings in books]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("catalogue", type=Path)
    options = parser.parse_args()
    books = read_books(options.folder, options.catalogue)
    clean = [interpret(openings, facts) for facts, openings in books]
    completeness([entry for interpretation in clean for entry in interpretation.entries])
    noisy = corrupted(books, 0)
    agreement(clean, noisy)
    print("A corrupted copy:", duplicates(fingerprints(clean), fingerprints(noisy)))
    print("Two corrupted copies:", duplicates(fingerprints(corrupted(books, 1)), fingerprints(noisy)))


if __name__ == "__main__":
    main()
