"""The words that name cells are known to hold, each with its part of a name and its sex."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from extraction.pipeline.interpretation.decoding.language_model import word_counts
from extraction.pipeline.interpretation.decoding.speller import Speller
from extraction.pipeline.interpretation.decoding.word_order import Part
from extraction.pipeline.interpretation.places.spellings import declined
from extraction.pipeline.interpretation.words.lexicon import (
    COMPANY,
    FEMALE,
    MALE,
    WORDS,
    Kind,
    classify,
    read_data,
)
from records.domain.folding import fold_letters

DAMPING = 0.6  # the counts come from few parishes
# How often a compound is taken to have been seen: beside its father's name, or outright.
OF_FATHERS, TITLE_TIMES, SURNAME_TIMES = 0.04, 1.5, 0.5
_SEXES = {MALE: 1, FEMALE: -1}
_PARTS = {
    Kind.TITLE: Part.TITLE,
    Kind.RELATION: Part.TITLE,
    Kind.GIVEN: Part.GIVEN,
    Kind.PATRONYMIC: Part.PATRONYMIC,
}
_SURNAME_ENDS = ("nen", "la", "man", "berg", "lin")


class _Word(NamedTuple):
    text: str
    times: float
    part: Part
    sex: int


@dataclass(frozen=True, slots=True)
class KnownWords:
    """Parallel arrays, with a row for each folded word."""

    speller: Speller
    spellings: list[list[str]]  # the commonest first
    part: np.ndarray
    sex: np.ndarray  # 1 for male, -1 for female, 0 for either
    share: np.ndarray  # among the known words of its part


@lru_cache(1)
def known_words() -> KnownWords:
    found: dict[str, _Word] = {}
    for word in sorted(_all_words(), key=lambda word: -word.times):
        found.setdefault(word.text, word)
    alike: dict[str, list[_Word]] = {}
    for word in found.values():
        alike.setdefault(fold_letters(word.text), []).append(word)
    part, sex = np.array([(words[0].part, words[0].sex) for words in alike.values()]).T
    weight = np.array([sum(word.times for word in words) for words in alike.values()]) ** DAMPING
    return KnownWords(
        speller=Speller(list(alike), cut_short=False),
        spellings=[[word.text for word in words] for words in alike.values()],
        part=part,
        sex=sex,
        share=weight / np.bincount(part, weight)[part],
    )


def _all_words() -> Iterator[_Word]:
    counts, compounds = word_counts(), tomllib.loads(read_data("compounds.toml"))
    yield from (_Word(text, count, *_part_and_sex(text)) for text, count in counts.items())
    for father in WORDS["given"][MALE].split():
        if count := counts.get(father):
            finnish = father[-1] in "aeiouyäö"
            stems = {
                "finnish": declined(father)[0][0].capitalize() + "n",
                "swedish": father.rstrip("s") + "s",
            }
            for kind, endings in compounds["patronymics"].items():
                language, sex = kind.split("_")
                times = count * (OF_FATHERS if finnish == (language == "finnish") else OF_FATHERS / 4)
                for ending in endings.split():
                    yield _Word(stems[language] + ending, times, Part.PATRONYMIC, _SEXES[sex])
    for part, times, name in ((Part.TITLE, TITLE_TIMES, "titles"), (Part.SURNAME, SURNAME_TIMES, "surnames")):
        for group in compounds[name]:
            firsts = group.pop("first").split()
            for sex, lasts in group.items():
                for first, last in product(firsts, lasts.split()):
                    yield _Word(first + last, times, part, _SEXES.get(sex, 0))


def _part_and_sex(text: str) -> tuple[Part, int]:
    word = classify(text)
    if fold_letters(text) in COMPANY.exact and word.kind == Kind.OTHER:
        return Part.OTHER, 0
    if word.kind == Kind.OTHER or (not word.exact and fold_letters(text).endswith(_SURNAME_ENDS)):
        return Part.SURNAME if text[0].isupper() else Part.OTHER, 0
    return _PARTS[word.kind], _SEXES.get(word.sex, 0)
