"""Checking names: which word of a name to ask about, and what a reviewer's answer makes of its cells."""

from collections.abc import Sequence
from itertools import islice

from extraction.review.decoded import on_lines
from records.domain.columns import EntryColumns
from records.domain.readings import WordReading

# What a misread word costs, against a surname, by which people are looked for first.
FIRST_NAME_WORTH, TITLE_WORTH = 0.3, 0.1
STOPS = '.,:;"()-'


def bare(word: str) -> str:
    return word.strip(STOPS)


def least_sure_word(name: EntryColumns, readings: Sequence[WordReading]) -> tuple[float, WordReading | None]:
    """The word that is most worth checking, with its chance of being wrong times its worth."""
    surname, title = ({*map(bare, part.split())} for part in (name.surname, name.title))

    def doubt(word: WordReading) -> float:
        text = bare(word.text)
        # Where no surname was found, a word that was misread past knowing may be it.
        may_be_surname = text in surname or not (surname or name.patronymic or text in title)
        worth = 1 if may_be_surname else TITLE_WORTH if text in title else FIRST_NAME_WORTH
        return worth * (1 - word.probability)

    worst = max((word for word in readings if any(map(str.isalpha, word.text))), key=doubt, default=None)
    return (doubt(worst), worst) if worst else (0.0, None)


def with_word(name: str, word: str, other: str) -> str:
    """The name with `other` in the place of the last such `word`, whose stops it keeps."""
    words = name.split()
    at = max((at for at, own in enumerate(words) if bare(own) == word), default=None)
    if at is not None:
        words[at] = words[at].replace(word, other, 1)
    return " ".join(words)


def name_in_pieces(name: str, read: Sequence[Sequence[str]]) -> list[str]:
    """The text of each of the name's cells, given the lines that were `read` in each."""
    lines = iter(on_lines(" ".join(name.split()), [line for cell in read for line in cell]))
    return ["\n".join(filter(None, islice(lines, len(cell)))) for cell in read]
