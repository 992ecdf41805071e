"""A column's content in a few figures, over one sheet or several of one layout."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.dates.parsing import Date, parse_date, year_not_after
from extraction.pipeline.interpretation.tables.sheets import Row
from extraction.pipeline.interpretation.words.dittos_and_numbers import misread_integer
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.cells import DITTO, bounds

YOUNGEST_MEDIAN = 4  # years: certificates are newer than this, and most movers older
BY_CHANCE = 0.09  # how well numbers in no order seem to count up
LONGEST_LULL = 100  # days between one entry and the next, in a column that keeps its order


@dataclass(slots=True)
class Profile:
    shapes: Counter[Shape] = field(default_factory=Counter)
    width: int = 0  # in pixels; 0 where the source has no geometry
    filled: int = 0  # cells with a shape
    dittos: int = 0
    steps: int = 0  # pairs of whole numbers, one under the other
    rises: float = 0  # of which the second is the next number
    days_in_order: int = 0
    date_steps: int = 0
    dates_in_order: int = 0
    years: list[int] = field(default_factory=list)  # of the dates that have one
    old_years: float = 0  # of which too early for a move of this book

    @property
    def used(self) -> int:
        return self.filled + self.dittos + self.shapes[Shape.MARK]

    def share(self, *shapes: Shape) -> float:
        return sum(self.shapes[shape] for shape in shapes) / self.filled if self.filled else 0.0

    def count(self, *shapes: Shape) -> int:
        return sum(self.shapes[shape] for shape in shapes)


def profile(sheets: Sequence[Sequence[Row]], column: int, facts: BookFacts) -> Profile:
    found = Profile()
    cells = [cell for rows in sheets[:1] for row in rows[:5] if (cell := row.cells[column]) and cell.outline]
    found.width = min(
        (right - left for left, _, right, _ in (bounds(cell.outline) for cell in cells)), default=0
    )
    for rows in sheets:
        texts = [text for row in rows if (text := row.texts[column]) and text != UNREAD]
        written = [text for text in texts if text != DITTO]
        shapes = [shape_of(text) for text in written]
        found.shapes.update(shapes)
        found.dittos += len(texts) - len(written)
        numbers = [number for text in written if (number := misread_integer(text)) is not None]
        if numbers.count(11) > 2 and len(texts) > len(written):  # dittos, misread
            numbers = [number for number in numbers if number != 11]
        found.rises += _rises(numbers)
        for one, other in pairwise(numbers):
            found.steps += 1
            found.days_in_order += one <= 31 and other <= 31 and (other >= one or one - other > 12)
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
    if steps < 3 or max(numbers) < 5 or len(set(numbers)) < len(numbers) / 2:
        return plain
    fits = [
        (later - earlier - rows) % 100 == 0 or (0.5 if (later - earlier - rows) % 10 == 0 else 0)
        for rows in (1, 2, 3)
        for earlier, later in zip(numbers, numbers[rows:], strict=False)
    ]
    both_right = max(sum(fits) / len(fits) - BY_CHANCE - 0.7 / len(fits), 0)
    return max(plain, steps * both_right**0.5)


def _add_dates(found: Profile, dates: list[Date], facts: BookFacts) -> None:
    days = [31 * date.month + date.day for date in dates if date.month and date.day]
    found.date_steps += max(len(days) - 1, 0)
    found.dates_in_order += sum((other - one) % 372 <= LONGEST_LULL for one, other in pairwise(days))
    years = [date.year for date in dates if date.year is not None]
    found.years += years
    if len(years) >= 4:
        # The book's stated years can be wrong, but birth years scatter and the others do not.
        scatter = median(min((one - other) % 100, (other - one) % 100) for one, other in pairwise(years))
        found.old_years += len(years) * (scatter >= 2)
    elif facts.first_year and facts.last_year:
        full = [year_not_after(year, facts.last_year + 1) for year in years]
        found.old_years += sum(year < facts.first_year - YOUNGEST_MEDIAN for year in full)
    elif len(years) > 1:
        found.old_years += len(years) * (abs(years[0] - years[-1]) % 100 > YOUNGEST_MEDIAN)


def names_in(rows: Sequence[Row], column: int) -> float:
    """How many of the column's cells look like people's names."""
    shapes = [shape_of(row.texts[column]) for row in rows]
    return shapes.count(Shape.NAME) + 0.35 * shapes.count(Shape.PHRASE) + 0.05 * shapes.count(Shape.WORD)
