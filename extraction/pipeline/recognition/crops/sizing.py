"""Finds the size and breadth at which a reader is surest of some handwriting.

Clerks write large or small, wide or cramped. How sure a reader is of each letter follows closely
how often it is right, so a few trial lines settle this without knowing what they say.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from extraction.pipeline.recognition.readers import Reader
from records.domain.cells import Line

STEPS = {"stretch": 1.3, "size": 1.2}
MOST_STEPS = 2
SURE = 0.35  # a reader with less doubt has little to gain
LEAST_GAIN = 0.04  # of the doubt; less is chance


@dataclass(frozen=True, slots=True)
class Fit:
    size: float = 1.0  # of the letters in a crop
    stretch: float = 1.0  # of their breadth, after that


def best_fit(trial: Callable[[Fit], Sequence[np.ndarray]], reader: Reader) -> Fit:
    """Search for the fit that leaves the reader least in doubt. `trial` cuts a few lines for any fit."""
    best = Fit()
    least = doubt(reader.read(trial(best)))
    if not SURE < least < math.inf:
        return best
    for name, step in STEPS.items():
        start = best
        for factor in (step, 1 / step):
            for _ in range(MOST_STEPS):
                other = replace(best, **{name: getattr(best, name) * factor})
                if (now := doubt(reader.read(trial(other)))) > (1 - LEAST_GAIN) * least:
                    break
                best, least = other, now
            if best != start:
                break
    return best


def doubt(lines: Sequence[Line]) -> float:
    """Measure the surprise of the likeliest reading, per letter. It is 0 for a reader without frames."""
    letters = sum(len(line.text.replace(" ", "")) for line in lines)
    surprise = -sum(math.log(frame[0][1]) for line in lines for frame in line.frames)
    return surprise / letters if letters else math.inf


def sure_letters(line: Line) -> float:
    """Rank the readings of one line. One that gives few letters is no better for being sure of them."""
    letters = len(line.text.replace(" ", ""))
    return letters * (math.exp(-doubt([line])) if line.frames else line.confidence)
