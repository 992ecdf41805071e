"""What each word of a book's names may be, and the features by which those candidates are ranked.

Candidates come from the word list, from the reader's own letters, and from the rest of the book.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.decoding.beam_search import likeliest_words
from extraction.pipeline.interpretation.decoding.confusion_matrix import ConfusionMatrix
from extraction.pipeline.interpretation.decoding.known_words import known_words
from extraction.pipeline.interpretation.decoding.language_model import letter_model
from extraction.pipeline.interpretation.decoding.likelihood import log_likelihoods
from extraction.pipeline.interpretation.decoding.speller import Speller
from extraction.pipeline.interpretation.decoding.word_lookup import ERROR_RATE, UNLISTED, Lookup, Span
from extraction.pipeline.interpretation.decoding.word_order import Part
from records.domain.folding import fold_letters

FROM_LIST, FROM_LETTERS, FROM_BOOK = 12, 5, 3
SPELLINGS = 3
LEAST_CHANCE = 0.0005  # of a listed word
LEAST_VOTE = 0.1
LIKE_BOOK_WORD, LIKE_NEIGHBOUR = 65, 35  # likeness, of 100
HOUSEHOLD_REACH = 2  # entries above and below
BOOK_WORDS = 400  # so many of the book's own words weigh as much as the word list
SAME_HOUSEHOLD = 0.1
MOST_LIFT = 8.0  # of a log probability
HAND_REACH = 100  # words before and after, which show how hard the hand is
_SAME_SOUND = ({"v", "w"}, {"k", "c"}, {"k", "q"}, {"s", "z"}, {"e", "é"})


@dataclass(frozen=True, slots=True)
class Candidates:
    """Parallel, and in the order of the words that they are for."""

    word: np.ndarray  # a word's first candidate is what the letter model read
    texts: list[str]  # in small letters
    features: dict[str, np.ndarray]


class _Votes:
    """What the book's words seem to be at first sight, folded."""

    def __init__(self, lookups: Sequence[Lookup]) -> None:
        known = known_words()
        self.own: list[dict[str, float]] = []
        self.book: dict[str, float] = defaultdict(float)
        self.surnames: dict[int, dict[str, float]] = defaultdict(dict)  # by cell
        self.spelling: dict[str, str] = {}
        for lookup in lookups:
            votes: dict[str, float] = defaultdict(float)
            sureness = lookup.span.writing.sureness
            clear = sureness**2  # so much of the vote goes to the letters as they stand
            for row, chance in zip(lookup.rows[:FROM_LIST], lookup.chances, strict=False):
                votes[known.speller.words[row]] = (1 - clear) * chance
            text = _letters(lookup.span.text)
            votes[fold_letters(text)] += clear + (1 - clear) * (1 - lookup.chances.sum()) * math.sqrt(
                sureness
            )
            self.own.append({word: vote for word, vote in votes.items() if vote >= LEAST_VOTE})
            for word, vote in self.own[-1].items():
                row = known.rows.get(word)
                self.book[word] += vote
                self.spelling.setdefault(word, text if row is None else next(iter(known.spellings[row])))
                surname = lookup.parts[Part.SURNAME] if row is None else known.part[row] == Part.SURNAME
                if vote * surname >= LEAST_VOTE:
                    self.surnames[lookup.span.cell][word] = vote * surname

    def nearby(self, cell: int) -> dict[str, float]:
        """The surnames of the entries around, which may be the same household's."""
        found: dict[str, float] = defaultdict(float)
        for step in range(1, HOUSEHOLD_REACH + 1):
            for other in (cell - step, cell + step):
                for word, vote in self.surnames.get(other, {}).items():
                    found[word] += vote / step
        return found


def candidates(lookups: Sequence[Lookup], confusions: ConfusionMatrix) -> Candidates:
    votes = _Votes(lookups)
    nearby = [votes.nearby(lookup.span.cell) for lookup in lookups]
    book_words = list(votes.book)
    pairs = []
    for at, lookup in enumerate(lookups):
        plain = lookup.span.writing.plain
        like = process.extract(
            plain, book_words, scorer=fuzz.ratio, limit=FROM_BOOK, score_cutoff=LIKE_BOOK_WORD
        )
        others = [word for word, *_ in like]
        others += [word for word in nearby[at] if fuzz.ratio(plain, word) >= LIKE_NEIGHBOUR]
        texts = [*_own_texts(lookup), *(votes.spelling[word] for word in others)]
        pairs += [
            (at, text, fold_letters(text)) for text in dict.fromkeys(texts) if _keeps_typed(text, lookup.span)
        ]
    word, texts = np.array([at for at, *_ in pairs]), [text for _, text, _ in pairs]
    folded = [folded for *_, folded in pairs]
    in_book = np.array([votes.book.get(key, 0) - votes.own[at].get(key, 0) for at, _, key in pairs])
    features = _of_word(lookups, word) | _of_language(lookups, word, texts, folded)
    features |= _of_writing(lookups, word, texts, folded, confusions)
    near = np.array([nearby[at].get(key, 0) for at, _, key in pairs])
    usual = np.exp(features["prior"])
    # The second use of a word counts for more than the first, which may be a misreading.
    in_book = (in_book.clip(0) ** 2 / (in_book.clip(0) + 1) + BOOK_WORDS * usual) / (
        len(lookups) + BOOK_WORDS
    )
    features["in_book"] = np.log(in_book / usual).clip(max=MOST_LIFT)
    features["in_household"] = np.log1p(SAME_HOUSEHOLD * near * features["as_surname"] / in_book).clip(
        max=MOST_LIFT
    )
    return Candidates(word, texts, features)


def _own_texts(lookup: Lookup) -> list[str]:
    read = _letters(lookup.span.text)
    texts = [read, *likeliest_words(lookup.span.slots, FROM_LETTERS)]
    for row in lookup.rows[:FROM_LIST][lookup.chances[:FROM_LIST] >= LEAST_CHANCE]:
        spellings = list(known_words().spellings[row])[:SPELLINGS]
        texts += [*spellings, _spelt_as_read(spellings[0], read)]
    return texts


def _keeps_typed(text: str, span: Span) -> bool:
    """Whether a text has the typed letters of a word, which may go on in a line that was not typed."""
    if not any(span.typed):
        return True
    runs = groupby(zip(span.text, span.typed, strict=True), key=itemgetter(1))
    pattern = "".join(_letters("".join(char for char, _ in run)) if typed else ".*" for typed, run in runs)
    return bool(re.fullmatch(pattern, text))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _spelt_as_read(spelling: str, read: str) -> str:
    """A listed word with the clerk's own W, C or É."""
    letters = list(spelling)
    for edit in Levenshtein.editops(spelling, read):
        if edit.tag == "replace" and {spelling[edit.src_pos], read[edit.dest_pos]} in _SAME_SOUND:
            letters[edit.src_pos] = read[edit.dest_pos]
    return "".join(letters)


def _of_word(lookups: Sequence[Lookup], word: np.ndarray) -> dict[str, np.ndarray]:
    """Features that all of a word's candidates share."""
    spans = [lookup.span for lookup in lookups]
    letters = np.array([max(len(span.writing.plain), 1) for span in spans])
    surprise = -np.log([span.writing.sureness + 1e-9 for span in spans])
    unlisted = np.array([1 - lookup.chances.sum() for lookup in lookups])
    features = {
        "letters": np.log(letters),
        "surprise": np.sqrt(surprise.clip(0)),
        "hand_surprise": _around(surprise) / _around(letters),
        "unlisted": unlisted,
        "stop_after": np.array([span.after in (".", ":", "-") for span in spans]),
        "small_start": np.array([span.text[0].islower() for span in spans]),
        "as_surname": np.array([lookup.parts[Part.SURNAME] for lookup in lookups]),
        "as_given": np.array([lookup.parts[Part.GIVEN] for lookup in lookups]),
    }
    return {name: values[word] for name, values in features.items()}


def _around(values: np.ndarray) -> np.ndarray:
    return np.convolve(values, np.ones(2 * HAND_REACH + 1))[HAND_REACH:-HAND_REACH]


def _of_writing(
    lookups: Sequence[Lookup],
    word: np.ndarray,
    texts: list[str],
    folded: list[str],
    confusions: ConfusionMatrix,
) -> dict[str, np.ndarray]:
    """How well each candidate fits what the reader saw."""
    spans = [lookup.span for lookup in lookups]
    distinct, which = np.unique(folded, return_inverse=True)
    speller = Speller(distinct.tolist(), cut_short=False)
    misread = speller.odds([span.writing for span in spans], word, which, ERROR_RATE, confusions)
    read = [spans[at].writing.plain for at in word]
    return {
        "by_reader": log_likelihoods([span.slots for span in spans], word, texts),
        "by_misreading": _behind_best(misread, word).clip(-25),
        "edits": process.cpdist(read, folded, scorer=Levenshtein.distance),
        "longer": np.array([len(own) - len(plain) for own, plain in zip(folded, read, strict=True)]),
        "other_initial": np.array([own[:1] != plain[:1] for own, plain in zip(folded, read, strict=True)]),
    }


def _of_language(
    lookups: Sequence[Lookup], word: np.ndarray, texts: list[str], folded: list[str]
) -> dict[str, np.ndarray]:
    """How likely each candidate is in its place, whatever is written."""
    known = known_words()
    row = np.array([known.rows.get(key, -1) for key in folded])
    listed, part = row >= 0, known.part[row]
    parts = np.array([lookup.parts for lookup in lookups])[word]
    sex = np.array([lookup.sex for lookup in lookups])[word] * known.sex[row]
    spelling = (
        np.array([known.spellings[at].get(text, 0) for at, text in zip(row, texts, strict=True)]) * listed
    )
    in_place = parts[np.arange(len(row)), part] * (1 + sex)
    by_letters = -np.array([letter_model().word_cost(text) for text in texts])
    prior = np.log(
        listed * in_place * (1 - UNLISTED[part]) * known.share[row]
        + parts @ UNLISTED * np.exp(by_letters)
        + 1e-30
    )
    return {
        "listed": listed,
        "listed_spelling": spelling > 0,
        "spelling_share": np.sqrt(spelling),
        "commonness": listed * np.log(known.share[row] / known.share.min()),
        "out_of_place": listed * np.log(in_place + 0.002),
        "fit_of_sex": listed * np.log1p(sex),
        "listed_surname": listed & (part == Part.SURNAME),
        "by_letters": _behind_best(by_letters, word).clip(-30),
        "prior": prior.clip(-45),
    }


def _behind_best(values: np.ndarray, word: np.ndarray) -> np.ndarray:
    starts = np.flatnonzero(np.diff(word, prepend=-1))
    return values - np.maximum.reduceat(values, starts)[word]
