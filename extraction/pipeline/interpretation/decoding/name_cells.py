"""Reads name cells again from their frames, knowing that they are names.

A letter model divides a cell into words. Each word's candidates are ranked by a fitted model, which gives
the likeliest, its probability and its runners-up.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.decoding.beam_search import likeliest_letters
from extraction.pipeline.interpretation.decoding.candidates import candidates
from extraction.pipeline.interpretation.decoding.confusion_matrix import ConfusionMatrix, pooled
from extraction.pipeline.interpretation.decoding.confusion_network import Slot, confusion_network
from extraction.pipeline.interpretation.decoding.known_words import known_words
from extraction.pipeline.interpretation.decoding.ranking import ranker
from extraction.pipeline.interpretation.decoding.word_lookup import Lookup, SearchedCell, Span, look_up
from extraction.pipeline.interpretation.decoding.word_order import Part
from extraction.pipeline.interpretation.words.text import HYPHENS
from extraction.pipeline.processes import spread
from records.domain.cells import Line
from records.domain.folding import fold_letters
from records.domain.readings import WordReading

RUNNERS_UP, LEAST_RUNNER_UP = 4, 0.03
DIGITS = 3
STRETCH = 600  # cells, at the most
WHOLE_WORD = 2.0  # a word that is right to the letter can be searched for, which is worth this many edits
UNKNOWN_LIKE_READ = 0.6
# A word that the reader is this sure of gives way only to one that is this likely.
CLEAR, AGAINST_CLEAR = 0.75, 0.8
# A hyphen at a line's end often merges with the rule. The letter model then tells whether the word goes on.
_LOST_HYPHEN: Slot = ((" ", 0.6), ("", 0.4))
_PROPER = (Part.GIVEN, Part.PATRONYMIC, Part.SURNAME)

Ranked = tuple[Span, list[tuple[str, float]]]  # a word, and its readings with the chosen one first


@dataclass(frozen=True, slots=True)
class DecodedName:
    words: tuple[WordReading, ...]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def decode_names(cells: Sequence[Sequence[Line]]) -> tuple[list[DecodedName], ConfusionMatrix]:
    """Each of a book's name cells, in order and with lines joined; and how their hand is misread.

    A long book is decoded in stretches, side by side. That also bounds the memory, and hands change.
    """
    ends = np.linspace(0, len(cells), len(cells) // STRETCH + 2).astype(int)
    names, confusions = zip(
        *spread(_decoded, [cells[start:end] for start, end in pairwise(ends)]), strict=True
    )
    return list(chain(*names)), pooled(confusions)


def _decoded(cells: Sequence[Sequence[Line]]) -> tuple[list[DecodedName], ConfusionMatrix]:
    searched = search(cells)
    lookups, confusions = look_up(searched)
    ranked = defaultdict(list)
    for span, readings in _ranked(lookups, confusions) if lookups else ():
        ranked[span.cell].append((span, readings))
    return [_assembled(cell.text, ranked[index]) for index, cell in enumerate(searched)], confusions


def search(cells: Sequence[Sequence[Line]]) -> list[SearchedCell]:
    """Each cell's likeliest text by the letter model alone."""
    return [
        SearchedCell(slots, *likeliest_letters(slots), typed) for slots, typed in map(_joined_slots, cells)
    ]


def _joined_slots(lines: Sequence[Line]) -> tuple[list[Slot], set[int]]:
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
            runs_on = before[-1:].isalpha() and line.text[:1].islower() and not line.typed
            slots.append(_LOST_HYPHEN if runs_on else ((" ", 1.0),))
        start = len(slots)
        slots += confusion_network([line])
        typed.update(range(start, len(slots)) if line.typed else ())
        before = line.text
    return slots, typed


def _ranked(lookups: Sequence[Lookup], confusions: ConfusionMatrix) -> list[Ranked]:
    found = candidates(lookups, confusions)
    probabilities = ranker().probabilities(found)
    starts = np.searchsorted(found.word, range(len(lookups) + 1))
    ranked = []
    for lookup, (start, end) in zip(lookups, pairwise(starts), strict=True):
        texts, chances = found.texts[start:end], probabilities[start:end]
        if all(lookup.span.typed):
            ranked.append((lookup.span, [(lookup.span.text, 1.0)]))
            continue
        is_clear = lookup.span.writing.sureness >= CLEAR and chances.max() < AGAINST_CLEAR
        best = 0 if is_clear else _least_risky(texts, chances)
        others = [at for at in np.argsort(-chances) if at != best and chances[at] >= LEAST_RUNNER_UP]
        readings = [
            (_cased(texts[at], lookup.span), float(chances[at])) for at in [best, *others[:RUNNERS_UP]]
        ]
        ranked.append((lookup.span, readings))
    return ranked


def _least_risky(texts: list[str], chances: np.ndarray) -> int:
    """The candidate with the fewest errors to expect (minimum Bayes risk).

    A word that is none of them is taken to be like the first, the reader's own. So a rare name keeps its
    letters, and does not become a common one that is only a little likelier than the rest.
    """
    if chances.max() > 0.5:
        return int(chances.argmax())
    edits = process.cdist(texts, texts, scorer=Levenshtein.distance)
    risks = edits @ chances + UNKNOWN_LIKE_READ * (1 - chances.sum()) * edits[0] - WHOLE_WORD * chances
    return int(risks.argmin())


def _cased(word: str, span: Span) -> str:
    """A name begins with a capital; any other word as it was read."""
    known = known_words()
    row = known.rows.get(fold_letters(word))
    is_name = row is not None and known.part[row] in _PROPER and len(word) > 3
    return word.capitalize() if (is_name and not span.typed[0]) or span.text[0].isupper() else word


def _assembled(read: str, ranked: list[Ranked]) -> DecodedName:
    """The cell's text with each word's best reading. Stops, figures and dittos stay as they were read."""
    pieces: list[tuple[str, list[tuple[str, float]]]] = []  # text, and its readings if it is a word
    done = 0
    for span, readings in ranked:
        pieces += [(char, []) for char in read[done : span.start]]
        pieces += [(readings[0][0], readings), (" " * span.after.isalpha(), [])]
        done = span.end
    pieces += [(char, []) for char in read[done:]]

    words, start = [], 0
    for end in [at for at, (text, _) in enumerate(pieces) if text.isspace()] + [len(pieces)]:
        if text := "".join(text for text, _ in pieces[start:end]):
            words.append(_word_reading(text, [readings for _, readings in pieces[start:end] if readings]))
        start = end + 1
    return DecodedName(tuple(words))


def _word_reading(text: str, parts: list[list[tuple[str, float]]]) -> WordReading:
    """`Anna-Liisa` has two parts. Its runners-up are those of the less sure one."""
    probability = math.prod(readings[0][1] for readings in parts)
    _, *others = min(parts, key=lambda readings: readings[0][1], default=[("", 1.0)])
    runners_up = tuple((word, round(chance, DIGITS)) for word, chance in others)
    return WordReading(text, round(probability, DIGITS), runners_up)
