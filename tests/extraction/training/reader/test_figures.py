from random import Random

import numpy as np

from extraction.training.handwriting.pen import PenHand
from extraction.training.handwriting.writing import stamp
from extraction.training.reader.figures import FigureHand, real_digits
from extraction.training.reader.lines import LabelledLine


def test_single_digits_are_freed_of_their_rules():
    rng, crops = Random(4), []
    hand = PenHand(rng)
    for digit in "2356":
        ink = np.zeros((48, 64), np.uint8)
        written = hand.write(digit, rng).scaled(1.3)
        stamp(ink, written.ink, 32 - written.width // 2, 6)
        ink[:, 61:63] = 255
        crops.append(LabelledLine(ink, digit, "source", "book", "page"))
    digits = real_digits(crops)
    assert all(ink.shape[1] < 45 for (ink,) in digits.values())

    figures = FigureHand(digits, rng)
    assert figures.can_write("23/5") and not any(map(figures.can_write, ("27", "2/", "2/3/5", "Aho")))


def test_a_number_has_its_digits_in_order():
    shades = {"2": 60, "3": 120, "5": 180, "6": 240}
    bars = {digit: [np.full((30, 24), shade, np.uint8)] for digit, shade in shades.items()}
    rng = Random(4)
    for number in ("235", "62", "536") * 5:
        ink = FigureHand(bars, rng).write(number, rng).ink.astype(int)
        middles = {digit: np.median(np.nonzero(abs(ink - shades[digit]) < 3)[1]) for digit in number}
        assert "".join(sorted(middles, key=middles.get)) == number
