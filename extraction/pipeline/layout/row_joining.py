"""Joins the lines of an entry into one row, by a small fitted network over the gaps between them.

`python -m extraction.training.row_joining` fits it.
"""

import json
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.special import expit

from extraction.pipeline.layout.rows import Row, parting

WEIGHTS_FILE = Path(__file__).with_name("row_joining.json")
SURELY_ONE = 0.7  # interpreting can join two rows, but cannot part two entries
NARROW = 2.2  # line pitches: a column for a number or a count, which one entry fills once
WIDEST_GAP = 3.0  # line pitches
PLAINLY_RULED, UNPARTED = 0.8, 0.2  # belief in an edge

Features = dict[str, np.ndarray]  # a value for each gap between two lines
# Gives the probability for each gap that it lies within an entry.
Joiner = Callable[[Features], np.ndarray]


def fitted_joiner(features: Features) -> np.ndarray:
    names, weights = _weights()
    values = np.column_stack([features[name] for name in names])
    hidden = np.tanh(values @ weights["into_hidden"] + weights["hidden_bias"])
    return np.asarray(expit(hidden @ weights["from_hidden"] + weights["bias"]))


@cache
def _weights() -> tuple[list[str], dict[str, np.ndarray]]:
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return stored.pop("features"), {name: np.array(values) for name, values in stored.items()}


def join_lines(
    rows: list[Row], edges: list[float], row_edge: np.ndarray, pitch: float, joiner: Joiner = fitted_joiner
) -> list[Row]:
    """Make one row of the lines that are surely one entry's. Two that fill one narrow column never are."""
    if len(rows) < 2:
        return rows
    joined, narrow = rows[:1], set(np.flatnonzero(_narrow(edges, pitch)).tolist())
    for row, chance in zip(rows[1:], joiner(_features(rows, edges, row_edge, pitch)), strict=True):
        if chance > SURELY_ONE and not narrow & row.cells.keys() & joined[-1].cells.keys():
            for column, lines in row.cells.items():
                joined[-1].cells.setdefault(column, []).extend(lines)
        else:
            joined.append(row)
    return joined


def _narrow(edges: list[float], pitch: float) -> np.ndarray:
    return np.diff(edges) < NARROW * pitch


def _features(rows: list[Row], edges: list[float], row_edge: np.ndarray, pitch: float) -> Features:
    ys = np.array([row.y for row in rows])
    edge = np.array([parting(above, below, edges, row_edge)[1] for above, below in pairwise(ys)])
    written = np.array([[column in row.cells for column in range(len(edges) - 1)] for row in rows])
    above, below = written[:-1], written[1:]
    narrow, fullest = _narrow(edges, pitch), np.quantile(written.sum(axis=1), 0.9)
    fill = written.sum(axis=1) / fullest
    ink = np.array([sum(line.length for line in row.lines) for row in rows], float)
    ink /= np.quantile(ink, 0.9)
    own = {
        "edge": edge,
        "gap": np.minimum(np.diff(ys) / pitch, WIDEST_GAP),
        "columns_begun": (below & ~above).sum(axis=1) / fullest,
        "columns_ended": (above & ~below).sum(axis=1) / fullest,
        "narrow_in_both": np.minimum((above & below & narrow).sum(axis=1), 3),
        "narrow_below": np.minimum((below & narrow).sum(axis=1), 3),
        "fill_below": fill[1:],
        "ink_below": ink[1:],
    }
    around: dict[str, np.ndarray] = {}
    for name, values in own.items():
        padded = np.pad(values, 1, "median")
        around |= {f"{name}_before": padded[:-2], f"{name}_after": padded[2:]}
    table = {
        "plain_edges": (edge > PLAINLY_RULED).mean(),
        "no_edges": (edge < UNPARTED).mean(),
        "strongest_edges": np.quantile(edge, 0.9),
        "usual_edge": np.median(edge),
        "usual_fill": fill.mean(),
        "usual_narrow_in_both": own["narrow_in_both"].mean(),
    }
    return own | around | {name: np.full(len(edge), value) for name, value in table.items()}
