"""Checks a reader on a few known lines before it is given a book."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.recognition.readers.protocol import Reader, ReaderError

KNOWN_LINES = ("Anna Maria", "Helsinki 1875", "Johan Henrik")
# Any model of Latin script does far better, and a wrong dictionary or input size far worse.
WORST_ERROR_RATE = 0.4


def printed_line(text: str) -> np.ndarray:
    font = ImageFont.load_default(40)
    image = Image.new("L", (round(font.getlength(text)) + 24, 64), 255)
    ImageDraw.Draw(image).text((12, 46), text, fill=0, font=font, anchor="ls")
    return np.asarray(image)


def prove(reader: Reader) -> None:
    read = [line.text for line in reader.read([printed_line(text) for text in KNOWN_LINES])]
    known = " ".join(KNOWN_LINES).lower()
    if Levenshtein.distance(" ".join(read).lower(), known) > WORST_ERROR_RATE * len(known):
        raise ReaderError(
            f"it read the known lines {list(KNOWN_LINES)} as {read}, so its dictionary or input size is wrong"
        )
