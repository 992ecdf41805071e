"""Transcribed pages, written out again in synthetic hands and read: real words with a reader's errors.

python -m benchmarks.interpretation.rewriting FOLDER [--fonts FOLDER] [--reader NAME]
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.interpretation.books import calibration, read_books
from benchmarks.interpretation.development import ILLEGIBLE, NO_PLACE, entry_of, labels_of
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Entry
from extraction.pipeline.recognition.readers import Reader, load_reader
from extraction.training.handwriting import Penmanship
from extraction.training.reader.alphabet import in_alphabet
from extraction.training.reader.framing import Framer
from records.domain.cells import DITTO, Cell, CellKind, Line, OpeningCells

# A reader knows the synthetic hands too well, so each forms a few letters like others of their size.
LETTER_SIZES = ("acemnorsuvi", "bdfhklt", "gjpy", "ABEFGHJKLMNPRSTVW", "0123456789")
QUIRKS = (3, 2, 0, 5, 1)
QUIRK_CHANCE, SLURRED = 0.55, 0.03
TREMOR = (0.8, 1.8)  # pixels
HANDS = 3  # for each page
MISSED_MARK = 0.03  # the chance that a ditto or a lone stroke is not found on the page


class Scribe:
    def __init__(self, penmanship: Penmanship, rng: Random) -> None:
        self.rng, self.hand, self.framer = rng, penmanship.hand(rng), Framer(rng)
        self.noise, self.tremor = np.random.default_rng(rng.getrandbits(32)), rng.uniform(*TREMOR)
        self.quirks = {
            letter: rng.choice(size)
            for size, count in zip(LETTER_SIZES, QUIRKS, strict=True)
            for letter in rng.sample(size, count)
        }

    def write(self, text: str) -> np.ndarray:
        formed = "".join(map(self._formed, text)) or text
        ink = self.framer.frame(self.hand.write(formed, self.rng), formed)
        height, width = ink.shape
        coarse = self.noise.normal(0, self.tremor, (height // 9, width // 9 + 2, 2))
        where = np.stack(np.meshgrid(range(width), range(height)), axis=-1) + cv2.resize(
            coarse, (width, height)
        )
        return 255 - cv2.GaussianBlur(
            cv2.remap(ink, where.astype(np.float32), None, cv2.INTER_LINEAR), (0, 0), 0.7
        )

    def _formed(self, char: str) -> str:
        if char in LETTER_SIZES[0] and self.rng.random() < SLURRED:
            return ""
        chance = QUIRK_CHANCE / (4 if char.isdigit() else 1)
        return self.quirks.get(char, char) if self.rng.random() < chance else char


def rewrite(opening: OpeningCells, scribe: Scribe) -> list[np.ndarray | None]:
    """A crop for each line of the opening's cells; None for one that is missed or was illegible."""
    crops = []
    for line in (line for table in opening.tables for cell in table.cells for line in _lines(cell)):
        text = in_alphabet(line.text).replace("?", "").strip()
        missed = text in (DITTO, "1") and scribe.rng.random() < MISSED_MARK
        crops.append(scribe.write(text) if text and not missed else None)
    return crops


def reread(opening: OpeningCells, crops: list[np.ndarray | None], reader: Reader) -> OpeningCells:
    read, places = iter(reader.read([crop for crop in crops if crop is not None])), iter(crops)

    def cell_of(cell: Cell) -> Cell:
        lines = [replace(next(read), outline=old.outline) for old in _lines(cell) if next(places) is not None]
        written = tuple(line for line in lines if line.text.strip())
        untranscribed = not _lines(cell)
        return (
            cell
            if untranscribed
            else replace(cell, lines=written, kind=CellKind.LINE if written else CellKind.EMPTY)
        )

    tables = (replace(table, cells=tuple(map(cell_of, table.cells))) for table in opening.tables)
    return replace(opening, tables=tuple(tables))


def _lines(cell: Cell) -> tuple[Line, ...]:
    return cell.lines or ((Line(DITTO),) if cell.kind == CellKind.DITTO else ())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _compare(truth: Entry, found: Entry, count: Counter[str]) -> None:
    """The transcription's own entry is taken as right."""
    if truth.males or truth.females:
        count.update(
            counted=1, counts=(truth.males or 0, truth.females or 0) == (found.males or 0, found.females or 0)
        )
    if "?" not in truth.name_text:
        name, surname = _letters(truth.name_text), _letters(truth.surname)
        plain, decoded = _letters(found.name_plain or found.name_text), _letters(found.name_text)
        count.update(
            letters=len(name),
            plain=Levenshtein.distance(name, plain),
            decoded=Levenshtein.distance(name, decoded),
        )
        if surname and "surname" not in truth.inferred:
            before, after = surname in plain, surname in decoded
            count.update(surnames=1, before=before, after=after, spoiled=before and not after)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the development set's PAGE XML")
    parser.add_argument("--fonts", type=Path, help="a folder with script/ and print/, as for training")
    parser.add_argument("--reader", default="builtin")
    options = parser.parse_args()
    penmanship, reader = Penmanship(options.fonts), load_reader(options.reader, "cpu")
    count: Counter[str] = Counter()
    links = []
    for facts, openings in read_books(options.folder):
        for opening in filter(labels_of, openings):
            truth = interpret([opening], facts).entries
            for hand in range(HANDS):
                crops = rewrite(opening, Scribe(penmanship, Random(f"{hand}{opening.image}")))
                found = interpret([reread(opening, crops, reader)], facts).entries
                at = {(entry.table, entry.row): entry for entry in found}
                for entry in truth:
                    if other := at.get((entry.table, entry.row)):
                        _compare(entry, other, count)
                for label in labels_of(opening):
                    answers, other = label["place_id"].split("|"), entry_of(found, label)
                    linked = other and other.place_id
                    if answers != [ILLEGIBLE] and linked:
                        links.append((other.place_confidence, linked in answers))
                    if answers != [ILLEGIBLE] and NO_PLACE not in answers:
                        count.update(legible=1, right=linked in answers)
    print("Name CER", *(f"{count[way] / count['letters']:.3f} {way}" for way in ("plain", "decoded")))
    print("Of {surnames} surnames {before} right plain, {after} decoded, {spoiled} spoiled".format_map(count))
    print(f"{count['counts'] / count['counted']:.1%} of {count['counted']} pairs of counts right")
    print(f"{count['right'] / count['legible']:.1%} of {count['legible']} legible places right")
    print(*calibration(links), sep="\n")


if __name__ == "__main__":
    main()
