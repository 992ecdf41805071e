"""How sure the reading of each word of a name is. This module needs no Django."""

from collections.abc import Sequence
from dataclasses import dataclass

SURE_WORD = 0.7  # of the words that are at least this likely, nine in ten are right


@dataclass(frozen=True, slots=True)
class WordReading:
    """One word of a name cell, between spaces."""

    text: str
    probability: float  # that its letters are right
    runners_up: tuple[tuple[str, float], ...] = ()  # other words that it may be, likeliest first


def mostly_unsure(readings: Sequence[WordReading]) -> bool:
    """Whether a whole name is in doubt, and not only one of its parts."""
    unsure = [word.probability < SURE_WORD for word in readings if any(map(str.isalpha, word.text))]
    return 2 * sum(unsure) > len(unsure)
