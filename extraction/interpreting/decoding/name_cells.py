"""Reads name cells again from their frames, knowing that they are names.

First a beam search weighs each doubtful letter against the letter model. Then each word is
compared with the known given names and titles, among which those on the same pages count for
more. A surname is changed to a known one only by letters that the reader itself had in mind.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nsmallest

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from extraction.interpreting.decoding.language import END, START, letter_model, word_counts
from extraction.interpreting.decoding.slots import Slot, slots_of
from extraction.interpreting.decoding.speller import Speller, Writing
from extraction.interpreting.lexicon import COMPANY, Kind, classify
from extraction.interpreting.text import HYPHENS, fold
from records.cells import Line

BEAM, BEAM_WIDTH = 10, 6.0
LEAST_CHOICE = 0.015
MODEL_WEIGHT = 0.35
LETTER_BONUS = 2.2  # about what a letter costs, so that the model does not simply drop letters
FOREIGN = 6.0  # the cost of a character that no name has

ERROR_RATE = 0.16
UNLISTED = 0.15  # the share of words that are in no list
SURNAME_PRIOR = 0.25  # of a listed surname, beside its count
LEAST_PROBABILITY, LEAST_FOR_SURNAME = 0.55, 0.9
SHORTLIST = 12
HABIT = 300  # words: the pages' own counts weigh as much as the lists once they have this many
_PUNCTUATION = frozenset(" .,:\"-()'")
_WORD = re.compile(r"[^\W\d_][a-zåäöéü]*")


@dataclass(frozen=True, slots=True)
class _Lexicon:
    speller: Speller
    prior: np.ndarray
    surname: np.ndarray
    spellings: list[list[str]]  # of each folded word, the commonest first


@dataclass(slots=True)
class _Span:
    """One word of a cell, or two that may be one with a gap in it."""

    cell: int
    start: int
    end: int
    writing: Writing
    parts: int
    gain: float = 0.0
    spelling: str = ""


def decode_names(cells: Sequence[Sequence[Line]]) -> list[str]:
    """The likeliest text of each name cell, lines joined."""
    searched = [(slots, *_search(slots)) for slots in map(_joined_slots, cells)]
    spans = [span for index, found in enumerate(searched) for span in _spans(index, *found)]
    texts = [text for _, text, _ in searched]
    if spans:
        _look_up(spans, texts)
    taken: list[list[_Span]] = [[] for _ in cells]
    for span in sorted((span for span in spans if span.spelling), key=lambda span: -span.gain):
        if all(span.end <= other.start or other.end <= span.start for other in taken[span.cell]):
            taken[span.cell].append(span)
    for index, own in enumerate(taken):
        for span in sorted(own, key=lambda span: -span.start):
            gap = " " * texts[index][span.end : span.end + 1].isalpha()
            texts[index] = texts[index][: span.start] + span.spelling + gap + texts[index][span.end :]
    return [" ".join(text.split()) for text in texts]


def _joined_slots(lines: Sequence[Line]) -> list[Slot]:
    slots: list[Slot] = []
    before = ""
    for line in lines:
        if before[-2:-1].isalpha() and before[-1] in HYPHENS and line.text[:1].islower():
            while slots and not slots[-1][0][0].isalpha():
                slots.pop()
        elif slots:
            slots.append(((" ", 1.0),))
        slots += slots_of([line])
        before = line.text
    return slots


def _search(slots: list[Slot]) -> tuple[str, tuple[int, ...]]:
    """The best text, and the slot of each of its characters."""
    cost_of = letter_model().cost
    paths: list[tuple[float, str, str, tuple[int, ...]]] = [(0.0, START, "", ())]
    for index, slot in enumerate(slots):
        best: dict[str, tuple[float, str, str, tuple[int, ...]]] = {}
        for char, chance in slot:
            if chance < LEAST_CHOICE and char != slot[0][0]:
                break
            misfit, letter = -math.log(max(chance, 1e-9)), char.lower()[:1]
            is_letter = char.isalpha() and ord(char[0]) < 0x250
            for cost, context, text, places in paths:
                if is_letter:
                    begins = char != letter and context != START  # a capital after a lost space
                    model = (
                        cost_of(context + END) + 1 + cost_of(START + letter)
                        if begins
                        else cost_of(context + letter)
                    )
                    cost, context = (
                        cost + MODEL_WEIGHT * (model - LETTER_BONUS),
                        (START if begins else context)[1:] + letter,
                    )
                elif char:
                    model = (0 if context == START else cost_of(context + END) - 1) + (
                        char not in _PUNCTUATION
                    ) * FOREIGN
                    cost, context = cost + MODEL_WEIGHT * model, START
                if context not in best or cost + misfit < best[context][0]:
                    best[context] = cost + misfit, context, text + char, places + (index,) * len(char)
        paths = nsmallest(BEAM, best.values())
        paths = [path for path in paths if path[0] < paths[0][0] + BEAM_WIDTH]
    _, _, text, places = min(
        paths, key=lambda path: path[0] + MODEL_WEIGHT * (path[1] != START) * cost_of(path[1] + END)
    )
    return text, places


def _spans(cell: int, slots: list[Slot], text: str, places: tuple[int, ...]) -> list[_Span]:
    words = [match.span() for match in _WORD.finditer(text)]
    spans = []
    for index, (start, _) in enumerate(words):
        for parts, (next_start, end) in enumerate(words[index : index + 3], 1):
            if parts > 1 and (
                (text[next_start].isupper() and next_start - start > 3) or "." in text[start:end]
            ):
                break
            if end - start > 2:
                first = places[start - 1] + 1 if start else 0
                last = places[end] if end < len(text) else len(slots)
                spans.append(_Span(cell, start, end, Writing.of_slots(slots[first:last]), parts))
    return spans


@lru_cache(1)
def _lexicon() -> _Lexicon:
    spellings: dict[str, list[str]] = {}
    counts = word_counts()
    for word in counts:
        spellings.setdefault(fold(word), []).append(word)
    surname = np.array(
        [
            classify(words[0]).kind == Kind.OTHER and folded not in COMPANY.exact
            for folded, words in spellings.items()
        ]
    )
    prior = np.array([sum(counts[word] for word in words) for words in spellings.values()]) ** 0.8
    prior = np.where(surname, SURNAME_PRIOR * prior, prior)
    return _Lexicon(
        Speller(list(spellings), cut_short=math.inf), prior / prior.sum(), surname, list(spellings.values())
    )


def _look_up(spans: list[_Span], texts: list[str]) -> None:
    lexicon = _lexicon()
    writings = [span.writing for span in spans]
    bonus = (2.5 * np.log(lexicon.prior / lexicon.prior.min())).astype(np.uint8)
    listed = []
    for start in range(0, len(spans), 512):
        plain = [writing.plain for writing in writings[start : start + 512]]
        merit = process.cdist(plain, lexicon.speller.words, scorer=fuzz.ratio, dtype=np.uint8) + bonus
        listed.append(np.argpartition(merit.astype(np.int16), -SHORTLIST, axis=1)[:, -SHORTLIST:])
    words = np.concatenate(listed)
    log_odds = lexicon.speller.odds(
        writings, np.repeat(np.arange(len(spans)), SHORTLIST), words.ravel(), ERROR_RATE
    )
    odds = np.exp(np.minimum(log_odds, 60), dtype=np.float64).reshape(words.shape)
    single = np.array([span.parts == 1 for span in spans])[:, None]
    weights = odds * lexicon.prior[words]
    shares = single * weights / (weights.sum(axis=1, keepdims=True) + UNLISTED)
    others = np.maximum(np.bincount(words.ravel(), shares.ravel(), len(lexicon.prior))[words] - shares, 0)
    weights = odds * (HABIT * lexicon.prior[words] + others) / (HABIT + shares.sum())
    totals = weights.sum(axis=1) + UNLISTED
    for span, row, of_span, total in zip(spans, words, weights, totals, strict=True):
        word, probability = row[of_span.argmax()], of_span.max() / total
        if lexicon.surname[word] and not span.writing.allows(lexicon.speller.words[word]):
            continue
        if probability >= (
            LEAST_FOR_SURNAME if lexicon.surname[word] or span.parts > 1 else LEAST_PROBABILITY
        ):
            span.gain = math.log(of_span.max() / UNLISTED) - 2 * (span.parts - 1)
            span.spelling = _spelled(texts[span.cell][span.start : span.end], lexicon.spellings[word])


def _spelled(read: str, spellings: list[str]) -> str:
    """The spelling nearest to what was read, which keeps its W."""
    nearest = min(spellings, key=lambda spelling: Levenshtein.distance(spelling, read))
    return read[0] + nearest[1:] if {read[0], nearest[0]} == {"V", "W"} else nearest
