"""Finds the columns in which persons are counted: a narrow pair with a stroke in one or the other."""

from collections.abc import Callable, Mapping, Sequence

from extraction.pipeline.interpretation.columns.profiles import Profile
from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.people.names import parse_names
from extraction.pipeline.interpretation.tables.sheets import Row
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE
from records.domain.cells import DITTO
from records.domain.roles import Role

BOTH_WAYS = 11  # columns, at the least, of a table for arrivals and departures together
BEFORE_NAME = 0.7  # counts seldom stand there
LIKE_WIDTHS, UNLIKE = 1.7, 0.6
_STROKES = (Shape.ONE, Shape.MARK)
_FEW = (*_STROKES, Shape.TALLY)
_SUMS = (Shape.DAY, Shape.NUMBER, Shape.YEAR)
# What one cell says for a column of its own for all persons, and for one of a pair.
_ALONE = {Shape.NONE: 0.0, Shape.ONE: 1.0, Shape.TALLY: 0.3, Shape.MARK: 0.7}
_PAIRED = {Shape.NONE: 0.0, Shape.ONE: 0.35, Shape.TALLY: 0.25, Shape.MARK: 0.15}
UNCOUNTED = 0.7  # against such a column, for a person who has nothing in it
Headed = Callable[[int, Role], float]  # how clearly a column's heading names a role


class Tallies:
    def __init__(self, rows: Sequence[Row], name: int, free: Mapping[int, Profile], headed: Headed) -> None:
        self.name, self.free, self.headed = name, free, headed
        self.sexes = [own.sex for own in parse_names([row.texts[name] for row in rows])]
        shapes = {column: [_shape(row, column) for row in rows] for column in free}
        self.shapes = {column: own for column, own in shapes.items() if self._may_count(own)}

    def _may_count(self, shapes: list[Shape]) -> bool:
        others = sum(
            shape not in _PAIRED and (bool(sex) or shape not in _SUMS)
            for sex, shape in zip(self.sexes, shapes, strict=True)
        )
        return others <= max(1, sum(shape in _FEW for shape in shapes))

    def roles(self, entries: float, width: int) -> dict[int, Role]:
        # A stray rule can put a blank column between the two.
        pairs = sorted(
            (
                (self._pair(male, female), male, female)
                for male in self.shapes
                for female in (male + 1, male - 1, male + 2)
                if female in self.shapes and (female != male + 2 or self._is_blank(male + 1))
            ),
            reverse=True,
        )
        best = pairs[0][0] if pairs else 0.0
        least = max(0.5, 0.12 * entries)
        lone = max(self.shapes, key=self._alone, default=None)
        if lone is not None and self._alone(lone) > 0.22 * entries:
            uncounted = sum(self._blanks(lone, MALE) + self._blanks(lone, FEMALE))
            if best < max(least, self._alone(lone) - UNCOUNTED * uncounted, self._alone(lone) / 2):
                return {lone: self._lone_role(lone)}
        if best < least:
            return {}
        first = pairs[0][1:]
        roles = dict(zip(first, (Role.MALES, Role.FEMALES), strict=True))
        for score, male, female in pairs[1:] if width >= BOTH_WAYS else ():
            apart = male > self.name and all(abs(male - other) > 1 and female != other for other in first)
            if score >= max(1.5, 0.06 * entries) and apart and self._exclusive(first, (male, female)):
                return roles | {male: Role.MALES, female: Role.FEMALES}
        return roles

    def _is_blank(self, column: int) -> bool:
        return column in self.free and not self.free[column].filled

    def _pair(self, male: int, female: int) -> float:
        score = 2 * (self.headed(male, Role.MALES) + self.headed(female, Role.FEMALES))
        for sex, one, other in zip(self.sexes, self.shapes[male], self.shapes[female], strict=True):
            if (one in _STROKES) != (other in _STROKES) and Shape.NONE in (one, other):
                fits = 0.7 if not sex else 1.2 if sex == (MALE if one in _STROKES else FEMALE) else -0.8
                score += fits * (0.7 if Shape.MARK in (one, other) else 1)
            elif not sex and one in _SUMS and other in _SUMS:  # a total whose word was not read
                score += 0.5
            else:
                score += sum(_PAIRED.get(shape, -0.5) for shape in (one, other))
        narrower, wider = sorted(self.free[column].width for column in (male, female))
        return (
            score
            * (1 if male > self.name else BEFORE_NAME)
            * (1 if female == male + 1 else 0.7)
            * (1 if wider <= LIKE_WIDTHS * narrower else UNLIKE)
        )

    def _alone(self, column: int) -> float:
        score = sum(_ALONE.get(shape, -0.8) for shape in self.shapes[column])
        return (score + 2 * self.headed(column, Role.PERSONS)) * (1 if column > self.name else BEFORE_NAME)

    def _blanks(self, column: int, sex: str) -> list[bool]:
        """For each person of that sex, whether the column has nothing."""
        return [shape == Shape.NONE for at, shape in enumerate(self.shapes[column]) if self.sexes[at] == sex]

    def _exclusive(self, one: Sequence[int], other: Sequence[int]) -> bool:
        """Whether a row is counted in one pair of columns or the other, as an arrival or a departure is."""
        first, second = (
            {at for column in pair for at, shape in enumerate(self.shapes[column]) if shape != Shape.NONE}
            for pair in (one, other)
        )
        return len(first & second) <= 0.3 * len(second)

    def _lone_role(self, column: int) -> Role:
        """The role of a count column with no partner: everybody's, unless that was lost in the gutter."""
        men, women = self._blanks(column, MALE), self._blanks(column, FEMALE)
        for role, counted, others in ((Role.MALES, men, women), (Role.FEMALES, women, men)):
            if len(others) > 2 and sum(others) > 0.65 * len(others) and sum(counted) < 0.35 * len(counted):
                return role
        return Role.PERSONS


def _shape(row: Row, column: int) -> Shape:
    """The cell's shape, allowing for a reader who takes the rule beside a stroke for a second one."""
    text, doubled = row.texts[column], ("11", "1/", "/1", "1/1", f"1{DITTO}", f"{DITTO}1")
    return Shape.MARK if text.replace(" ", "").rstrip(".") in doubled else shape_of(text)
