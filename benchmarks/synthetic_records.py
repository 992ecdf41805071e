"""From scan to record, on synthetic openings of random forms, hands and wear, each read alone.

python -m benchmarks.synthetic_records --openings 40
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random

import numpy as np
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

from benchmarks.interpretation.books import calibration
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Entry
from extraction.pipeline.layout.methods import load_analyser
from extraction.pipeline.opening import read_opening
from extraction.pipeline.recognition.readers import load_reader
from extraction.training.handwriting import Penmanship
from extraction.training.openings.camera import photograph
from extraction.training.openings.drawing import draw_opening
from extraction.training.openings.forms import Role, random_form
from extraction.training.openings.habits import random_habits
from extraction.training.openings.moves import Move, moves
from records.domain import gazetteer
from records.domain.cells import OpeningCells, Side
from records.domain.directions import Direction

SIZE = 2600, 1900
WEAR = 0.7
SAME_NAME = 45  # likeness, out of 100


@dataclass(frozen=True, slots=True)
class Truth:
    facts: BookFacts
    roles: frozenset[Role]
    pages: list[list[Move]]  # arrivals on the left, departures on the right


def opening(number: int) -> tuple[np.ndarray, Truth]:
    """A tidy clerk's: an untidy one leaves out or dittos values that the moves still have."""
    rng = Random(f"records {number}")
    while len((form := random_form(rng)).pages) < 2:
        pass
    habits = replace(random_habits(rng, Penmanship(), form.printed), untidy=0)
    parish = rng.choice([place.id for place in gazetteer.load() if place.has_books])
    start = date(1810, 1, 1) + timedelta(days=rng.randrange(100 * 365))
    streams = [
        (way, moves(rng, habits.language, parish, start, rng.choice((0.4, 2, 8)))) for way in Direction
    ]
    sheet, pages = draw_opening(form, habits, streams, SIZE[0] * SIZE[1], rng)
    facts = BookFacts(parish=parish, first_year=start.year - 8, last_year=start.year + 12)
    roles = frozenset(column.role for column in form.pages[0])
    return photograph(sheet, SIZE, rng, WEAR).image, Truth(facts, roles, pages)


def paired(written: Sequence[Move], entries: Sequence[Entry]) -> Iterator[tuple[Move, Entry | None]]:
    names = [move.texts[Role.NAME] for move in written], [entry.name_text for entry in entries]
    likeness = process.cdist(*names, scorer=fuzz.ratio)
    pairs = dict(zip(*linear_sum_assignment(likeness, maximize=True), strict=True))
    for index, move in enumerate(written):
        found = index in pairs and likeness[index, pairs[index]] >= SAME_NAME
        yield move, entries[pairs[index]] if found else None


def tally(cells: OpeningCells, truth: Truth) -> tuple[Counter[tuple[str, str]], list[tuple[float, bool]]]:
    """How many of each field are right, wrong and unknown; and each link's confidence and rightness."""
    count, links = Counter[tuple[str, str]](), []
    entries = interpret([cells], truth.facts).entries
    for side, way, written in zip(Side, Direction, truth.pages, strict=True):
        own = [entry for entry in entries if entry.side == side]
        count["entry", "wrong"] += len(own)
        for move, entry in paired(written, own):
            count["entry", "right" if entry else "unknown"] += 1
            count["entry", "wrong"] -= bool(entry)
            true = {"year": move.day.year, "direction": way, "place_id": move.place_id}
            true |= {"males": move.males, "females": move.females}
            true |= {"month": move.day.month} if truth.roles & {Role.MONTH, Role.DATE} else {}
            true |= {"day": move.day.day} if truth.roles & {Role.DAY, Role.DATE} else {}
            for field, value in true.items():
                found = getattr(entry, field, None)
                if field == "place_id" and entry and found:
                    # A bare name does not say whether it is the town or its rural parish.
                    twins = [place for place, _ in entry.place_candidates] * entry.place_undecided
                    found = value if value in twins else found
                    links.append((entry.place_confidence or 0, found == value))
                count[field, "unknown" if found is None else "right" if found == value else "wrong"] += 1
    return count, links


def report(tallies: Sequence[tuple[Counter[tuple[str, str]], list[tuple[float, bool]]]]) -> None:
    count = sum((own for own, _ in tallies), Counter[tuple[str, str]]())
    for field in dict.fromkeys(field for field, _ in count):
        right, wrong, unknown = (count[field, verdict] for verdict in ("right", "wrong", "unknown"))
        total = right + unknown + wrong * (field != "entry")
        print(f"{field:10} {right / total:6.1%} right {wrong / total:6.1%} wrong, of {total:,}")
    print(*calibration([link for _, links in tallies for link in links]), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first opening's seed")
    parser.add_argument("--openings", type=int, default=40)
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--geometry")
    options = parser.parse_args()
    reader, analyser = load_reader(options.reader), load_analyser(options.geometry)
    drawn = map(opening, range(options.first, options.first + options.openings))
    report([tally(read_opening(image, "synthetic.jpg", reader, analyser), truth) for image, truth in drawn])


if __name__ == "__main__":
    main()
