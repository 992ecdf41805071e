"""A conditional random field over a book's pages, in which each is tied to the last one of either side.

Every weight is a log odds: of arrivals against departures for a page's own features, and of one direction
against two for a tie's. `muutto train interpreter` fits them.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from extraction.pipeline.interpretation.entries.direction_features import OWN_FEATURES, TIE_FEATURES
from extraction.pipeline.interpretation.people.chain import forward_backward
from extraction.pipeline.interpretation.sequence_model import FOLDER

WEIGHTS = FOLDER / "directions.json"
COPIED = 40.0  # log odds
# A state is the directions of a page and of the two before it, with 1 for arrivals and -1 for departures.
_STATES = list(product((1, -1), (1, -1), (1, -1)))
_SIGNS = np.array([(own, own * previous, own * second) for own, previous, second in _STATES])
_STEPS = np.pad([[later[1:] == earlier[:2] for later in _STATES] for earlier in _STATES], (0, 1), "maximum")


def expected_signs(odds: np.ndarray, lengths: Sequence[int], same_side: np.ndarray) -> np.ndarray:
    """For each page of these books, the mean of its direction, and of its agreement in each tie.

    `odds` has a row for each page: its own log odds, and those of its ties to the other side and to its own.
    Before a page on the `same_side` as the last, a stand-in keeps the other side's direction in the chain.
    """
    places = np.arange(len(odds)) + np.cumsum(same_side)
    chain = np.tile([0, 0, COPIED], (places[-1] + 1, 1))
    chain[places] = odds
    lengths = np.diff(places[np.cumsum(lengths) - 1], prepend=-1).tolist()
    return forward_backward(chain @ _SIGNS.T / 2, lengths, _STEPS.astype(float)).states[places] @ _SIGNS


@dataclass(frozen=True, slots=True, eq=False)
class DirectionModel:
    own: np.ndarray  # in the order of OWN_FEATURES
    ties: np.ndarray

    def save(self, path: Path) -> None:
        weights = np.concatenate([self.own, self.ties]).round(2).tolist()
        named = dict(zip((*OWN_FEATURES, *TIE_FEATURES), weights, strict=True))
        path.write_text(json.dumps(named, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "DirectionModel":
        named = json.loads(path.read_text(encoding="utf-8"))
        return cls(*(np.array([named[name] for name in names]) for names in (OWN_FEATURES, TIE_FEATURES)))


@cache
def shipped_model() -> DirectionModel:
    return DirectionModel.load(WEIGHTS)
