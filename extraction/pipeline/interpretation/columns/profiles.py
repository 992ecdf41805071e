"""A column's content in a few figures, over one sheet or several of one layout."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.dates.parsing import Date, parse_date, year_not_after
from extraction.pipeline.interpretation.tables.sheets import Row
from extraction.pipeline.interpretation.words.dittos_and_numbers import TWO_STROKES, misread_integer
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.cells import DITTO

YOUNGEST_MEDIAN = 4  # years: certificates are newer than this, and most movers older
BY_CHANCE = 0.09  # how well numbers in no order seem to count up
LONGEST_LULL = 100  # days between one entry and the next, in a column that keeps its order
FEWEST_STEPS, LEAST_TOP = 3, 5  # and the least greatest number, of a column that is judged over several rows
LAST_DIGIT, FEW_FITS = 0.5, 0.7  # what a right last digit counts for, and how many fits are discounted
MONTH_TURNS = 12  # days, by which the next entry's is smaller at the least
PHRASE_AS_NAME, WORD_AS_NAME = 0.35, 0.05  # a misread name may look like either
SMALL_LEAP = 9


@dataclass(slots=True)
class Profile:
    shapes: Counter[Shape] = field(default_factory=Counter)
    filled: int = 0  # cells with a shape
    dittos: int = 0
    steps: int = 0  # pairs of whole numbers, one under the other
    rises: float = 0  # of which the second is the next number
    repeats: int = 0
    small_leaps: int = 0  # up by more than one, as days go
    days_in_order: int = 0
    date_steps: int = 0
    dates_in_order: int = 0
    years: list[int] = field(default_factory=list)  # of the dates that have one
    same_years: int = 0  # as the date above: the years of births scatter, and others do not
    old_years: int = 0  # too early for a move of this book
    own_years: int = 0  # within the book's range

    @property
    def used(self) -> int:
        return self.filled + self.dittos + self.shapes[Shape.MARK]

    def count(self, *shapes: Shape) -> int:
        return sum(self.shapes[shape] for shape in shapes)


def profile(sheets: Sequence[Sequence[Row]], column: int, facts: BookFacts) -> Profile:
    found = Profile()
    for rows in sheets:
        texts = [text for row in rows if (text := row.texts[column]) and text != UNREAD]
        written = [text for text in texts if text != DITTO]
        shapes = [shape_of(text) for text in written]
        found.shapes.update(shapes)
        found.dittos += len(texts) - len(written)
        numbers = [number for text in written if (number := misread_integer(text)) is not None]
        if numbers.count(TWO_STROKES) > 2 and len(texts) > len(written):  # dittos, misread
            numbers = [number for number in numbers if number != TWO_STROKES]
        found.rises += _rises(numbers)
        for one, other in pairwise(numbers):
            found.steps += 1
            found.repeats += one == other
            found.small_leaps += 1 < other - one <= SMALL_LEAP
            found.days_in_order += one <= 31 and other <= 31 and (other >= one or one - other > MONTH_TURNS)
        dated = [
            text for text, shape in zip(written, shapes, strict=True) if shape in (Shape.DATE, Shape.YEAR)
        ]
        _add_dates(found, [date for text in dated if (date := parse_date(text))], facts)
    found.filled = found.shapes.total() - found.count(Shape.NONE, Shape.MARK)
    return found


def _rises(numbers: list[int]) -> float:
    """In how many steps the numbers count up. Misread ones show it better over a few rows than in pairs."""
    steps = len(numbers) - 1
    plain = sum(other - one == 1 for one, other in pairwise(numbers))
    if steps < FEWEST_STEPS or max(numbers) < LEAST_TOP or len(set(numbers)) < len(numbers) / 2:
        return plain
    fits = [
        (later - earlier - rows) % 100 == 0 or (LAST_DIGIT if (later - earlier - rows) % 10 == 0 else 0)
        for rows in range(1, FEWEST_STEPS + 1)
        for earlier, later in zip(numbers, numbers[rows:], strict=False)
    ]
    both_right = max(sum(fits) / len(fits) - BY_CHANCE - FEW_FITS / len(fits), 0)
    return max(plain, steps * math.sqrt(both_right))


def _add_dates(found: Profile, dates: list[Date], facts: BookFacts) -> None:
    days = [31 * date.month + date.day for date in dates if date.month and date.day]
    found.date_steps += max(len(days) - 1, 0)
    found.dates_in_order += sum((other - one) % 372 <= LONGEST_LULL for one, other in pairwise(days))
    years = [date.year for date in dates if date.year is not None]
    found.years += years
    found.same_years += sum((one - other + 1) % 100 <= 2 for one, other in pairwise(years))
    if facts.first_year and facts.last_year:
        full = [year_not_after(year, facts.last_year + 1) for year in years]
        found.old_years += sum(year < facts.first_year - YOUNGEST_MEDIAN for year in full)
        found.own_years += sum(facts.first_year - 1 <= year <= facts.last_year for year in full)


def names_in(rows: Sequence[Row], column: int) -> float:
    """How many of the column's cells look like people's names."""
    shapes = [shape_of(row.texts[column]) for row in rows]
    return (
        shapes.count(Shape.NAME)
        + PHRASE_AS_NAME * shapes.count(Shape.PHRASE)
        + WORD_AS_NAME * shapes.count(Shape.WORD)
    )
