"""Finds column roles from content and headings, the surest first: each one found narrows the rest."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.families import PLACES
from extraction.pipeline.interpretation.columns.headings import HEADINGS, SURE
from extraction.pipeline.interpretation.columns.profiles import Profile, names_in, profile
from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.columns.tallies import BOTH_WAYS, Tallies
from extraction.pipeline.interpretation.dates.month_names import month_odds
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.tables.sheets import Row, framed
from records.domain.roles import Role

PLACE_SAMPLE = 24
LONGEST_PLACE = 26  # characters; a column of longer texts holds notes
LEAST_PLACES = 0.22  # of a column's words must be parishes, unless its heading says that they are
PLAINLY_PLACES = 0.5
_SMALL = (Shape.ONE, Shape.TALLY, Shape.DAY)
_WHOLE = (*_SMALL, Shape.NUMBER, Shape.YEAR)
_WORDS = (Shape.WORD, Shape.PHRASE, Shape.TITLE, Shape.NAME, Shape.MARITAL)


class Columns:
    """The columns of a few sheets that share a layout."""

    def __init__(
        self, sheets: Sequence[Sequence[Row]], headings: Sequence[str], facts: BookFacts, linker: Linker
    ) -> None:
        self.rows = [row for rows in sheets for row in rows]
        self.profiles = [profile(sheets, column, facts) for column in range(len(headings))]
        self.headings = [HEADINGS.find(heading) for heading in headings]
        self.linker = linker
        self.scanned = any(framed(cell) for row in self.rows[:3] for cell in row.cells)
        self.roles: list[Role | None] = [None] * len(headings)
        self.parishes: dict[int, tuple[float, float]] = {}  # for each column of brief words
        self.name = 0
        self.entries = 1.0

    def figures(self) -> list[Role | None]:
        """The columns of names, numbers, counts and dates."""
        self._names(max(self._free(), key=self._like_names))
        self._months()
        self._numbers()
        self._counts()
        self._dates()
        return self.roles

    def assign(self, figures: Sequence[Role | None] | None = None) -> list[Role | None]:
        """A role for each column, and None for a blank one. `figures` may come from more rows."""
        self.roles = list(figures or self.figures())
        self._names(self.roles.index(Role.NAME))
        self._places()
        for column in self._free():
            self.roles[column] = self._leftover(column, self.profiles[column])
        return self.roles

    def _names(self, column: int) -> None:
        self.name, self.roles[column] = column, Role.NAME
        self.entries = max(1.0, names_in(self.rows, column))

    def _like_names(self, column: int) -> float:
        wide = max(self.profiles[column].width, 1) ** 0.5
        return names_in(self.rows, column) * (1 + 0.3 * self._headed(column, Role.NAME)) * wide

    def _free(self) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role is None]

    def _headed(self, column: int, *roles: Role) -> float:
        """From 0 to 1: how clearly the column's heading says so."""
        return min(1.0, max(self.headings[column].get(role, 0.0) for role in roles) / SURE)

    def _take(
        self, role: Role, score: Callable[[int], float], least: float, among: Iterable[int] | None = None
    ) -> int | None:
        free = [column for column in self._free() if among is None or column in among]
        best = max(free, key=score, default=None)
        if best is None or score(best) < least:
            return None
        self.roles[best] = role
        return best

    def _beside(self, column: int, step: int) -> int | None:
        """The next column that way with anything in it."""
        further = range(column + step, len(self.roles) if step > 0 else -1, step)
        return next((c for c in further if self.profiles[c].used > 0.08 * self.entries), None)

    def _numbers(self) -> None:
        def score(column: int) -> float:
            found = self.profiles[column]
            if found.share(*_WHOLE, Shape.REFERENCE) < 0.6:
                return 0.0
            # Days, too, rise by one now and then.
            by_leaps = found.steps >= 8 and found.rises < 0.5 * found.steps < 0.65 * found.days_in_order
            like_days = found.share(*_SMALL) > 0.9 and (found.dittos > found.filled / 3 or by_leaps)
            like_counts = found.count(Shape.ONE) > 1 + found.filled / 5 or (
                column > self.name and found.share(Shape.ONE, Shape.TALLY) > 0.9
            )
            rising = (found.rises + 0.3 * (column == 0)) / (found.steps + 1)
            fuller = min(1.0, found.filled / self.entries + 0.4)
            return (
                rising * fuller
                - like_days * (0.4 + 0.4 * found.dittos / found.used)
                - 0.3 * like_counts
                - 0.3 * self._headed(column, Role.DAY, Role.MALES, Role.FEMALES)
                + 0.2 * self._headed(column, Role.NUMBER)
                - 0.002 * column
            )

        self._take(Role.NUMBER, score, least=0.2)
        if len(self.roles) >= BOTH_WAYS:  # a form for both directions numbers each by itself
            self._take(Role.NUMBER, score, least=0.3)

    def _months(self) -> None:
        def score(column: int) -> float:
            found = self.profiles[column]
            counts_up = found.steps > 2 and found.rises > 0.7 * found.steps and not found.count(Shape.MONTH)
            tallies = found.share(Shape.ONE) > 0.6 and not found.count(Shape.MONTH)
            if found.share(Shape.DATE) > 0.3 or found.old_years > 2 or counts_up or tallies:
                return 0.0
            named = float(found.count(Shape.MONTH))
            few_words = found.count(*_WORDS) <= 0.25 * self.entries + 1
            if few_words and column < self.name:
                named += self._misread_months(column)
            elif self.scanned and column < self.name and self._is_before_days(column):
                # Some clerks write the month anew for every entry. So many words must be plainly months.
                misread = self._misread_months(column)
                named += misread * (misread > found.count(*_WORDS) / 2)
            like_days = found.share(*_SMALL) > 0.7 > found.dittos / (found.filled + 1)
            heading = self._headed(column, Role.MONTH) if few_words and not like_days else 0
            return named / (found.count(*_WORDS, Shape.MONTH) + 0.5) + 0.5 * heading - 0.02 * column

        month = self._take(Role.MONTH, score, least=0.25)
        if month is not None:
            with_days = sum(any(digit in row.texts[month] for digit in "023456789") for row in self.rows)
            days = self._days_after(month)
            if days is not None and with_days < self.profiles[days].filled:
                self.roles[days] = Role.DAY
            elif with_days:
                self.roles[month] = Role.DATE

    def _misread_months(self, column: int) -> float:
        rows = [row for row in self.rows if shape_of(row.texts[column]) in _WORDS]
        return sum(1 - 1 / month_odds(row.texts[column], framed(row.cells[column])).sum() for row in rows)

    def _is_before_days(self, column: int) -> bool:
        days = self._days_after(column)
        return days is not None and self.profiles[days].share(Shape.DAY) > 0.25

    def _days_after(self, month: int) -> int | None:
        after = self._beside(month, 1)
        days = self.profiles[after] if after is not None and self.roles[after] is None else Profile()
        counts_up = days.steps > 4 and days.rises > 0.85 * days.steps
        return after if days.share(*_SMALL) > 0.55 and not counts_up else None

    def _counts(self) -> None:
        tallies = Tallies(self.rows, self.name, {c: self.profiles[c] for c in self._free()}, self._headed)
        for column, role in tallies.roles(self.entries, len(self.roles)).items():
            self.roles[column] = role

    def _dates(self) -> None:
        def birth(column: int) -> float:
            found = self.profiles[column]
            if found.share(Shape.DATE, Shape.YEAR) < 0.45:
                return 0.0
            old = found.old_years / (found.count(Shape.DATE, Shape.YEAR) + 0.3)
            return old + 0.5 * self._headed(column, Role.BIRTH_DATE) - 0.005 * column

        def entered(column: int) -> float:
            found = self.profiles[column]
            if (
                not found.count(Shape.DATE)
                or found.share(Shape.DATE, *_SMALL, Shape.REFERENCE, Shape.NUMBER) < 0.6
                or found.share(Shape.DATE) < (0.12 if self.scanned and column < self.name else 0.25)
            ):
                return 0.0
            repeats = min(found.dittos, found.date_steps) / 2
            order = (found.dates_in_order + repeats + 0.8) / (found.date_steps + repeats + 1)
            return (
                order
                + (0.25 if column < self.name else -0.03)
                # Misread dates seem out of order; a certificate's would have its year.
                + 0.25 * (self.scanned and len(found.years) < found.count(Shape.DATE) / 3)
                + 0.1 * self._headed(column, Role.DATE, Role.DAY)
            )

        def day(column: int) -> float:
            found = self.profiles[column]
            if found.share(*_SMALL) < 0.75:
                return 0.0
            order = (found.days_in_order + 0.7) / (found.steps + 1) * (1 - found.share(Shape.ONE) / 2)
            return (
                order
                + 0.3 * self._headed(column, Role.DAY, Role.DATE)
                - 0.02 * abs(self.name - column)
                - 0.2 * (found.filled < 2)
            )

        if self._take(Role.BIRTH_DATE, birth, least=0.4) is None:
            # A row or two show no scatter, but a birth is still years before the other date.
            years = {c: found[0] for c in self._free() if 0 < len(found := self.profiles[c].years) < 4}
            older = [c for c in years if any(5 < (year - years[c]) % 100 < 50 for year in years.values())]
            self._take(Role.BIRTH_DATE, lambda _: 1, least=1, among=older)
        if Role.DAY not in self.roles and Role.DATE not in self.roles:
            first_day = max((day(column) for column in self._free() if column < min(self.name, 3)), default=0)
            monthly = Role.MONTH in self.roles
            if monthly or first_day > 0.85 or self._take(Role.DATE, entered, least=0.72) is None:
                self._day(self._take(Role.DAY, day, least=0.45 if monthly else 0.6, among=range(self.name)))
        self._take(
            Role.YEAR, lambda c: self.profiles[c].share(Shape.YEAR), least=0.8, among=range(min(self.name, 2))
        )
        for column in self._free():
            if self.profiles[column].share(Shape.DATE, Shape.MONTH) >= 0.5:
                self.roles[column] = Role.CERTIFICATE_DATE

    def _day(self, day: int | None) -> None:
        """Takes a column of dittos before the days for the month, where one month fills the page."""
        if day and Role.MONTH not in self.roles and self.roles[day - 1] is None:
            before = self.profiles[day - 1]
            if before.dittos > before.filled:
                self.roles[day - 1] = Role.MONTH

    def _places(self) -> None:
        shapes = Shape.WORD, Shape.PHRASE, Shape.NAME
        worded = [c for c in self._free() if self.profiles[c].share(*shapes) >= 0.4 and self._is_brief(c)]
        self.parishes = parishes = {column: self._parishes(column) for column in worded}

        def after_birth(column: int) -> bool:
            before = self._beside(column, -1)
            return before is not None and self.roles[before] == Role.BIRTH_DATE

        def score(column: int) -> float:
            elsewhere, home = parishes[column]
            used = min(1.0, 0.3 + 1.5 * self.profiles[column].used / self.entries)
            heading = self._headed(column, *PLACES) - self._headed(
                column, Role.VILLAGE, Role.BIRTH_PLACE, Role.NOTES
            )
            return (elsewhere + 0.15 * home) * used + 0.2 * heading

        for column in filter(after_birth, worded):
            # Misread villages pass for parishes now and then, so a scan's rival must be nearly as good.
            least = 0.8 * score(column) if self.scanned else min(LEAST_PLACES, score(column) / 2)
            rivals = any(score(other) >= least for other in worded if other != column)
            elsewhere, home = parishes[column]
            if (
                rivals or home > elsewhere or self._headed(column, Role.BIRTH_PLACE) >= 1
            ) and elsewhere + home >= LEAST_PLACES:
                self.roles[column] = Role.BIRTH_PLACE
        # The only column of words beside the names is the place, however badly it was read.
        lone = [c for c in worded if self.roles[c] is None and self.profiles[c].filled > 0.3 * self.entries]
        worded = [
            c
            for c in worded
            if self.profiles[c].used > 0.1 * self.entries + 1
            or self.entries < 6
            or self._headed(c, *PLACES)
            or self.roles.count(Role.MALES) == 2
        ]
        least = LEAST_PLACES / (3 if len(lone) == 1 and self.scanned else 1.3)
        first = self._take(Role.PLACE, score, least, among=worded)
        if first is not None:
            self._take(Role.PLACE, lambda column: self._other_end(first, column, parishes), 1, among=worded)

    def belies(self, printed: Sequence[Role | None]) -> bool:
        """Whether the parishes plainly stand elsewhere than in a form's column for them."""
        found, expected = (
            [self.parishes.get(column, (0.0,))[0] for column, role in enumerate(roles) if role in PLACES]
            for roles in (self.roles, printed)
        )
        return bool(found and expected) and max(found) > max(2 * max(expected), PLAINLY_PLACES)

    def _is_brief(self, column: int) -> bool:
        lengths = [len(text) for row in self.rows if len(text := row.texts[column]) > 2]
        return bool(lengths) and median(lengths) <= LONGEST_PLACE

    def _other_end(self, first: int, column: int, parishes: dict[int, tuple[float, float]]) -> bool:
        """Whether the two are "from" and "to" of a table that lists both directions."""
        if self.roles.count(Role.MALES) == 2:
            return sum(parishes[column]) >= LEAST_PLACES
        if parishes[column][0] < LEAST_PLACES:
            return False
        both = sum(len(row.texts[first]) > 2 and len(row.texts[column]) > 2 for row in self.rows)
        return (
            both <= 0.15 * self.profiles[column].filled or min(parishes[first][1], parishes[column][1]) > 0.15
        )

    def _parishes(self, column: int) -> tuple[float, float]:
        """The shares of the column's words that name another parish, and the book's own."""
        rows = [row for row in self.rows if shape_of(row.texts[column]) in _WORDS]
        rows = rows[:: max(1, len(rows) // PLACE_SAMPLE)]
        elsewhere, home = self.linker.parishes_among(
            [(row.texts[column], framed(row.cells[column])) for row in rows]
        )
        return elsewhere / (len(rows) + 0.5), home / (len(rows) + 0.5)

    def _leftover(self, column: int, found: Profile) -> Role | None:
        if found.filled <= 0.04 * self.entries:
            return None
        if found.share(Shape.MARITAL) >= 0.4:
            return Role.MARITAL_STATUS
        if found.share(Shape.TITLE) >= 0.3 or self._headed(column, Role.TITLE) >= 1:
            return Role.TITLE
        if found.share(*_WHOLE, Shape.REFERENCE) >= 0.6:
            if (
                column
                and self.roles[column - 1] == Role.VILLAGE
                and found.share(*_SMALL) > found.share(Shape.NUMBER)
            ):
                return Role.HOUSE_NUMBER
            rivals = [c for c in self._free() if self._like_pages(c) > self._like_pages(column)]
            taken = rivals or Role.COMMUNION_PAGE in self.roles or self._like_pages(column) < 0.2
            return Role.OTHER if taken else Role.COMMUNION_PAGE
        if found.share(*_WORDS) < 0.5:
            return Role.OTHER
        varied = len({row.texts[column] for row in self.rows}) > found.filled / 8
        short = found.share(Shape.WORD) >= 0.6 and found.filled + found.dittos >= 0.5 * self.entries
        if short and varied and Role.VILLAGE not in self.roles and self._headed(column, Role.NOTES) < 0.5:
            return Role.VILLAGE
        return Role.NOTES

    def _like_pages(self, column: int) -> float:
        found = self.profiles[column]
        large = found.count(Shape.NUMBER, Shape.YEAR, Shape.REFERENCE) / max(self.entries, found.filled)
        return large + self._headed(column, Role.COMMUNION_PAGE)
