"""The words that name cells are known to hold, each with its part of a name and its sex."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from extraction.pipeline.interpretation.decoding.speller import Speller
from extraction.pipeline.interpretation.decoding.word_list import SEXES, ListedWord, listed_words
from extraction.pipeline.interpretation.decoding.word_order import Part
from extraction.pipeline.interpretation.places.spellings import declined
from extraction.pipeline.interpretation.words.lexicon import MALE, WORDS, read_data
from records.domain.folding import fold_letters

DAMPING = 0.7  # the counts come from few parishes, or from another century
# How often a compound is taken to have been seen: beside its father's name, or outright.
OF_FATHERS, TITLE_TIMES, SURNAME_TIMES = 0.04, 1.5, 0.25


@dataclass(frozen=True, slots=True)
class KnownWords:
    """Parallel arrays, with a row for each folded word."""

    speller: Speller
    rows: dict[str, int]
    spellings: list[dict[str, float]]  # in small letters, the commonest first, with their shares of the word
    part: np.ndarray
    sex: np.ndarray  # 1 for male, -1 for female, 0 for either
    share: np.ndarray  # among the known words of its part


@lru_cache(1)
def known_words() -> KnownWords:
    alike: dict[str, dict[str, ListedWord]] = {}
    for word in sorted(_all_words(), key=lambda word: -word.times):
        alike.setdefault(fold_letters(word.text), {}).setdefault(word.text.lower(), word)
    commonest = (next(iter(words.values())) for words in alike.values())
    part, sex = np.array([(word.part, word.sex) for word in commonest]).T
    times = [sum(word.times for word in words.values()) for words in alike.values()]
    weight = np.array(times) ** DAMPING
    return KnownWords(
        speller=Speller(list(alike), cut_short=False),
        rows={folded: row for row, folded in enumerate(alike)},
        spellings=[
            {text: word.times / total for text, word in words.items()}
            for words, total in zip(alike.values(), times, strict=True)
        ],
        part=part,
        sex=sex,
        share=weight / np.bincount(part, weight)[part],
    )


def _all_words() -> Iterator[ListedWord]:
    listed, compounds = list(listed_words()), tomllib.loads(read_data("compounds.toml"))
    yield from listed
    counts = {word.text: word.times for word in listed}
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
                    yield ListedWord(stems[language] + ending, times, Part.PATRONYMIC, SEXES[sex])
    for part, times, name in ((Part.TITLE, TITLE_TIMES, "titles"), (Part.SURNAME, SURNAME_TIMES, "surnames")):
        for group in compounds[name]:
            firsts = group.pop("first").split()
            for sex, lasts in group.items():
                for first, last in product(firsts, lasts.split()):
                    yield ListedWord(first + last, times, part, SEXES.get(sex, 0))
