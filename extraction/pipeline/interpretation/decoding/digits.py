"""How a hand's figures are misread. Running numbers show it, since their order tells what was written."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from records.domain.cells import Line
from records.domain.frames import Frame

DIGITS = "0123456789"
USUAL_READINGS = 8.0  # so many right readings of each digit are taken for granted
WEIGHT = 0.5  # the frames already hold some of the same doubt


def digit_confusions(numbers: Iterable[tuple[int, str]]) -> np.ndarray:
    """Written x read: how often each digit was taken for each other, in numbers and their readings."""
    seen = USUAL_READINGS * np.eye(len(DIGITS))
    for number, text in numbers:
        written, read = str(number), text.strip(" .,")
        for digit, char in zip(written, read, strict=True) if len(written) == len(read) else ():
            if char in DIGITS:
                seen[int(digit), int(char)] += 1
    return seen / seen.sum(axis=1, keepdims=True) * (1 - np.eye(len(DIGITS)))


def with_confusions(line: Line, confusions: np.ndarray) -> Line:
    """The line, with each digit's chance shared by those that this hand's reader takes for it."""
    return replace(line, frames=tuple(_widened(frame, confusions) for frame in line.frames))


def _widened(frame: Frame, confusions: np.ndarray) -> Frame:
    best, sureness = frame[0]
    if len(best) != 1 or best not in DIGITS:
        return frame
    others = dict(frame[1:])
    for digit in np.flatnonzero(confusions[:, int(best)]):
        others[DIGITS[digit]] = min(
            others.get(DIGITS[digit], 0) + WEIGHT * sureness * float(confusions[digit, int(best)]), sureness
        )
    return (frame[0], *sorted(others.items(), key=lambda choice: -choice[1]))
