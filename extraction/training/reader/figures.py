"""Numbers and dates put together from real digits."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from string import digits

import cv2
import numpy as np

from extraction.training.handwriting.stacking import stacked
from extraction.training.handwriting.writing import X_HEIGHT, Writing, assemble
from extraction.training.reader.lines import LabelledLine

Digits = dict[str, list[np.ndarray]]  # the ink of each digit's examples

INKED = 80  # of 255
SHORTEST = 0.45  # of its crop's height: anything lower is a fragment of a broken stroke
WIDEST = 1.5  # of its own height: anything wider has a neighbour or a rule attached
HEIGHTS = (1.25, 1.9)  # in x-heights


def real_digits(lines: Sequence[LabelledLine]) -> Digits:
    """The digits of crops that show one each, without the stops, rules and neighbours around them."""
    found = defaultdict(list)
    for line in lines:
        if len(line.text) == 1 and line.text in digits and (ink := _central_stroke(line.ink)) is not None:
            found[line.text].append(ink)
    return dict(found)


def _central_stroke(ink: np.ndarray) -> np.ndarray | None:
    count, labels, boxes, centres = cv2.connectedComponentsWithStats((ink > INKED).astype(np.uint8))
    if count < 2:
        return None
    off_centre = np.abs(centres[1:, 0] / ink.shape[1] - 0.5)
    best = 1 + int((boxes[1:, cv2.CC_STAT_AREA] * (0.5 - off_centre)).argmax())
    left, _, width, height, _ = boxes[best]
    cut_off = left == 0 or left + width == ink.shape[1]
    if cut_off or height < SHORTEST * len(ink) or width > WIDEST * height:
        return None
    kept = cv2.dilate((labels == best).astype(np.uint8), np.ones((3, 3), np.uint8))
    return Writing(ink * kept, 0).trimmed().ink


class FigureHand:
    """Writes numbers and stacked dates, with a size, slant and spacing of its own."""

    def __init__(self, examples: Digits, rng: Random) -> None:
        self.examples = examples
        self.height = rng.uniform(*HEIGHTS) * X_HEIGHT
        self.slant = rng.uniform(-0.55, 0.1)  # the clerks who wrote the digits leant far to the right
        self.breadth = rng.uniform(0.7, 1.1)
        self.overlap = rng.uniform(0.05, 0.4)

    def can_write(self, text: str) -> bool:
        return all(part and set(part) <= self.examples.keys() for part in text.split("/", 1))

    def write(self, text: str, rng: Random) -> Writing:
        numbers = [self._number(part, rng) for part in text.split("/")]
        return numbers[0] if len(numbers) == 1 else stacked(numbers[0], numbers[1], rng)

    def _number(self, text: str, rng: Random) -> Writing:
        pieces, x = [], 0.0
        for digit in text:
            ink = rng.choice(self.examples[digit])
            height = self.height * rng.gauss(1, 0.06) * (rng.uniform(0.7, 1) if digit == "0" else 1)
            piece = Writing(ink, len(ink)).scaled(height / len(ink), self.breadth).raised(rng.gauss(0, 0.8))
            pieces.append((x, piece))
            x += max(piece.width - self.overlap * self.height * self.breadth, 0.3 * self.height)
        return assemble(pieces).slanted(self.slant)
