"""Checks a reader on a few known lines before it is given a book."""

from collections import defaultdict

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.recognition.readers.protocol import Reader, ReaderError

KNOWN_LINES = (
    "Anna Maria",
    "Helsinki 1875",
    "Johan Henrik",
    "Hämäläinen Borgå",
    "Sjöblom från Malmö",
    "Björk på gården",
)
# Any model of Latin script does far better, and a wrong dictionary or input size far worse.
WORST_ERROR_RATE = 0.4
# What a sound model may take each letter for: one that knows no Finnish drops the marks.
MAY_BE_READ_AS = {"å": "åaä", "ä": "äa", "ö": "öo", "a": "a", "o": "o"}
_UNMARKED = str.maketrans("åäö", "aao")
MARGIN, BASELINE = 12, 46


def printed_line(text: str) -> np.ndarray:
    """Pillow's own font has no å, ä or ö, so their marks are drawn."""
    font, plain = ImageFont.load_default(40), text.translate(_UNMARKED)
    image = Image.new("L", (round(font.getlength(plain)) + 2 * MARGIN, 64), 255)
    draw = ImageDraw.Draw(image)
    draw.text((MARGIN, BASELINE), plain, fill=0, font=font, anchor="ls")
    for at, letter in enumerate(text):
        x = MARGIN + (font.getlength(plain[:at]) + font.getlength(plain[: at + 1])) / 2
        if letter == "å":
            draw.circle((x, BASELINE - 29), 5, outline=0, width=2)
        elif letter in "äö":
            for offset in (-5, 5):
                draw.circle((x + offset, BASELINE - 28), 2, fill=0)
    return np.asarray(image)


def prove(reader: Reader) -> None:
    read = [line.text for line in reader.read([printed_line(text) for text in KNOWN_LINES])]
    known, found = " ".join(KNOWN_LINES), " ".join(read)
    errors = Levenshtein.distance(found.lower(), known.lower())
    if errors > WORST_ERROR_RATE * len(known) or _swaps_a_letter(known, found):
        raise ReaderError(
            f"it read the known lines {list(KNOWN_LINES)} as {read}, so its dictionary or input size is wrong"
        )


def _swaps_a_letter(known: str, found: str) -> bool:
    """Whether a letter is read as the same other one wherever it is read. A weak reader errs less evenly."""
    readings = defaultdict(list)
    for step in Levenshtein.opcodes(known, found):
        pairs = zip(
            known[step.src_start : step.src_end], found[step.dest_start : step.dest_end], strict=False
        )
        for letter, reading in pairs:
            readings[letter].append(reading.lower())
    return any(
        len(readings[letter]) > 1 and len(set(readings[letter])) == 1 and readings[letter][0] not in allowed
        for letter, allowed in MAY_BE_READ_AS.items()
    )
