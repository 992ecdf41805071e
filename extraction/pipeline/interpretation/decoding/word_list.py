"""Reads data/name_words.txt: the words of name cells, each with its part of a name, its sex and its count."""

from collections.abc import Iterator
from typing import NamedTuple

from extraction.pipeline.interpretation.decoding.word_order import Part
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE, read_data

SEXES = {MALE: 1, FEMALE: -1}


class ListedWord(NamedTuple):
    text: str
    times: float
    part: Part
    sex: int  # 1 for male, -1 for female, 0 for either


def listed_words() -> Iterator[ListedWord]:
    for line in read_data("name_words.txt").splitlines():
        part, sex, count, *words = line.split()
        facts = float(count), Part[part.upper()], SEXES.get(sex, 0)
        yield from (ListedWord(word, *facts) for word in words)
