"""Fits the tagger of an entry's words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from random import Random

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from extraction.pipeline.interpretation.people.encoding import Encoder
from extraction.pipeline.interpretation.people.tagging import STATE_FACTORS, Weights
from extraction.pipeline.interpretation.people.tags import STATES, Style, Tag, states_of
from extraction.pipeline.interpretation.words.text import HYPHENS
from extraction.training.interpreter.crf import Sequences, fit_chain
from extraction.training.interpreter.examples import PAPERS_ERROR_RATE, Example, Piece, corrupt, misread
from extraction.training.interpreter.generated import generate
from extraction.training.interpreter.labels import LabelledTable
from extraction.training.interpreter.word_lists import word_classes

GENERATED, EPOCHS = 60_000, 4
COPIES = 8  # of each real entry, corrupted in different ways
CLEAN = 0.5  # of the examples
LEAST_USES = 8  # of a feature that is kept
_STATE_NUMBERS = {state: number for number, state in enumerate(STATES)}


class TaggerFitting:
    """Encodes all examples once, so that fitting without one parish or another is quick."""

    def __init__(
        self, real: Mapping[str, Sequence[Example]], generated: int = GENERATED, seed: int = 0
    ) -> None:
        """`real` holds each parish's examples."""
        rng = Random(seed)
        examples = [("", example) for example in generate(generated, rng)]
        for parish, own in real.items():
            examples += [
                (parish, example._replace(style=rng.choice((example.style, Style.UNKNOWN))))
                for example in own
                for _ in range(COPIES)
            ]
        read = [(parish, words, own.style) for parish, own in examples if (words := _as_read(own, rng))]
        read.sort(key=itemgetter(2))
        self._parishes = [parish for parish, _, _ in read]
        self._classes = word_classes()
        encoder, bundles = Encoder(self._classes), []
        for style, alike in groupby(read, itemgetter(2)):
            entries = [words for _, words, _ in alike]
            texts = [word.text for words in entries for word in words]
            bundles.append(encoder.encode(texts, list(map(len, entries)), style))
        self._features, features = _feature_matrix(np.vstack(bundles), encoder.new_bundles)
        states = (state for _, words, _ in read for state in states_of([word[1:] for word in words]))
        self._data = Sequences(
            features,
            np.array([_STATE_NUMBERS[state] for state in states]),
            np.array([len(words) for _, words, _ in read]),
        )

    def fit(self, without: Iterable[str] = ()) -> Weights:
        held_out = set(without)
        chosen = [at for at, parish in enumerate(self._parishes) if parish not in held_out]
        return Weights(self._features, *fit_chain(self._data, chosen, STATE_FACTORS, EPOCHS), self._classes)


def _feature_matrix(words: np.ndarray, bundles: Sequence[Sequence[str]]) -> tuple[list[str], csr_array]:
    """The features that are met often enough, and which of them each word has."""
    columns: dict[str, int] = {}
    of_bundles = _ones([columns.setdefault(one, len(columns)) for one in chain(*bundles)], map(len, bundles))
    of_words = _ones(words.ravel(), [words.shape[1]] * len(words), len(bundles))
    used = np.flatnonzero(of_words.sum(axis=0) @ of_bundles >= LEAST_USES)
    return np.array(list(columns), dtype=object)[used].tolist(), of_words @ of_bundles[:, used]


def _ones(columns: ArrayLike, lengths: Iterable[int], width: int | None = None) -> csr_array:
    ends = np.cumsum([0, *lengths])
    return csr_array((np.ones(ends[-1], np.float32), columns, ends), width and (len(ends) - 1, width))


def _as_read(example: Example, rng: Random) -> list[Piece]:
    if rng.random() < CLEAN:
        return example.words()
    share = rng.triangular(0, 1.4 * PAPERS_ERROR_RATE)
    return example.words(partial(rng.choice((corrupt, misread)), share=share, rng=rng))


def examples_of(table: LabelledTable) -> Iterator[Example]:
    entries = [mended([piece for row in rows for piece in row.pieces]) for rows in table.entries()]
    orders = Counter(pieces[0].tag == Tag.SURNAME for pieces in entries)
    style = Style.SURNAME_FIRST if orders[True] > orders[False] else Style.SURNAME_LAST
    return (Example(pieces, style) for pieces in entries)


def mended(pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    """With the words that a line break cut made whole, as the interpreter has them."""
    whole: list[Piece] = []
    for piece in pieces:
        if whole and len(whole[-1].text) > 1 and whole[-1].text[-1] in HYPHENS and piece.text[0].islower():
            whole[-1] = whole[-1]._replace(text=whole[-1].text[:-1] + piece.text)
        else:
            whole.append(piece)
    return tuple(whole)
