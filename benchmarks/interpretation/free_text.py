"""Free text, on pages that are built from the labelled real entries. No real page of the kind can be had.

python -m benchmarks.interpretation.free_text ANNOTATIONS...

The people are as the clerks wrote them. The sentences around them, the dates and the places are made up, and
were written apart from those that the models are fitted to.
"""

import argparse
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from random import Random

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.free_text import with_free_text
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Entry
from extraction.pipeline.interpretation.people.names import tagged_by
from extraction.pipeline.interpretation.people.tagging import Tagger
from extraction.pipeline.interpretation.people.tags import NAMES, Tag
from extraction.training.interpreter.command import folds_of
from extraction.training.interpreter.examples import PAPERS_ERROR_RATE, Piece, corrupt
from extraction.training.interpreter.labels import LabelledTable, RowKind, read_labelled
from extraction.training.interpreter.tagger import TaggerFitting, examples_of, mended
from records.domain.cells import Heading, Line, OpeningCells
from records.domain.folding import fold_letters

# The gazetteer's id; in Swedish; from, to and of it in Finnish.
PLACES = [
    line.split()
    for line in """turku Åbo Turusta Turkuun Turun
    lohja Lojo Lohjalta Lohjalle Lohjan
    vihti Wichtis Vihdistä Vihtiin Vihdin
    kemio Kimito Kemiöstä Kemiöön Kemiön
    sipoo Sibbo Sipoosta Sipooseen Sipoon
    tampere Tammerfors Tampereelta Tampereelle Tampereen
    paimio Pemar Paimiosta Paimioon Paimion
    hollola Hollola Hollolasta Hollolaan Hollolan
    janakkala Janakkala Janakkalasta Janakkalaan Janakkalan
    halikko Halikko Halikosta Halikkoon Halikon
    loppi Loppis Lopelta Lopelle Lopen
    somero Somero Somerolta Somerolle Someron
    orimattila Orimattila Orimattilasta Orimattilaan Orimattilan
    nurmijarvi Nurmijärvi Nurmijärveltä Nurmijärvelle Nurmijärven
    huittinen Hvittis Huittisista Huittisiin Huittisten
    inkoo Ingå Inkoosta Inkooseen Inkoon""".splitlines()
]
MONTHS = {
    "sv": "Januarii Februarii Martii Aprilis Maji Junii Julii Augusti Septembris October November December",
    "fi": "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta "
    "lokakuuta marraskuuta joulukuuta",
}
SENTENCES = {
    ("sv", "in"): (
        "Den {day} {month} inflyttade {who} ifrån {sv} socken.",
        "{who} ankom från {sv} den {day} {month}.",
        "{day}/{m} {who}, kommen med behörigt bevis från {sv} församling",
        "d. {day} {month} Ifrån {sv}: {who}",
        "{who} har med prästbevis hit inflyttat från {sv}.",
    ),
    ("sv", "out"): (
        "Den {day} {month} utflyttade {who} till {sv} socken.",
        "{who} afgick till {sv} den {day} {month}.",
        "{day}/{m} Betyg utfärdades åt {who}, som flyttar till {sv} församling",
        "d. {day} {month} Till {sv}: {who}",
        "{who} begaf sig med attest till {sv}.",
    ),
    ("fi", "in"): (
        "{day} p. {month} tuli {who} {origin}.",
        "{who} muutti tänne {genitive} seurakunnasta {day} p. {month}.",
        "{day}/{m} {who}, saapunut papinkirjalla {origin}",
        "{day}. {month} {origin}: {who}",
        "{who} on muuttanut {origin} tähän seurakuntaan.",
    ),
    ("fi", "out"): (
        "{day} p. {month} lähti {who} {goal}.",
        "{who} muutti {genitive} seurakuntaan {day} p. {month}.",
        "{day}/{m} Muuttokirja annettiin: {who}, joka menee {goal}",
        "{day}. {month} {goal}: {who}",
        "{who} on muuttanut täältä {goal}.",
    ),
}
FIELDS = ("people", "year", "direction", "place")
ENTRIES_A_PAGE, ROUNDS = 12, 2


@dataclass(frozen=True)
class Truth:
    row: int
    who: tuple[Piece, ...]
    year: int
    direction: str
    place: str


def households(table: LabelledTable) -> list[tuple[Piece, ...]]:
    """The entries that name somebody in full, with no ditto."""
    own = (rows for rows in table.entries() if rows[0].kind == RowKind.ENTRY)
    entries = (mended([piece for row in rows for piece in row.pieces]) for rows in own)
    return [
        pieces
        for pieces in entries
        if any(piece.tag == Tag.GIVEN for piece in pieces)
        and not any(piece.tag in (Tag.DITTO, Tag.DATE) or "?" in piece.text for piece in pieces)
    ]


def page_of(
    people: Sequence[tuple[Piece, ...]], rng: Random, share: float
) -> tuple[OpeningCells, list[Truth]]:
    letters = "".join(piece.text for who in people for piece in who).lower()
    language = (
        "sv" if any(word in letters for word in ("piga", "dreng", "dräng", "sdotter", "sson")) else "fi"
    )
    year, width, form = rng.randint(1800, 1870), rng.randint(45, 90), rng.randrange(5)
    ways, numbered = rng.choice((("in",), ("out",), ("in", "out"))), rng.random() < 0.5
    lines, truths = [f"{'År' if language == 'sv' else 'Vuonna'} {year}"], []
    for number, (who, m) in enumerate(
        zip(people, sorted(rng.choices(range(1, 13), k=len(people))), strict=True), 1
    ):
        way, (place, sv, origin, goal, genitive) = rng.choice(ways), rng.choice(PLACES)
        sentence = SENTENCES[language, way][form if rng.random() < 0.7 else rng.randrange(5)].format(
            who=" ".join(piece.text for piece in who).rstrip(","),
            day=rng.randint(1, 28),
            month=MONTHS[language].split()[m - 1],
            **{"m": m, "sv": sv, "origin": origin, "goal": goal, "genitive": genitive},
        )
        truths.append(Truth(len(lines), who, year, way, place))
        lines += textwrap.wrap(f"{number}. " * numbered + sentence[0].upper() + sentence[1:], width)
    boxes = ((100, 60 * at, 100 + 20 * len(text), 60 * at + 55) for at, text in enumerate(lines))
    read = (
        Line(corrupt(text, share * bool(at), rng), outline=((x0, y0), (x1, y0), (x1, y1), (x0, y1)))
        for at, (text, (x0, y0, x1, y1)) in enumerate(zip(lines, boxes, strict=True))
    )
    return with_free_text(
        OpeningCells("page.jpg", headings=tuple(Heading(None, line) for line in read))
    ), truths


def score(truth: Truth, entry: Entry | None) -> dict[str, bool]:
    """The people are right if each name field holds the labelled words, and no other."""
    if entry is None:
        return dict.fromkeys(FIELDS, False)
    written = [fold_letters("".join(piece.text for piece in truth.who if piece.tag == tag)) for tag in NAMES]
    found = [
        fold_letters("".join(getattr(own, field) for own in entry.people if field not in own.inferred))
        for field in ("given_names", "patronymic", "surname")
    ]
    right = written == found, entry.year == truth.year, entry.direction == truth.direction
    return dict(zip(FIELDS, (*right, entry.place_id == truth.place), strict=True))


def measure(tables: Sequence[LabelledTable], share: float, count: Counter[str]) -> Iterator[str]:
    """Adds to `count`, and yields the faults."""
    rng = Random(0)
    for people in map(households, [*tables] * ROUNDS):
        for start in range(0, len(people), ENTRIES_A_PAGE):
            opening, truths = page_of(people[start : start + ENTRIES_A_PAGE], rng, share)
            facts = BookFacts("tammela", truths[0].year - 5, truths[0].year + 15)
            entries = {entry.row: entry for entry in interpret([opening], facts).entries}
            count.update(found=len(entries))
            for truth in truths:
                right = score(truth, entry := entries.get(truth.row))
                count.update({"entries": 1, "begun": bool(entry), "all": all(right.values()), **right})
                if not all(right.values()):
                    text = " | ".join(
                        cell.text for own in opening.tables for cell in own.cells[truth.row :][:2]
                    )
                    wrong = [name for name in FIELDS if not right[name]]
                    yield f"{wrong} {text} -> {entry and entry.written}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pages", type=Path, nargs="+")
    parser.add_argument(
        "--folds", type=int, default=2, help="0 uses the shipped tagger, which knows the entries"
    )
    parser.add_argument("--faults", action="store_true")
    options = parser.parse_args()
    tables = [table for table in read_labelled(options.pages) if table.rows]
    real: dict[str, list] = {}
    for table in tables:
        real.setdefault(table.parish, []).extend(examples_of(table))
    fitting = TaggerFitting(real) if options.folds else None
    counts: dict[float, Counter[str]] = {0.0: Counter(), PAPERS_ERROR_RATE: Counter()}
    for parishes in folds_of(tables, options.folds or 1):
        with tagged_by(Tagger(fitting.fit(without=parishes))) if fitting else nullcontext():
            for share, count in counts.items():
                for fault in measure([table for table in tables if table.parish in parishes], share, count):
                    if options.faults and not share:
                        print(fault)
    for share, count in counts.items():
        names = ("begun", *FIELDS, "all") if not share else ("begun", *FIELDS[1:])
        shares = ", ".join(f"{name} {count[name] / count['entries']:.1%}" for name in names)
        print(f"{share:.0%} corrupted: {count['entries']} entries, {count['found']} found; {shares}")


if __name__ == "__main__":
    main()
