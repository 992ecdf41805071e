from random import Random

import numpy as np

from extraction.pipeline.recognition.readers import load_reader
from extraction.training.handwriting.pen import PenHand
from extraction.training.handwriting.writing import stamp
from extraction.training.reader.figures import FigureHand, real_digits
from extraction.training.reader.lines import LabelledLine


def test_single_digits_are_freed_of_their_rules_and_make_other_numbers():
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
    numbers = ["235", "62", "536"]
    read = load_reader("builtin").read([255 - np.pad(figures.write(text, rng).ink, 9) for text in numbers])
    assert [line.text for line in read] == numbers
