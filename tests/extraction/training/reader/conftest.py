from random import Random

import cv2
import numpy as np
import pytest

from extraction.training.handwriting import CellTexts
from extraction.training.handwriting.pen import PenHand
from extraction.training.handwriting.writing import stamp


@pytest.fixture(scope="session")
def clerks_lines():
    """Synthetic names in one tidy hand: grey image and text."""
    rng = Random(4)
    hand, lines = PenHand(rng), []
    hand.slant, hand.ascent = 0.5, 0.8
    for text in (CellTexts(rng).name()[:28].strip() for _ in range(40)):
        writing = hand.write(text, rng)
        ink = np.zeros((60, writing.width + 20), np.uint8)
        stamp(ink, writing.ink, 10, round(37 - writing.baseline))
        lines.append((220 - ink // 4 * 3, text))
    return lines


@pytest.fixture
def crops(tmp_path, clerks_lines):
    """A folder as the review screens export it: two books of labelled crops."""
    for index, (image, text) in enumerate(clerks_lines[:8]):
        book = tmp_path / "crops" / ("first", "second")[index % 2]
        book.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(book / f"line.{index}.png"), image)
        (book / f"line.{index}.gt.txt").write_text(text + "\n", encoding="utf-8")
    return tmp_path / "crops"
