from random import Random

import cv2
import numpy as np
import pytest

from extraction.pipeline.layout.regions import TextLine
from extraction.pipeline.recognition.crops.short_lines import Stacks
from extraction.pipeline.recognition.crops.stacked_dates import unstacked
from extraction.pipeline.recognition.readers import load_reader
from extraction.training.handwriting.pen import PenHand
from extraction.training.handwriting.writing import stamp

PITCH, HEIGHT = 60, 72
DATES = [f"{day}/{month}" for month in (2, 4, 9, 12) for day in (3, 16, 28)]


@pytest.fixture(scope="module")
def reader():
    return load_reader("builtin")


def column_of(texts, seed, step, ruled=False):
    rng = Random(seed)
    hand = PenHand(rng)
    hand.fraction_bar, hand.scrawl, hand.slant, hand.letter_gap = True, 0, 0.4, 0.3
    ink, lines = np.zeros((step * (len(texts) + 2), 160), np.uint8), []
    for row, text in enumerate(texts, 1):
        writing, y = hand.write(text, rng), row * step
        stamp(ink, writing.ink, 50, round(y + 10 - writing.baseline))
        lines.append(TextLine(50, 50 + writing.width, y))
        if ruled:
            cv2.line(ink, (0, y + step // 2), (160, y + step // 2), 200, 2)
    return 255 - ink, lines


def read(reader, ink, lines, pitch=PITCH):
    crops = Stacks(ink, 1, HEIGHT, pitch, {}, reader).cut(lines, lines)
    return [line.text for line in reader.read([crops[line].image for line in lines])]


@pytest.mark.parametrize("found_at", [(0,), (-13,), (13,), (-13, 13)], ids=str)
def test_a_date_is_read_whole_and_once_however_its_line_was_found(reader, found_at):
    right = 0
    for seed in range(3):
        ink, lines = column_of(DATES, seed, 2 * PITCH)
        found = [TextLine(line.left, line.right, line.y + down) for line in lines for down in found_at]
        texts = np.reshape(read(reader, ink, found), (len(DATES), -1))
        right += sum("".join(parts) == date for parts, date in zip(texts, DATES, strict=True))
    assert right >= 0.85 * 3 * len(DATES)


@pytest.mark.parametrize("seed", range(3))
def test_two_entries_days_with_a_rule_between_are_no_date(reader, seed):
    ink, lines = column_of(list("23577912"), seed, 44, ruled=True)
    assert not any("/" in text for text in read(reader, ink, lines, pitch=44))


def test_any_ink_unstacks_to_lines_or_to_nothing():
    noise, lines = np.random.default_rng(0), []
    for _ in range(200):
        window = cv2.blur(noise.integers(0, 256, noise.integers(4, 70, 2), np.uint8), (5, 1))
        lines += unstacked(window, noise.uniform(-5, 75), noise.uniform(2, 80))
    assert lines and all(line.ndim == 2 and line.size for line in lines)
