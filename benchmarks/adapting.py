"""What learning a hand gains on a whole book, with the labels used only to measure.

python -m benchmarks.adapting lines PARQUET GROUP...    real hands that the reader was not trained on
python -m benchmarks.adapting book [--openings 12]      a synthetic book, through `muutto extract --adapt`
"""

import argparse
import csv
import time
from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cv2
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from benchmarks.real_scans import letters
from extraction.commands import extract
from extraction.evaluation.pages import is_held_out
from extraction.pipeline.adaptation.pseudo_labels import PseudoLabel
from extraction.pipeline.interpretation.decoding.beam_search import likeliest_letters
from extraction.pipeline.interpretation.decoding.confusion_network import confusion_network
from extraction.pipeline.interpretation.decoding.language_model import LetterModel
from extraction.pipeline.interpretation.words.text import words
from extraction.pipeline.recognition.readers import BUILTIN, load_reader
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE, SHIPPED_FOLDER
from extraction.training.handwriting import Language, Penmanship
from extraction.training.handwriting.pen import PenHand
from extraction.training.openings.camera import photograph
from extraction.training.openings.drawing import draw_opening
from extraction.training.openings.forms import Role
from extraction.training.openings.habits import Habits
from extraction.training.openings.moves import moves
from extraction.training.openings.samples import BOOKS, SIZE
from extraction.training.reader.adapting import ToLearn, adapt
from extraction.training.reader.lines import LabelledLine
from extraction.training.reader.sources import collect
from records.domain.cells import Line
from records.domain.directions import Direction

LONGEST_CHANCE_WORD = 3  # letters: a shorter word is some known one however it is misread
SURE_LINE = 0.5
WEAR = 0.7


def error_rate(truths: Sequence[str], texts: Sequence[str]) -> float:
    pairs = [(letters(truth), letters(text)) for truth, text in zip(truths, texts, strict=True)]
    return sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(truth) for truth, _ in pairs)


def on_lines(lines: Sequence[LabelledLine], known: Counter[str]) -> str:
    """A word is taught where the letter model's reading of it is one of the other parishes' words."""
    model, truths = LetterModel(known.items()), [line.text for line in lines]

    def read(reader: str) -> tuple[list[Line], list[str]]:
        plain = load_reader(reader).read([line.crop for line in lines])
        return plain, [likeliest_letters(confusion_network([line]), model)[0] for line in plain]

    def label(line: Line, text: str) -> PseudoLabel:
        agreed = text == line.text and line.confidence >= SURE_LINE
        sure = (
            agreed or (len(word) > LONGEST_CHANCE_WORD and letters(word) in known) for word in text.split()
        )
        return PseudoLabel((), tuple(text.split()), tuple(sure), text != line.text)

    first, taught = read(BUILTIN), list[ToLearn]()

    def lessons(learned: Path | None) -> list[ToLearn]:
        labels = map(label, *(read(str(learned)) if learned else first))
        taught[:] = [
            (line.ink, own, line.page) for line, own in zip(lines, labels, strict=True) if any(own.sure)
        ]
        return taught

    with TemporaryDirectory() as folder:
        began = time.process_time()
        learned = adapt(SHIPPED_FOLDER / MODEL_FILE, lessons, Path(folder))
        seconds, second = time.process_time() - began, read(str(learned))
    plain = [error_rate(truths, [line.text for line in own]) for own, _ in (first, second)]
    decoded = [error_rate(truths, own) for _, own in (first, second)]
    return (
        f"{len(lines):,} lines, {len(taught):,} taught in {seconds:.0f} core-seconds. "
        f"CER {plain[0]:.3f} to {plain[1]:.3f}, and decoded {decoded[0]:.3f} to {decoded[1]:.3f}"
    )


def write_book(folder: Path, openings: int, seed: int) -> list[list[str]]:
    """In one hasty hand. Gives each opening's names."""
    rng, book, names = Random(f"adapting {seed}"), BOOKS[0], []
    hand = PenHand(rng)
    hand.scrawl, hand.haste = 1, 0.35
    habits = Habits(Language.FINNISH, hand, Penmanship().print(rng), row_rules=0.25, header_lines=2)
    streams = [(way, moves(rng, habits.language, book.parish, date(1890, 1, 2), 2)) for way in Direction]
    for number in range(1, openings + 1):
        sheet, pages = draw_opening(book.form, habits, streams, 0.8 * SIZE[0] * SIZE[1], rng)
        cv2.imwrite(str(folder / f"{number}.jpg"), photograph(sheet, SIZE, rng, WEAR).image)
        names.append([move.texts[Role.NAME] for page in pages for move in page])
    return names


def on_book(openings: int, seed: int) -> None:
    with TemporaryDirectory() as scratch:
        (scans := Path(scratch, "book")).mkdir()
        names, out = write_book(scans, openings, seed), Path(scratch, "records.csv")
        for more in ([], ["--adapt"]):
            began = time.monotonic()
            extract.main([str(scans), "--reader", BUILTIN, "--parish", "hollola", "--out", str(out), *more])
            seconds, truths, texts = time.monotonic() - began, [], []
            with out.open(encoding="utf-8-sig", newline="") as file:
                rows = list(csv.DictReader(file))
            for number, own in enumerate(names, 1):
                found = [row["name_text"] for row in rows if row["image"] == f"{number}.jpg"] or [""]
                truths += own
                texts += [process.extractOne(name, found, scorer=fuzz.ratio)[0] for name in own]
            print(
                f"{len(truths)} synthetic names",
                *more,
                f"CER {error_rate(truths, texts):.3f}, {seconds:.0f} s",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    kinds = parser.add_subparsers(dest="kind", required=True)
    of_lines, of_book = kinds.add_parser("lines"), kinds.add_parser("book")
    of_lines.add_argument("parquet", type=Path)
    of_lines.add_argument("groups", nargs="+")
    of_book.add_argument("--openings", type=int, default=12)
    of_book.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.kind == "book":
        on_book(options.openings, options.seed)
        return
    lines = collect([options.parquet]).lines
    others = (line.text for line in lines if not is_held_out(line.page))
    known = Counter(word.lower() for text in others for word in words(text))
    for group in options.groups:
        own = [line for line in lines if line.group == group and is_held_out(line.page)]
        if not own:
            parser.error(f"{group} is no held-out parish")
        print(f"{group}: {on_lines(own, known)}", flush=True)


if __name__ == "__main__":
    main()
