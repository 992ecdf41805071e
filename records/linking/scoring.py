"""Match weights: the logarithm of the odds that two appearances are of one person."""

import json
from collections.abc import Iterator
from functools import cache
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from records.linking.blocking import candidates
from records.linking.comparisons import LEVELS, Comparison, compare, is_credible

WEIGHTS = Path(__file__).with_name("weights.json")  # made by `muutto train linkage`
LEAST_WEIGHT = log(1 / 4)  # a weaker match is neither a link nor much of a rival to one

# For each comparison, a row a level: its weight, and what each unit of the amount adds.
Weights = dict[str, np.ndarray]


class Match(NamedTuple):
    earlier: int
    later: int
    weight: float
    levels: bytes  # one for each comparison

    @property
    def agreement(self) -> dict[str, str]:
        return {name: levels[at] for (name, levels), at in zip(LEVELS.items(), self.levels, strict=True)}


@cache
def read_weights(path: Path = WEIGHTS) -> Weights:
    stored = json.loads(path.read_bytes())
    return {name: np.array([stored[name][level] for level in levels]) for name, levels in LEVELS.items()}


def write_weights(weights: Weights, path: Path) -> None:
    named = {
        name: dict(zip(LEVELS[name], rows.round(3).tolist(), strict=True)) for name, rows in weights.items()
    }
    lines = (f"  {json.dumps(name)}: {json.dumps(levels)}" for name, levels in named.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def weigh(found: dict[str, Comparison], weights: Weights) -> np.ndarray:
    parts = (
        weights[name][level, 0] + weights[name][level, 1] * amount for name, (level, amount) in found.items()
    )
    return np.sum(list(parts), axis=0)


def matches(pool: np.ndarray, is_new: np.ndarray, weights: Weights | None = None) -> Iterator[Match]:
    """Those between the new appearances and the whole pool, which holds them too."""
    for a, b in candidates(pool, is_new):
        found = compare(a, b)
        weight = weigh(found, weights or read_weights()).round(3)
        kept = (weight >= LEAST_WEIGHT) & is_credible(found)
        levels = np.column_stack([found[name].level[kept] for name in LEVELS]).view(f"V{len(LEVELS)}").ravel()
        yield from map(
            Match, a.id[kept].tolist(), b.id[kept].tolist(), weight[kept].tolist(), levels.tolist()
        )
