"""Finds the words of name cells, and the known words that each may be.

A word's place in the cell says whether it is a title, a given name or a surname, and its neighbours say
which sex. The words that come out sure show how this hand is misread, and all are then compared once more.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from extraction.pipeline.interpretation.decoding.confusion_matrix import (
    USUAL,
    ConfusionMatrix,
    fit_confusions,
)
from extraction.pipeline.interpretation.decoding.confusion_network import Slot
from extraction.pipeline.interpretation.decoding.known_words import known_words
from extraction.pipeline.interpretation.decoding.speller import Writing
from extraction.pipeline.interpretation.decoding.word_order import Part, by_part, parts_around

ERROR_RATE = 0.13
UNLISTED = np.array([0.35, 0.1, 0.45, 0.3, 0.85])  # the share of each part's words that are in no list
BEFORE_COMMA = 0.03  # how likely a title or given name is there, where a cell opens with `Laine,`
OTHER_SEX = 0.15  # how likely a word of the other sex is, beside one of the cell's own
SURE = 0.65
GAP_IN_WORD, STOP_IN_WORD = 0.05, 0.01
SHORTLIST = 48
COMMON_POINTS = 2.0  # of likeness, for each unit of a word's log share
HABIT = 60  # words of a part: the pages' own counts weigh as much as the lists once they have this many
ROUNDS = 2
_WORD = re.compile(r"[A-ZÅÄÖÉÜa-zåäöéü][a-zåäöéü]*")
_GROUP = 24  # listed words
_BATCH = 256


class SearchedCell(NamedTuple):
    slots: list[Slot]
    text: str
    places: tuple[int, ...]  # each character's slot
    typed: set[int]  # the slots that a person typed


@dataclass(frozen=True, slots=True)
class Span:
    """One word of a cell's text, or a few that may be one with gaps in it."""

    cell: int
    first: int  # among the cell's words
    last: int
    start: int  # in its text
    end: int
    text: str
    after: str  # the next character
    typed: list[bool]  # for each character
    slots: list[Slot]
    writing: Writing


@dataclass(frozen=True, slots=True)
class Lookup:
    """A word of a cell, with the known words that it is most like."""

    span: Span
    rows: np.ndarray  # among the known words, likeliest first
    chances: np.ndarray  # what is left of 1 is the chance of an unlisted word
    parts: np.ndarray  # what the words around it say of its part
    sex: float  # and of its sex, from -1 for female to 1 for male


def look_up(cells: Sequence[SearchedCell]) -> tuple[list[Lookup], ConfusionMatrix]:
    """The cells' words in order, and how their hand is misread."""
    spans = [span for index, cell in enumerate(cells) for span in _spans(index, *cell)]
    if not spans:
        return [], USUAL
    known, writings = known_words(), [span.writing for span in spans]
    words = _shortlist(writings)
    which, part = np.repeat(np.arange(len(spans)), SHORTLIST), known.part[words]
    single = np.array([span.first == span.last for span in spans])
    leads = np.array([span.first == 0 and span.after == "," for span in spans])
    placed = np.where(leads[:, None] & (np.array(Part) < Part.PATRONYMIC), BEFORE_COMMA, 1)
    confusions, share = USUAL, known.share[words]
    for _ in range(ROUNDS):
        log_odds = known.speller.odds(writings, which, words.ravel(), ERROR_RATE, confusions).reshape(
            words.shape
        )
        weights = np.exp(np.minimum(log_odds, 60), dtype=np.float64) * share * (1 - UNLISTED[part])
        sex = _sex_of_others(spans, single, weights, known.sex[words])
        weights *= 1 + sex[:, None] * known.sex[words]
        fits = np.stack([(weights * (part == one)).sum(axis=1) for one in Part], axis=1) + UNLISTED
        parts = placed * _likely_parts(spans, single, fits * placed)
        parts /= parts.sum(axis=1, keepdims=True)
        weights *= np.take_along_axis(parts, part, axis=1)
        evidence = weights.sum(axis=1) + parts @ UNLISTED
        chances = weights / evidence[:, None]
        best = chances.argmax(axis=1)
        confusions = fit_confusions(
            (known.speller.words[words[at, best[at]]], writings[at].plain, chances[at, best[at]])
            for at in np.flatnonzero(single & (chances.max(axis=1) > SURE))
        )
        votes = chances * single[:, None]
        others = np.bincount(words.ravel(), votes.ravel(), len(known.share))[words] - votes
        share = (HABIT * known.share[words] + others**2 / (others + 1)) / (
            HABIT + np.bincount(part.ravel(), votes.ravel())[part]
        )
    order = np.argsort(-chances, axis=1)
    return [
        Lookup(spans[at], words[at, order[at]], chances[at, order[at]], parts[at], float(sex[at]))
        for at in _best_division(spans, np.log(evidence), chances.sum(axis=1))
    ], confusions


def _spans(cell: int, slots: list[Slot], text: str, places: tuple[int, ...], typed: set[int]) -> list[Span]:
    words = [match.span() for match in _WORD.finditer(text)]
    spans = []
    for first, (start, _) in enumerate(words):
        for last, (next_start, end) in enumerate(words[first : first + 3], first):
            if last > first and (
                (text[next_start].isupper() and next_start - start > 3)
                or re.search(r"[\d()]", text[start:end])
            ):
                break
            own = slots[
                places[start - 1] + 1 if start else 0 : places[end] if end < len(text) else len(slots)
            ]
            by_person = [place in typed for place in places[start:end]]
            if last > first and any(by_person):
                break
            around = text[start:end], text[end : end + 1], by_person
            spans.append(Span(cell, first, last, start, end, *around, own, Writing.of_network(own)))
    return spans


def _shortlist(writings: list[Writing]) -> np.ndarray:
    known = known_words()
    points = (COMMON_POINTS * np.log(known.share / known.share.min())).astype(np.float32)
    plain, back = np.unique([writing.plain for writing in writings], return_inverse=True)
    listed = []
    for start in range(0, len(plain), _BATCH):
        batch = plain[start : start + _BATCH].tolist()
        merit = process.cdist(batch, known.speller.words, scorer=fuzz.ratio, dtype=np.uint8) + points
        listed.append(_highest(merit))
    return np.concatenate(listed)[back]


def _highest(merit: np.ndarray) -> np.ndarray:
    """The columns of each row's highest values. They lie in the groups with the highest maxima."""
    width = -(-merit.shape[1] // _GROUP)
    merit = np.pad(merit, ((0, 0), (0, width * _GROUP - merit.shape[1])), constant_values=-np.inf)
    groups = np.argpartition(merit.reshape(-1, _GROUP, width).max(axis=1), -SHORTLIST)[:, -SHORTLIST:]
    columns = (groups[:, :, None] + width * np.arange(_GROUP)).reshape(len(merit), -1)
    best = np.argpartition(np.take_along_axis(merit, columns, 1), -SHORTLIST)[:, -SHORTLIST:]
    return np.take_along_axis(columns, best, 1)


def _sex_of_others(spans: list[Span], single: np.ndarray, weights: np.ndarray, sex: np.ndarray) -> np.ndarray:
    """For each span, how far the rest of its cell leans to male."""
    lean = (1 - OTHER_SEX) / (1 + OTHER_SEX)
    own = single * np.arctanh(lean * (weights * sex).sum(axis=1) / (weights.sum(axis=1) + UNLISTED.mean()))
    cell = np.array([span.cell for span in spans])
    return lean * np.tanh(np.bincount(cell, own)[cell] - own)


def _likely_parts(spans: list[Span], single: np.ndarray, fits: np.ndarray) -> np.ndarray:
    """Spans x parts: what each is likely to be, by the words around it."""
    cell = np.array([span.cell for span in spans])[single]
    around = parts_around(np.split(fits[single], np.searchsorted(cell, np.arange(1, cell[-1] + 1))))
    return np.array(
        [by_part(around[span.cell][0][span.first] * around[span.cell][1][span.last]) for span in spans]
    )


def _best_division(spans: list[Span], evidence: np.ndarray, listed: np.ndarray) -> list[int]:
    """The spans that cover each cell's words once, with the most evidence. Only known words are joined."""
    best: dict[tuple[int, int], tuple[float, tuple[int, ...]]] = {}  # by cell and words covered
    for at, span in enumerate(spans):
        if span.first == span.last or listed[at] > SURE:
            gap = STOP_IN_WORD if re.search("[.,:]", span.text) else GAP_IN_WORD
            before, taken = best.get((span.cell, span.first), (0.0, ()))
            way = before + evidence[at] + (span.last - span.first) * math.log(gap), (*taken, at)
            best[span.cell, span.last + 1] = max(way, best.get((span.cell, span.last + 1), way))
    whole = {cell: taken for (cell, _), (_, taken) in sorted(best.items())}
    return [at for taken in whole.values() for at in taken]
