"""Reads name cells again from their frames, knowing that they are names.

After the letter model, each word is compared with the known ones. Its place in the cell says
whether it is a title, a given name or a surname, and its neighbours say which sex. The words that
come out sure show how this hand is misread, and everything is then compared once more.
A word becomes a known surname only by letters that the reader had in mind, unless it was only guessing.
A line that a person typed helps to read the others, and no letter of it is changed.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.decoding.beam_search import likeliest_letters
from extraction.pipeline.interpretation.decoding.confusion_matrix import (
    USUAL,
    ConfusionMatrix,
    fit_confusions,
)
from extraction.pipeline.interpretation.decoding.confusion_network import Slot, confusion_network
from extraction.pipeline.interpretation.decoding.known_words import known_words
from extraction.pipeline.interpretation.decoding.speller import Writing
from extraction.pipeline.interpretation.decoding.word_order import Part, by_part, parts_around
from extraction.pipeline.interpretation.words.text import HYPHENS
from records.domain.cells import Line

ERROR_RATE = 0.13
UNLISTED = np.array([0.55, 0.2, 0.55, 0.8, 0.85])  # the share of each part's words that are in no list
BEFORE_COMMA = 0.03  # how likely a title or given name is there, where a cell opens with `Laine,`
OTHER_SEX = 0.15  # how likely a word of the other sex is, beside one of the cell's own
LEAST_PROBABILITY, LEAST_FOR_SURNAME, LEAST_FOR_JOINED = 0.65, 0.65, 0.8
GUESSED = 0.08  # the probability of a plain reading that the reader itself does not believe
GAP_IN_WORD = 0.15
SHORTLIST = 40
COMMON_POINTS = 2.5  # of likeness, for each unit of a word's log share
HABIT = 60  # words of a part: the pages' own counts weigh as much as the lists once they have this many
ROUNDS = 2
_WORD = re.compile(r"[^\W\d_][a-zåäöéü]*")
_BATCH = 512


@dataclass(slots=True)
class _Span:
    """One word of a cell, or a few that may be one with gaps in it."""

    cell: int
    first: int  # among the cell's words
    last: int
    start: int  # in its text
    end: int
    writing: Writing
    gain: float = 0.0
    spelling: str = ""


def decode_names(cells: Sequence[Sequence[Line]]) -> tuple[list[str], ConfusionMatrix]:
    """The likeliest text of each name cell, lines joined; and how their hand is misread."""
    joined = list(map(_joined_network, cells))
    searched = [(slots, *likeliest_letters(slots)) for slots, _ in joined]
    spans = [span for index, found in enumerate(searched) for span in _spans(index, *found)]
    texts = [text for _, text, _ in searched]
    confusions = _look_up(spans, texts) if spans else USUAL
    taken: list[list[_Span]] = [[] for _ in cells]
    for span in sorted((span for span in spans if span.spelling), key=lambda span: -span.gain):
        _, text, places = searched[span.cell]
        typed = [place in joined[span.cell][1] for place in places[span.start : span.end]]
        if not _keeps(span.spelling, text[span.start : span.end], typed):
            continue
        if all(span.end <= other.start or other.end <= span.start for other in taken[span.cell]):
            taken[span.cell].append(span)
    for index, own in enumerate(taken):
        for span in sorted(own, key=lambda span: -span.start):
            gap = " " * texts[index][span.end : span.end + 1].isalpha()
            texts[index] = texts[index][: span.start] + span.spelling + gap + texts[index][span.end :]
    return [" ".join(text.split()) for text in texts], confusions


def _keeps(spelling: str, read: str, typed: Sequence[bool]) -> bool:
    """Whether a spelling has the typed letters of a word, which may go on in a line that was not typed."""
    if not any(typed):
        return True
    runs = groupby(zip(read, typed, strict=True), key=itemgetter(1))
    pattern = "".join(re.escape("".join(char for char, _ in run)) if own else ".*" for own, run in runs)
    return bool(re.fullmatch(pattern, spelling))


def _joined_network(lines: Sequence[Line]) -> tuple[list[Slot], set[int]]:
    """With the positions of those that were typed."""
    slots: list[Slot] = []
    typed: set[int] = set()
    before = ""
    for line in lines:
        if before[-2:-1].isalpha() and before[-1] in HYPHENS and line.text[:1].islower():
            while slots and not slots[-1][0][0].isalpha():
                slots.pop()
                typed.discard(len(slots))
        elif slots:
            slots.append(((" ", 1.0),))
        start = len(slots)
        slots += confusion_network([line])
        typed.update(range(start, len(slots)) if line.typed else ())
        before = line.text
    return slots, typed


def _spans(cell: int, slots: list[Slot], text: str, places: tuple[int, ...]) -> list[_Span]:
    words = [match.span() for match in _WORD.finditer(text)]
    spans = []
    for first, (start, _) in enumerate(words):
        for last, (next_start, end) in enumerate(words[first : first + 3], first):
            if last > first and (
                (text[next_start].isupper() and next_start - start > 3) or "." in text[start:end]
            ):
                break
            own = slots[
                places[start - 1] + 1 if start else 0 : places[end] if end < len(text) else len(slots)
            ]
            spans.append(_Span(cell, first, last, start, end, Writing.of_network(own)))
    return spans


def _look_up(spans: list[_Span], texts: list[str]) -> ConfusionMatrix:
    known, writings = known_words(), [span.writing for span in spans]
    words = _shortlist(writings)
    which, part = np.repeat(np.arange(len(spans)), SHORTLIST), known.part[words]
    single = np.array([span.first == span.last for span in spans])
    leads = np.array([span.first == 0 and texts[span.cell].startswith(",", span.end) for span in spans])
    listed = (1 - UNLISTED[part]) * np.where(leads[:, None] & (part < Part.PATRONYMIC), BEFORE_COMMA, 1)
    confusions, share = USUAL, known.share[words]
    for _ in range(ROUNDS):
        log_odds = known.speller.odds(writings, which, words.ravel(), ERROR_RATE, confusions).reshape(
            words.shape
        )
        weights = np.exp(np.minimum(log_odds, 60), dtype=np.float64) * share * listed
        weights *= _fit_of_sex(spans, single, weights, known.sex[words])
        parts = _likely_parts(spans, single, weights, part)
        weights *= np.take_along_axis(parts, part, axis=1)
        unlisted = parts @ UNLISTED
        chances = weights / (weights.sum(axis=1) + unlisted)[:, None]
        best = chances.argmax(axis=1)
        confusions = fit_confusions(
            (known.speller.words[words[at, best[at]]], writings[at].plain, chances[at, best[at]])
            for at in np.flatnonzero(single & (chances.max(axis=1) > LEAST_PROBABILITY))
        )
        votes = chances * single[:, None]
        others = np.bincount(words.ravel(), votes.ravel(), len(known.share))[words] - votes
        share = (HABIT * known.share[words] + others**2 / (others + 1)) / (
            HABIT + np.bincount(part.ravel(), votes.ravel())[part]
        )
    for span, word, probability, odds in zip(
        spans,
        words[np.arange(len(spans)), best],
        chances.max(axis=1),
        weights.max(axis=1) / unlisted,
        strict=True,
    ):
        if span.end - span.start > 2 and probability >= _least_probability(span, word):
            span.gain = math.log(odds * GAP_IN_WORD ** (span.last - span.first))
            span.spelling = _spelled(texts[span.cell][span.start : span.end], known.spellings[word])
    return confusions


def _least_probability(span: _Span, word: int) -> float:
    known = known_words()
    if known.part[word] != Part.SURNAME:
        return LEAST_PROBABILITY if span.first == span.last else LEAST_FOR_JOINED
    if span.writing.allows(known.speller.words[word]):
        return LEAST_FOR_SURNAME
    return LEAST_FOR_JOINED if span.writing.sureness < GUESSED else math.inf


def _shortlist(writings: list[Writing]) -> np.ndarray:
    known = known_words()
    points = (COMMON_POINTS * np.log(known.share / known.share.min())).astype(np.int16)
    listed = []
    for start in range(0, len(writings), _BATCH):
        plain = [writing.plain for writing in writings[start : start + _BATCH]]
        merit = process.cdist(plain, known.speller.words, scorer=fuzz.ratio, dtype=np.int16) + points
        listed.append(np.argpartition(merit, -SHORTLIST, axis=1)[:, -SHORTLIST:])
    return np.concatenate(listed)


def _fit_of_sex(spans: list[_Span], single: np.ndarray, weights: np.ndarray, sex: np.ndarray) -> np.ndarray:
    """For each span's known words, how well their sex agrees with the rest of the cell."""
    lean = (1 - OTHER_SEX) / (1 + OTHER_SEX)
    own = single * np.arctanh(lean * (weights * sex).sum(axis=1) / (weights.sum(axis=1) + UNLISTED.mean()))
    cell = np.array([span.cell for span in spans])
    return 1 + lean * np.tanh(np.bincount(cell, own)[cell] - own)[:, None] * sex


def _likely_parts(
    spans: list[_Span], single: np.ndarray, weights: np.ndarray, part: np.ndarray
) -> np.ndarray:
    """Spans x parts: what each is likely to be, by the words around it."""
    fits = np.stack([(weights * (part == one)).sum(axis=1) for one in Part], axis=1) + UNLISTED
    cell = np.array([span.cell for span in spans])[single]
    around = parts_around(np.split(fits[single], np.searchsorted(cell, np.arange(1, cell[-1] + 1))))
    return np.array(
        [by_part(around[span.cell][0][span.first] * around[span.cell][1][span.last]) for span in spans]
    )


def _spelled(read: str, spellings: list[str]) -> str:
    """The spelling nearest to what was read, which keeps its W."""
    nearest = min(spellings, key=lambda spelling: Levenshtein.distance(spelling, read))
    return read[0] + nearest[1:] if {read[0], nearest[0]} == {"V", "W"} else nearest
