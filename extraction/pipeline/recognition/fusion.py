"""Joins two readers' evidence for the same lines into one reading, as ROVER does for speech.

The two confusion networks are aligned, and each character's probabilities multiplied. How far each reader is
trusted follows from the lines themselves: the better one seldom contradicts what the other is sure of.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

from extraction.pipeline.recognition.ctc_decoding import (
    CHOICES_A_FRAME,
    DIGITS,
    LEAST_PROBABILITY,
    SURE_BLANK,
)
from records.domain.cells import Line
from records.domain.frames import Frame, peaks

SURE_CHARACTER = 0.95
USUAL_CHARACTERS, USUAL_CONTRADICTION = 20, 0.1  # what is assumed of a reader before it has been seen
UNNAMED = 0.005  # the chance of a character that a reader did not think of
SHARPENING = 1.15  # two readers' errors are partly independent, so their weights sum to more than one
MISMATCH = 0.05  # the least agreement of two frames: pairing them is better than leaving both unpaired
GAP = 0.15
_NOTHING: Frame = (("", 0.9),)

Pairs = list[tuple[Frame, Frame]]


def aligned(first: Line, second: Line) -> Pairs:
    """Two readings of a line, character against character. Empty if the second reader saw nothing."""
    return _aligned(_network(first), _network(second)) if second.text else []


def trust_in_second(lines: Iterable[Pairs]) -> float:
    """Its share of the weight, from 0 to 1."""
    pairs = [pair for line in lines for pair in line]
    first_wrong, second_wrong = _contradicted([(other, one) for one, other in pairs]), _contradicted(pairs)
    return first_wrong**2 / (first_wrong**2 + second_wrong**2)


def fused(line: Line, pairs: Pairs, trust: float) -> Line:
    """`line` with the text and frames that both readings support."""
    if not pairs:
        return line
    frames = [_product(dict(first), dict(second), trust) for first, second in pairs]
    return replace(
        line,
        text=" ".join("".join(frame[0][0] for frame in frames).split()),
        confidence=round(math.prod(frame[0][1] for frame in frames), DIGITS),
        frames=tuple(part for frame in frames for part in (frame, SURE_BLANK)),
    )


def _contradicted(pairs: Pairs) -> float:
    """How often the latter of a pair has another character than the one that the former is sure of."""
    differ = [
        one[0][0] != other[0][0]
        for one, other in pairs
        if one[0][0].isalnum() and one[0][1] >= SURE_CHARACTER
    ]
    return (sum(differ) + USUAL_CHARACTERS * USUAL_CONTRADICTION) / (len(differ) + USUAL_CHARACTERS)


def _network(line: Line) -> list[Frame]:
    """A reader without frames is taken to be equally sure of each character."""
    if line.frames:
        return peaks(line.frames)
    return [((char, line.confidence ** (1 / len(line.text))),) for char in line.text]


def _aligned(first: list[Frame], second: list[Frame]) -> Pairs:
    """The pairing, in order, under which the two agree most."""
    alone = [[math.log(GAP + dict(frame).get("", 0)) for frame in frames] for frames in (first, second)]
    others = [{char.lower(): chance for char, chance in reversed(frame)} for frame in second]
    best: list[list[tuple[float, int, int]]] = [
        [] for _ in range(len(first) + 1)
    ]  # a score and its last step
    for i, row in enumerate(best):
        for j in range(len(second) + 1):
            ways = [] if i or j else [(0.0, 0, 0)]
            if i:
                ways.append((best[i - 1][j][0] + alone[0][i - 1], 1, 0))
            if j:
                ways.append((row[j - 1][0] + alone[1][j - 1], 0, 1))
            if i and j:
                agreement = sum(chance * others[j - 1].get(char.lower(), 0) for char, chance in first[i - 1])
                ways.append((best[i - 1][j - 1][0] + math.log(MISMATCH + agreement), 1, 1))
            row.append(max(ways))
    pairs, i, j = [], len(first), len(second)
    while i or j:
        _, down, across = best[i][j]
        i, j = i - down, j - across
        pairs.append((first[i] if down else _NOTHING, second[j] if across else _NOTHING))
    return pairs[::-1]


def _product(first: dict[str, float], second: dict[str, float], trust: float) -> Frame:
    weights = {
        char: ((first.get(char, 0) + UNNAMED) ** (1 - trust) * (second.get(char, 0) + UNNAMED) ** trust)
        ** SHARPENING
        for char in first | second
    }
    total = sum(weights.values())
    likeliest = sorted(weights, key=weights.__getitem__, reverse=True)[:CHOICES_A_FRAME]
    return tuple(
        (char, round(weights[char] / total, DIGITS))
        for char in likeliest
        if weights[char] >= LEAST_PROBABILITY * total
    )
