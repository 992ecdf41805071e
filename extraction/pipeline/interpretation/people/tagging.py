"""Tags the words of entries with a linear-chain conditional random field."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import chain, islice, repeat
from pathlib import Path
from threading import Lock
from typing import IO, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from extraction.pipeline.interpretation.people.chain import forward_backward
from extraction.pipeline.interpretation.people.encoding import Encoder
from extraction.pipeline.interpretation.people.features import WORD
from extraction.pipeline.interpretation.people.tags import FACTORS, NAMES, STATES, Style, Tag
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE

MOST_WORDS = 120
KEPT_BUNDLES = 1 << 16
STEP = 1 / 24  # weights are saved as whole numbers of these
WEIGHTS = resources.files(__package__) / "data" / "tagger.npz"
TAGS = tuple(Tag)
STATE_FACTORS = np.array([[factor in state for state in STATES] for factor in FACTORS], dtype=np.float32)
_LARGEST = np.iinfo(np.int8).max
_OF_TAG = STATE_FACTORS[: len(TAGS)].T.astype(np.float64)
_OF_SEX = STATE_FACTORS[[FACTORS.index(MALE), FACTORS.index(FEMALE)]].T.astype(np.float64)


class Word(NamedTuple):
    text: str
    start: int  # in the entry's text
    tag: Tag
    probability: float  # of the tag
    male: float  # the probability that it speaks of a male, if of anybody
    # The probability that it is rightly put in each name field, or rightly left out of it
    for_given: float
    for_patronymic: float
    for_surname: float

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Weights:
    features: Sequence[str]
    emissions: np.ndarray  # feature by factor
    transitions: np.ndarray  # state by state, and last the entry's two ends
    classes: Mapping[str, str]  # folded word: the word lists that it is on

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            features=_packed(self.features),
            emissions=np.clip(np.round(self.emissions / STEP), -_LARGEST, _LARGEST).astype(np.int8),
            transitions=self.transitions.astype(np.float16),
            words=_packed(list(self.classes)),
            classes=_packed(list(self.classes.values())),
        )

    @classmethod
    def load(cls, file: IO[bytes]) -> "Weights":
        with np.load(file) as saved:
            features, words, classes = (
                saved[name].tobytes().decode().split("\n") for name in ("features", "words", "classes")
            )
            return cls(
                features,
                saved["emissions"] * np.float32(STEP),
                saved["transitions"].astype(np.float64),
                dict(zip(words, classes, strict=True)),
            )


def _packed(texts: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(texts).encode(), dtype=np.uint8)


class Tagger:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._rows = {feature: row for row, feature in enumerate(weights.features)}
        # Last comes a row of zeros, for the features that have no weight.
        self._emissions = np.vstack([weights.emissions, np.zeros_like(weights.emissions[:1])])
        self._transitions = np.exp(weights.transitions)
        self._lock = Lock()
        self._sums: np.ndarray  # a row for each of the encoder's bundles
        self._forget()

    def tag(self, texts: Sequence[str], style: Style = Style.UNKNOWN) -> list[list[Word]]:
        """Each text's words with their likeliest tags. Many texts at once take much less time each."""
        matches = [list(WORD.finditer(text))[:MOST_WORDS] for text in texts]
        if not (lengths := [len(own) for own in matches if own]):
            return [[] for _ in texts]
        words = [sys.intern(match[0]) for own in matches for match in own]
        scores = self._scores(words, lengths, style) @ STATE_FACTORS
        states = forward_backward(scores, lengths, self._transitions).states
        tags, sexes = states @ _OF_TAG, states @ _OF_SEX
        tagged = map(
            Word,
            words,
            [match.start() for own in matches for match in own],
            [TAGS[best] for best in tags.argmax(axis=1).tolist()],
            tags.max(axis=1).tolist(),
            (sexes[:, 0] / sexes.sum(axis=1)).tolist(),
            *_right_as_names(tags).T.tolist(),
        )
        return [list(islice(tagged, len(own))) for own in matches]

    def _scores(self, words: Sequence[str], lengths: Sequence[int], style: Style) -> np.ndarray:
        """Each word's weights, summed over its features. A bundle's sum is kept for the next time."""
        with self._lock:
            if self._encoder.count > KEPT_BUNDLES:
                self._forget()
            encoder = self._encoder
            bundles = encoder.encode(words, lengths, style)
            if new := encoder.new_bundles:
                if encoder.count > len(self._sums):
                    self._sums = np.pad(self._sums, ((0, encoder.count), (0, 0)))
                rows = np.fromiter(map(self._rows.get, chain(*new), repeat(len(self._rows))), np.int32)
                ends = np.cumsum([0, *map(len, new)], dtype=np.int32)
                features = csr_array(
                    (np.ones(len(rows), np.float32), rows, ends), (len(new), len(self._emissions))
                )
                self._sums[encoder.count - len(new) : encoder.count] = features @ self._emissions
                new.clear()
            return self._sums[bundles.T].sum(axis=0)

    def _forget(self) -> None:
        self._encoder = Encoder(self.weights.classes)
        self._sums = np.zeros((1, len(FACTORS)), np.float32)


def _right_as_names(tags: np.ndarray) -> np.ndarray:
    names = tags[:, : len(NAMES)]
    return np.where(tags.argmax(axis=1)[:, None] == np.arange(len(NAMES)), names, 1 - names)


@cache
def shipped_tagger() -> Tagger:
    with WEIGHTS.open("rb") as file:
        return Tagger(Weights.load(file))
