"""What decoding does to names that no word list has seen: real transcriptions, in synthetic hands.

python -m benchmarks.name_decoding FOLDER
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random

from rapidfuzz.distance import Levenshtein

from benchmarks.interpretation.books import read_books
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.decoding.name_cells import decode_names
from extraction.pipeline.recognition.readers import Reader, load_reader
from extraction.training.handwriting.pen import PenHand
from extraction.training.reader.framing import Framer
from records.domain.cells import Line

NAMES_A_HAND = 40
ROUNDS = 3
IN_WORD_LIST = "pielavesi"


def unseen_names(folder: Path) -> list[str]:
    books = [(facts, openings) for facts, openings in read_books(folder) if facts.parish != IN_WORD_LIST]
    names = (entry.name_text for facts, openings in books for entry in interpret(openings, facts).entries)
    return [name for name in names if len(name) > 8 and "?" not in name]


def read_pages(names: Sequence[str], reader: Reader) -> list[list[tuple[str, Line]]]:
    """Each name with its reading, for each of some hasty hands."""
    rng, pages = Random("name decoding"), []
    for start in [*range(0, len(names), NAMES_A_HAND)] * ROUNDS:
        hand, framer, own = PenHand(rng), Framer(rng), names[start : start + NAMES_A_HAND]
        hand.scrawl = rng.uniform(0.6, 1.8)
        crops = [255 - framer.frame(hand.write(name, rng), name) for name in own]
        pages.append(list(zip(own, reader.read(crops), strict=True)))
    return pages


def measure(pages: list[list[tuple[str, Line]]]) -> str:
    plain = decoded = length = mended = spoilt = words = 0
    for page in pages:
        for (name, line), found in zip(page, decode_names([(line,) for _, line in page])[0], strict=True):
            text = found.text
            plain += Levenshtein.distance(_letters(name), _letters(line.text))
            decoded += Levenshtein.distance(_letters(name), _letters(text))
            length += len(_letters(name))
            true, before, after = (set(map(_letters, own.split())) for own in (name, line.text, text))
            mended += len(true & after - before)
            spoilt += len(true & before - after)
            words += len(true)
    return (
        f"CER {plain / length:.3f} as read, {decoded / length:.3f} decoded; "
        f"of {words:,} words, {mended:,} mended and {spoilt:,} spoilt"
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the development set's PAGE XML")
    parser.add_argument("--reader", default="builtin")
    options = parser.parse_args()
    names = unseen_names(options.folder)
    print(f"{len(names)} names:", measure(read_pages(names, load_reader(options.reader))))


if __name__ == "__main__":
    main()
