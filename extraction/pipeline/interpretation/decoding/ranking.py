"""The probability of each candidate for a word: a small fitted network over the candidates' features.

A word's candidates share their probability with "none of these", whose score is 0.
`python -m extraction.training.name_ranking` fits it.
"""

import json
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from extraction.pipeline.interpretation.decoding.candidates import Candidates
from extraction.pipeline.interpretation.words.lexicon import read_data

WEIGHTS_FILE = "name_ranking.json"


@dataclass(frozen=True, slots=True)
class Ranker:
    features: list[str]
    direct: np.ndarray  # a weight for each feature
    into_hidden: np.ndarray  # features x hidden units
    hidden_bias: np.ndarray
    from_hidden: np.ndarray
    bias: np.ndarray

    def probabilities(self, found: Candidates) -> np.ndarray:
        values = np.column_stack([found.features[name] for name in self.features])
        hidden = np.tanh(values @ self.into_hidden + self.hidden_bias)
        odds = np.exp(values @ self.direct + hidden @ self.from_hidden + self.bias)
        probabilities: np.ndarray = odds / (1 + np.bincount(found.word, odds))[found.word]
        return probabilities


@lru_cache(1)
def ranker() -> Ranker:
    stored = json.loads(read_data(WEIGHTS_FILE))
    return Ranker(stored.pop("features"), **{name: np.array(values) for name, values in stored.items()})
