"""How likely an entry is to be the person asked for. This module needs no Django.

A score is a sum of log-likelihood ratios: how much likelier each word is written of that person than of
anybody. So a rare name counts most, and a word that is another well-known name is a poor misreading.
"""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from math import exp, log
from typing import NamedTuple, Protocol

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from records.domain.folding import fold_spelling
from records.domain.readings import SURE_WORD
from records.search.forms import TITLE, forms_of, groups_of, word_forms
from records.search.rarity import known_rarity, rarity
from records.search.spelling import shape
from records.search.writing import Part, Word, Writing

# Costs, as minus the logarithm of a probability. They are set by hand.
OTHER_SPELLING, OTHER_FORM, LONGER_WORD = 0.3, 0.7, 3.0
LOOK_ALIKE_SLIP, OTHER_SLIP = 3.2, 4.6
UNSURE_SLIPS = 0.7  # their share of that cost, in a word of which the reader is unsure
ANY_LETTER, ANY_ENDING = 2.3, 1.5  # of a word that is no known name
JOINED, PLAIN_READING = 2.0, 1.5  # a misread space; the reading that the language model rejected
OTHER_CELL, OTHER_PERSON, OTHER_PART = 1.0, 3.0, 0.7  # where else the word stands
SECOND_NAME, UNASKED_WORD = 0.3, 0.1
INITIAL, NUMBER = 2.0, 3.0  # what their agreement is worth
TRACE = 0.3  # the least ratio of a word that may be the one asked for
# So many words end so that the letters are no evidence: Korhonen is not half of Virtanen.
ENDING = re.compile("(lainen|inen|nen|npoika|ntytar|sdoter|son)$")


class Verdict(StrEnum):
    SIMILAR = "similar"  # or better
    MISSING = "missing"
    UNREAD = "unread"  # a word of which the reader is unsure stands in its place
    DIFFERENT = "different"


LACKING = {Verdict.MISSING: -1.0, Verdict.UNREAD: -1.2, Verdict.DIFFERENT: -3.5}


class Asked(Protocol):
    written: str
    folded: str
    is_prefix: bool
    is_initial: bool
    is_number: bool
    part: Part | None


class Fit(NamedTuple):
    score: float
    person: int  # by position in the writing
    verdicts: tuple[Verdict, ...]  # for each word asked for


class _Option(NamedTuple):
    """A word that may answer one of the query's."""

    word: Word
    cost: float  # of where it stands
    own: bool = False  # it is in this person's name, and so can contradict


class Ranking:
    def __init__(self, terms: Sequence[Asked]) -> None:
        self.terms = terms
        self.parts = [term.part or part_of(term.folded) for term in terms]
        self._ratios: list[dict[Word, float]] = [{} for _ in terms]

    def fit(self, writing: Writing) -> Fit:
        """Of the entry's likeliest person."""
        fits = (self._fit(writing, person) for person in range(len(writing.people)))
        return max(fits, key=lambda fit: fit.score)

    def _fit(self, writing: Writing, person: int) -> Fit:
        options = _options(writing, person)
        ratios = [found for asked in range(len(self.terms)) for found in self._answers(asked, options)]
        ratios.sort(key=lambda found: -found[0])
        best: dict[int, float] = {}
        used: set[int] = set()
        for ratio, asked, index in ratios:
            # A word that has run into its neighbour answers for both.
            if (
                ratio >= TRACE
                and asked not in best
                and (index not in used or self._is_long(asked, options[index]))
            ):
                best[asked] = ratio
                used.add(index)
        left = [option.word for index, option in enumerate(options) if option.own and index not in used]
        score, verdicts = -UNASKED_WORD * len(left), []
        for asked in range(len(self.terms)):
            if asked not in best and (split := self._split(asked, left)) >= TRACE:
                best[asked] = split
            verdict = Verdict.SIMILAR if asked in best else self._lacking(asked, left)
            score += best[asked] if asked in best else LACKING[verdict]
            verdicts.append(verdict)
        given = [
            index for index, option in enumerate(options) if option.own and option.word.part is Part.GIVEN
        ]
        if given and given[0] not in used and used.intersection(given):
            score -= SECOND_NAME
        return Fit(score, person, tuple(verdicts))

    def _answers(self, asked: int, options: Sequence[_Option]) -> list[tuple[float, int, int]]:
        """Each option's ratio for a word of the query. The very word makes the others needless to weigh."""
        term = self.terms[asked]
        allowed = [
            (index, option)
            for index, option in enumerate(options)
            if not term.part or (option.own and option.word.part is term.part)
        ]
        same = [
            (index, option) for index, option in allowed if option.own and option.word.text == term.written
        ]
        return [
            (self._ratio(asked, option.word) - option.cost - self._misplaced(asked, option), asked, index)
            for index, option in same or allowed
        ]

    def _ratio(self, asked: int, word: Word) -> float:
        known = self._ratios[asked]
        if word not in known:
            known[word] = _word_ratio(self.terms[asked], word)
        return known[word]

    def _misplaced(self, asked: int, option: _Option) -> float:
        """The cost of taking a given name for a surname, or the like."""
        known = Part.OTHER not in (option.word.part, self.parts[asked])
        return OTHER_PART if known and option.word.part is not self.parts[asked] else 0

    def _is_long(self, asked: int, option: _Option) -> bool:
        folded = fold_spelling(option.word.text)
        return len(folded) > len(self.terms[asked].folded) + 2 and known_rarity(folded) is None

    def _split(self, asked: int, left: Sequence[Word]) -> float:
        """The ratio of two words that a misread space may have made of one."""
        term = self.terms[asked]
        words = [] if term.is_number else [fold_spelling(word.text) for word in left]
        joined = (
            first + second
            for first, second in pairwise(words)
            if abs(len(first + second) - len(term.folded)) <= 2
        )
        return max((_misread(term.folded, word, 1) - JOINED for word in joined), default=0)

    def _lacking(self, asked: int, left: Sequence[Word]) -> Verdict:
        part = self.parts[asked]
        rivals = [word for word in left if part is not Part.OTHER and _stands_as(word) is part]
        if not rivals:
            return Verdict.MISSING
        return Verdict.UNREAD if any(word.probability < SURE_WORD for word in rivals) else Verdict.DIFFERENT


@lru_cache(maxsize=20_000)
def part_of(folded: str) -> Part:
    """What a word is likeliest to be in a name. Titles and numbers are no part of one."""
    groups = groups_of(folded)
    if folded.isdecimal() or (groups and all(group.startswith(TITLE) for group in groups)):
        return Part.OTHER
    if not groups:
        return Part.GIVEN if len(folded) == 1 else Part.SURNAME
    return Part.GIVEN if any("/" not in group for group in groups) else Part.PATRONYMIC


def _stands_as(word: Word) -> Part:
    return part_of(fold_spelling(word.text)) if word.part is Part.OTHER else word.part


def _options(writing: Writing, person: int) -> list[_Option]:
    own = writing.people[person]
    # Where no name has been told apart, the whole cell is the person's.
    unparsed = all(word.part is Part.OTHER for word in own)
    return [
        *(_Option(word, 0, own=True) for word in own),
        *(_Option(word, 0 if unparsed else OTHER_PART, own=unparsed) for word in writing.shared),
        *(_Option(Word(text), OTHER_CELL) for text in writing.around),
        *(_Option(word, OTHER_PERSON) for words in writing.people if words is not own for word in words),
    ]


def _word_ratio(term: Asked, word: Word) -> float:
    if term.is_number or word.text.isdecimal():
        return NUMBER if word.text == term.written else -NUMBER
    slips = 1 if word.probability >= SURE_WORD else UNSURE_SLIPS
    ratios = [_text_ratio(term, word.text, slips)]
    if word.plain:
        ratios.append(_text_ratio(term, word.plain, slips) - PLAIN_READING)
    ratios += [_text_ratio(term, text, slips) + log(probability) for text, probability in word.runners_up]
    return max(ratios)


def _text_ratio(term: Asked, text: str, slips: float) -> float:
    folded = fold_spelling(text)
    if term.is_initial:
        return INITIAL if folded.startswith(term.folded) else -INITIAL
    worth = rarity(term.folded)
    if folded == term.folded:
        return worth - OTHER_SPELLING * (text != term.written)
    if groups_of(folded) & groups_of(term.folded) or folded in word_forms(term.folded):
        return worth - OTHER_FORM
    if term.is_prefix and folded.startswith(term.folded):
        return max(min(worth, rarity(folded)) - LONGER_WORD, _misread(term.folded, folded, slips))
    return _misread(term.folded, folded, slips)


@lru_cache(maxsize=50_000)
def _misread(wanted: str, read: str, slips: float) -> float:
    """The ratio of a word that would have to be a misreading of the wanted one, in any of its forms."""
    if groups_of(wanted) and groups_of(read) and slips == 1:
        return LACKING[Verdict.DIFFERENT]  # Anna and Anni are told apart by the list, not by their letters
    form = process.extractOne(read, forms_of(wanted), scorer=Levenshtein.distance)[0]
    cost = slips * _slips(wanted, read)
    if form != wanted:
        cost = min(cost, slips * _slips(form, read) + OTHER_FORM)
    against = cost - _unusualness(read, slips)
    if len(read) > len(wanted) + 2 and known_rarity(read) is None:
        for piece in (read[: len(wanted)], read[-len(wanted) :]):
            against = min(against, slips * _slips(wanted, piece) + JOINED - _unusualness(piece, slips))
    return -log(exp(-rarity(wanted)) + exp(min(against, 50)))


def _slips(wanted: str, read: str) -> float:
    unlike = Levenshtein.distance(shape(wanted), shape(read))
    return OTHER_SLIP * unlike + LOOK_ALIKE_SLIP * (Levenshtein.distance(wanted, read) - unlike)


@lru_cache(maxsize=50_000)
def _unusualness(read: str, slips: float) -> float:
    """Minus the logarithm of the chance to read this word of anybody."""
    as_letters = ANY_LETTER * len(ENDING.sub("", read)) + ANY_ENDING
    # A reader that is unsure is drawn to the names that it knows, so one of them says less.
    return min(as_letters, (known_rarity(read) or as_letters) / slips)
