"""Finds the dittos that a reader gave as a letter or two, such as `1o` and `Sm`, in text without frames.

Only a ditto is written alike under places, months and days. So the columns of words show what a book's
dittos were read as, and a column of figures gets the benefit unless its own order says otherwise.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.tables.sheets import Row, framed
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer, misread_integer
from extraction.pipeline.interpretation.words.lexicon import MARITAL, classify, month_named
from extraction.pipeline.interpretation.words.text import CACHED_CELLS, UNREAD
from records.domain.cells import DITTO
from records.domain.folding import fold_letters
from records.domain.gazetteer import load

LONGEST_MARK = 3
HABIT = 3  # misread dittos under words, for a book's reader to be known for them
ORDERLY = 0.7  # of the steps down a column of figures do not fall
DENSE = 0.5  # of a column's rows are written: notes are seldom repeated
_MARK = re.compile(rf"[^\w?]{{0,2}}([^\W_]{{1,{LONGEST_MARK}}})[^\w?]{{0,2}}")
_WORDS = {Shape.WORD, Shape.PHRASE, Shape.MONTH, Shape.MARITAL, Shape.TITLE}


@lru_cache(CACHED_CELLS)
def _mark(text: str) -> str:
    """The few characters of a text that may be a misread ditto; else nothing."""
    match = _MARK.fullmatch(text)
    return match[1] if match and integer(text) is None and match[1] not in _short_places() else ""


@cache
def _short_places() -> frozenset[str]:
    """Ii, Åbo and the like."""
    return frozenset(each.name for each in load().names if len(each.name) <= LONGEST_MARK)


@dataclass(frozen=True)
class _Column:
    index: int
    texts: list[str]
    marks: dict[int, str]  # by row
    endings: Set[int]  # the rows whose mark may end a word that began in the cell before

    @cached_property
    def others(self) -> dict[int, str]:
        return {
            row: text
            for row, text in enumerate(self.texts)
            if text not in ("", DITTO, UNREAD) and len(self.marks.get(row, "long")) >= LONGEST_MARK
        }

    def mostly(self, *shapes: Shape) -> bool:
        return sum(shape_of(text) in shapes for text in self.others.values()) > len(self.others) / 2

    @cached_property
    def of_words(self) -> bool:
        return self.mostly(*_WORDS)

    @cached_property
    def of_figures(self) -> bool:
        return sum(text[0].isdigit() for text in self.others.values()) > len(self.others) / 2

    @cached_property
    def numbers(self) -> dict[int, int]:
        return {row: number for row, text in self.others.items() if (number := integer(text)) is not None}

    @cached_property
    def is_orderly(self) -> bool:
        steps = [later - earlier for earlier, later in pairwise(self.numbers.values())]
        return len(steps) > 1 and sum(step >= 0 for step in steps) >= ORDERLY * len(steps)

    def neighbours(self, row: int) -> tuple[int | None, int | None]:
        """The nearest numbers above and below."""
        above = next((self.numbers[at] for at in range(row, -1, -1) if at in self.numbers), None)
        return above, next(
            (self.numbers[at] for at in range(row, len(self.texts)) if at in self.numbers), None
        )

    def below_writing(self) -> Iterator[str]:
        """The marks that have something to repeat."""
        first = next(iter(self.others), len(self.texts))
        return (mark for row, mark in self.marks.items() if row > first and row not in self.endings)


def mend_dittos(tables: Sequence[list[Row]]) -> list[list[Row]]:
    """A book's tables with DITTO for each misread one."""
    columns = [list(_columns(rows)) for rows in tables]
    habit = _Habit([column for own in columns for column in own])
    mended = []
    for rows, own in zip(tables, columns, strict=True):
        found = {(row, column.index) for column in own for row in column.marks if habit.is_ditto(column, row)}
        mended.append([habit.mended(row, at, found) for at, row in enumerate(rows)] if found else rows)
    return mended


def _columns(rows: list[Row]) -> Iterator[_Column]:
    for index, texts in enumerate(zip(*(row.texts for row in rows), strict=True)):
        marks = {
            at: mark for at, mark in enumerate(map(_mark, texts)) if mark and _is_unchecked(rows[at], index)
        }
        if marks:
            endings = {at for at in marks if index and _runs_on(*rows[at].texts[index - 1 : index + 1])}
            yield _Column(index, list(texts), marks, endings)


def _runs_on(before: str, text: str) -> bool:
    """`Transpo`, `rt`."""
    begun = before[-1:].isalpha() and (len(before) > LONGEST_MARK or (before.isalpha() and before.islower()))
    return begun and text.isalpha() and text.islower() and before != text


def _is_unchecked(row: Row, column: int) -> bool:
    """A person's correction stands, and a decoder does better with frames."""
    return not (row.typed(column) or framed(row.cells[column]))


class _Habit:
    """What one book's dittos were read as."""

    def __init__(self, columns: list[_Column]) -> None:
        under_words: Counter[str] = Counter()
        self._under_figures: Counter[str] = Counter()
        places = defaultdict(set)
        for column in columns:
            for mark in column.below_writing():
                if column.of_words:
                    places[mark].add(column.index)
                    under_words[mark] += 1
                elif column.of_figures and misread_integer(mark) is None:
                    self._under_figures[mark] += 1
        self._known = {
            mark
            for mark in under_words
            if len(places[mark]) + (mark in self._under_figures) + (not mark.isalpha())
            > max(len(mark) - 1, 1)
        }
        self._is_habit = sum(under_words[mark] for mark in self._known) >= HABIT
        self._under_words = under_words

    def is_ditto(self, column: _Column, row: int) -> bool:
        mark = column.marks[row]
        if mark in self._known and not column.of_figures:
            return True
        if row in column.endings and mark not in self._known:
            return False
        if column.of_words:
            return len(mark) < LONGEST_MARK and _stands_for_the_word_above(column, row)
        if not column.of_figures or (len(mark) == LONGEST_MARK and mark not in self._known):
            return False
        if (number := misread_integer(mark)) is None:
            return (
                mark in self._known
                or (self._is_habit and column.is_orderly)
                or self._under_figures[mark] >= HABIT
            )
        above, below = column.neighbours(row)
        if (above, below) == (number - 1, number + 1) or (
            number == 1 and column.mostly(Shape.ONE, Shape.TALLY)
        ):
            return False
        if self._is_habit and mark in self._under_words:
            return True
        return self._is_habit and column.is_orderly and not _fits(above, number, below)

    def mended(self, row: Row, at: int, found: Set[tuple[int, int]]) -> Row:
        texts = tuple(
            DITTO if (at, column) in found else self._in_name(text) if _is_unchecked(row, column) else text
            for column, text in enumerate(row.texts)
        )
        return replace(row, texts=texts)

    def _in_name(self, text: str) -> str:
        """`Sm Maria`, where a ditto stands for the title. One letter may be an initial."""
        first, _, rest = text.partition(" ")
        if self._is_habit and len(first) > 1 and first in self._known and rest[:1].isupper():
            return f"{DITTO} {rest}"
        return text


def _stands_for_the_word_above(column: _Column, row: int) -> bool:
    """Whether a mark that only one column has is no abbreviation."""
    mark = column.marks[row]
    folded = fold_letters(mark)
    abbreviated = re.compile(".*".join(folded))
    return (
        row > next(iter(column.others))
        and sum(map(bool, column.texts)) >= DENSE * len(column.texts)
        and not (folded in MARITAL.exact or classify(mark).exact or month_named(mark))
        and not any(abbreviated.match(fold_letters(text)) for text in set(column.others.values()))
    )


def _fits(above: int | None, number: int, below: int | None) -> bool:
    """Whether the number keeps the order. Days start again with each month."""
    if above is None or below is None:
        return above is None or number >= above
    return above <= number <= below if above <= below else number >= above or number <= below
