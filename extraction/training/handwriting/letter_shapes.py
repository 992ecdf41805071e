"""Reads data/letter_shapes.txt, whose head explains the notation."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

SMOOTH, CORNER, LIFT = 0, 1, 2  # what the pen does at a point
UNITS_AN_X_HEIGHT = 10


@dataclass(frozen=True, slots=True)
class LetterShape:
    points: np.ndarray  # x + yj in x-heights, y upwards
    turns: np.ndarray
    lead_in: int  # the points before this index need a previous letter
    body: int  # the points from this index on are added afterwards
    joins: bool


@cache
def letter_shapes() -> dict[str, list[LetterShape]]:
    shapes = defaultdict(list)
    source = files(__package__) / "data" / "letter_shapes.txt"
    for line in source.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            character, *tokens = line.split()
            shapes[character].append(_parse(tokens))
    return dict(shapes)


def _parse(tokens: list[str]) -> LetterShape:
    points: list[complex] = []
    turns: list[int] = []
    lead_in = body = 0
    for token in tokens:
        if token == ">":
            lead_in = len(points)
        elif token in "|+":
            turns[-1] = LIFT
            body = len(points) if token == "+" else body
        elif token != "~":
            x, y = token.rstrip("!").split(",")
            points.append(complex(float(x), float(y)) / UNITS_AN_X_HEIGHT)
            turns.append(CORNER if token.endswith("!") else SMOOTH)
    turns[-1] = LIFT
    return LetterShape(np.array(points), np.array(turns), lead_in, body or len(points), "~" in tokens)
