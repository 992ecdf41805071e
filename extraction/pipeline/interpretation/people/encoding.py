"""Turns entries into numbers for the tagger, working out each distinct word's features only once."""

from collections.abc import Mapping, Sequence

import numpy as np

from extraction.pipeline.interpretation.people.features import word_features
from extraction.pipeline.interpretation.people.tags import Style

NEIGHBOURS = (-2, -1, 1, 2)
POSITIONS = ("middle", "first", "last", "alone")


class Encoder:
    """Features come in bundles, such as all of one word's own. Each gets a number when first met."""

    def __init__(self, classes: Mapping[str, str]) -> None:
        self.count = 1  # bundle 0 is empty
        self.new_bundles: list[list[str]] = [[]]  # for the caller to take away
        self._classes = classes
        self._words: dict[str, tuple[int, int]] = {}
        self._outlines: dict[tuple[str, ...], int] = {}
        self._styles = {
            style: self._numbered([[f"@{position}{style}"] for position in POSITIONS]) for style in Style
        }

    def encode(self, words: Sequence[str], lengths: Sequence[int], style: Style) -> np.ndarray:
        """The bundles of each word, a row a word. `lengths` are of the entries that the words make up."""
        known = self._words
        bundles = np.array([known.get(word) or self._of_word(word) for word in words])
        rows, sizes = np.arange(len(words)), np.repeat(lengths, lengths)
        at = rows - np.repeat(np.cumsum(lengths) - lengths, lengths)
        position = (at == 0) + 2 * (at == sizes - 1)
        own, outline = bundles.T
        offsets = np.array(NEIGHBOURS)[:, None]
        inside = (at + offsets >= 0) & (at + offsets < sizes)
        around = outline.take(rows + offsets, mode="clip") + len(POSITIONS) + np.arange(len(offsets))[:, None]
        return np.vstack([own, self._styles[style] + position, outline + position, around * inside]).T

    def _of_word(self, word: str) -> tuple[int, int]:
        """Its own bundle, and the first of its outline's: one for each position and for each neighbour."""
        own, outline = word_features(word, self._classes)
        if (first := self._outlines.get(outline)) is None:
            views = (*(f"@{position}" for position in POSITIONS), *(f"{offset:+}" for offset in NEIGHBOURS))
            first = self._outlines[outline] = self._numbered(
                [[view + one for one in outline] for view in views]
            )
        found = self._words[word] = self._numbered([own]), first
        return found

    def _numbered(self, bundles: list[list[str]]) -> int:
        """The number of the first."""
        self.new_bundles += bundles
        self.count += len(bundles)
        return self.count - len(bundles)
