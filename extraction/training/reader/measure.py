"""How well lines are read, and how honestly the confidences say so."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from extraction.training.reader.alphabet import in_alphabet
from extraction.training.reader.lines import LabelledLine
from records.domain.cells import Line

ALL = "all"
CONFIDENCE_BINS = 10


@dataclass(frozen=True, slots=True)
class Score:
    lines: int
    error_rate: float  # edits for each character of the truth
    bare_error_rate: float  # the same without case, spaces and stops
    exact: float
    confidence: float  # the mean, which should equal `exact`
    miscalibration: float  # the gap between those two within tenths of confidence, averaged

    def __str__(self) -> str:
        return (
            f"{self.lines:6,} lines  CER {self.error_rate:.3f}  bare CER {self.bare_error_rate:.3f}  "
            f"exact {self.exact:.3f}  confidence {self.confidence:.3f}  off by {self.miscalibration:.3f}"
        )


def scores(truth: Sequence[LabelledLine], read: Sequence[Line]) -> dict[str, Score]:
    """For each group, and for `ALL`."""
    groups = defaultdict(list)
    for line, reading in zip(truth, read, strict=True):
        groups[line.group].append((line.text, reading))
    everything = [pair for pairs in groups.values() for pair in pairs]
    return {group: _score(pairs) for group, pairs in sorted(groups.items())} | {ALL: _score(everything)}


def _score(pairs: list[tuple[str, Line]]) -> Score:
    texts = [(truth, in_alphabet(line.text) or line.text) for truth, line in pairs]
    right = np.array([truth == text for truth, text in texts])
    confidences = np.array([line.confidence for _, line in pairs])
    bins = np.minimum(confidences * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    return Score(
        lines=len(pairs),
        error_rate=_error_rate(texts),
        bare_error_rate=_error_rate([(_bare(truth), _bare(text)) for truth, text in texts]),
        exact=float(right.mean()),
        confidence=float(confidences.mean()),
        miscalibration=float(np.abs(np.bincount(bins, confidences - right)).sum() / len(pairs)),
    )


def _error_rate(texts: list[tuple[str, str]]) -> float:
    edits = sum(Levenshtein.distance(truth, text) for truth, text in texts)
    return edits / max(sum(len(truth) for truth, _ in texts), 1)


def _bare(text: str) -> str:
    return re.sub(r"[\s.,:;]", "", text.lower())
