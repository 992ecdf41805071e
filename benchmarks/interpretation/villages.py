"""False links: real villages that are no parish's namesakes, written as places in a distant parish's book.

python -m benchmarks.interpretation.villages VILLAGES.csv

The file has the columns `parish` and `village`. The books are synthetic: every third entry names a village.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path
from random import Random

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from records.domain.cells import Cell, CellKind, Line, OpeningCells, Table
from records.domain.folding import fold_letters
from records.domain.gazetteer import LOCALITY, Gazetteer, load

DISTANT_KM = 200
SPARE_BOOKS = 20
TUNED_ONE_IN = 6
VILLAGES_A_BOOK, ROWS_A_VILLAGE, NEIGHBOURS = 20, 3, 12
HEADINGS = "N:o", "Nimi", "Mihin muuttanut", "Miesp."
NAMES = "Renki Juho Mäkinen", "Renki Heikki Korhonen", "Torppari Matti Koskinen", "Seppä Kustaa Lahtinen"

Village = tuple[str, set[str]]  # its name, and the places that have a village of that name


def read_villages(path: Path, gazetteer: Gazetteer) -> list[Village]:
    parishes: dict[str, set[str]] = {}
    for name in gazetteer.names:
        if name.source != LOCALITY:
            parishes.setdefault(fold_letters(name.name), set()).add(name.place_id)
    villages: dict[str, set[str]] = {}
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if fold_letters(row["village"]) not in parishes:
                villages.setdefault(row["village"], set()).update(
                    parishes.get(fold_letters(row["parish"]), ())
                )
    return [(name, homes) for name, homes in villages.items() if homes]


def links(villages: list[Village], gazetteer: Gazetteer, rng: Random) -> Iterator[tuple[Village, str | None]]:
    """Each village with the place that it was linked to."""
    parishes = [place.id for place in gazetteer if place.has_books and not place.symbolic]
    waiting = rng.sample(villages, len(villages))
    # A name that villages all over the country have is distant from no parish, and is left out.
    for home in rng.choices(parishes, k=2 * len(villages) // VILLAGES_A_BOOK + SPARE_BOOKS):
        km = {place.id: gazetteer.distance_km(home, place.id) or 0 for place in gazetteer}
        batch = [one for one in waiting if all(km[own] > DISTANT_KM for own in one[1])][:VILLAGES_A_BOOK]
        waiting = [one for one in waiting if one not in batch]
        near = [gazetteer[one].name_fi for one in sorted(parishes, key=km.__getitem__)[1 : NEIGHBOURS + 1]]
        places = [place for name, _ in batch for place in (name, *rng.choices(near, k=ROWS_A_VILLAGE - 1))]
        entries = interpret([_opening(places, rng)], BookFacts(home, 1900, 1910)).entries if batch else ()
        linked = {entry.place_text: entry.place_id for entry in entries}
        yield from ((village, linked.get(village[0])) for village in batch)


def _opening(places: list[str], rng: Random) -> OpeningCells:
    rows = [
        HEADINGS,
        *((str(number), rng.choice(NAMES), place, "1") for number, place in enumerate(places, 1)),
    ]
    cells = (
        Cell(row, column, CellKind.LINE, (Line(text),))
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    )
    return OpeningCells(image="villages", tables=(Table(None, tuple(cells)),))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("villages", type=Path)
    parser.add_argument("--tuning", action="store_true", help="use the sixth that the linker was tuned on")
    parser.add_argument("--errors", action="store_true", help="list the false links")
    options = parser.parse_args()
    listed = enumerate(read_villages(options.villages, load()))
    villages = [village for at, village in listed if (at % TUNED_ONE_IN == 0) == options.tuning]
    found = list(links(villages, load(), Random(0)))
    false = [(name, place) for (name, homes), place in found if place and place not in homes]
    if options.errors:
        print(*(f"{name} -> {place}," for name, place in false))
    print(f"{len(false)} of {len(found)} villages linked wrongly: {len(false) / len(found):.1%}")


if __name__ == "__main__":
    main()
