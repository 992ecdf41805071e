"""Compares each page with the clerk's own totals and running numbers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Page, Series, Total
from extraction.pipeline.interpretation.entry import PageCheck
from extraction.pipeline.interpretation.people.counts import FIELDS, SEXES, Count, count_roles, readings_of
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.directions import Direction
from records.domain.reasons import Reason

LARGEST_CHANGE = 2.5  # the cost of the least likely reading that a total can bring about
LARGEST_GAP = 40  # a total further off than this is of something else, or misread
PAGE_GAP = 3  # the same, where it is not known what the total started from


def check_pages(
    book: Sequence[Series],
    counts: Findings[Count],
    years: Findings[int | None],
    directions: Findings[Direction | None],
) -> tuple[list[PageCheck], Findings[Count]]:
    """Each page's check, in the book's order; and `counts` with the doubtful ones that a total mends."""
    sums = _Sums(dict(counts), years, directions)
    checks = [check for series in book for check in sums.checks(series)]
    return sorted(checks, key=lambda check: (check.opening, check.side or "")), sums.counts


@dataclass(frozen=True, slots=True)
class _Sums:
    """Adds up the males (`own` 0) or the females (1) of a book."""

    counts: dict[Draft, Found[Count]]  # mended as it goes
    years: Findings[int | None]
    directions: Findings[Direction | None]

    def checks(self, series: Series) -> Iterator[PageCheck]:
        carried: list[int | None] = [None, None]
        for before, page in zip([None, *series], series, strict=False):
            above = before.drafts if before and page.sheet.follows(before.sheet) else []
            year, off = self.years[above[-1]].value if above else None, []
            for own in range(2):
                gap, carried[own] = self._column(page, own, carried[own] if above else None, year)
                off.append(gap)
            rows_off = self._rows_off([*[draft for draft in above if draft.number][-1:], *page.drafts])
            yield PageCheck(page.sheet.opening, page.sheet.side, off[0], off[1], rows_off)

    def _column(self, page: Page, own: int, carried: int | None, year: int | None) -> tuple[int | None, ...]:
        """How far our sum is above the clerk's, and the running sum that the next page starts from."""
        column = page.sheet.column(SEXES[None][own])
        if column is None:
            return self._both_ways(page, own), None
        off, start = None, 0
        for total in [*page.totals, None]:
            end = total.position if total else len(page.drafts)
            drafts = page.drafts[start:end]
            if drafts and year and self.years[drafts[-1]].value != year:  # sums start again at New Year
                drafts, carried = self._last_year(drafts), 0
            stated = _stated(total, column) if total else None
            if drafts and stated is not None and (gap := self._gap(drafts, own, carried, stated)) is not None:
                off = (off or 0) + (0 if gap and page.sheet.scanned and self._mend(drafts, own, gap) else gap)
            if stated is not None:
                carried = stated
            elif carried is not None:
                carried += self._sum(drafts, own)
            start, year = end, self.years[drafts[-1]].value if drafts else year
        return off, carried

    def _both_ways(self, page: Page, own: int) -> int | None:
        gaps = []
        for direction, (top, bottom) in product(Direction, pairwise(page.totals)):
            column, between = (
                page.sheet.column(SEXES[direction][own]),
                page.drafts[top.position : bottom.position],
            )
            drafts = [draft for draft in between if self.directions[draft].value == direction]
            if drafts and column is not None and (stated := _stated(bottom, column)) is not None:
                gaps.append(self._gap(drafts, own, _stated(top, column), stated))
        known = [gap for gap in gaps if gap is not None]
        return sum(known) if known else None

    def _sum(self, drafts: Sequence[Draft], own: int) -> int:
        return sum(self.counts[draft].value.sexes[own] or 0 for draft in drafts)

    def _last_year(self, drafts: Sequence[Draft]) -> list[Draft]:
        return [draft for draft in drafts if self.years[draft].value == self.years[drafts[-1]].value]

    def _gap(self, drafts: Sequence[Draft], own: int, carried: int | None, stated: int) -> int | None:
        """Our sum less a total, which runs on from the last one, the top of the page or New Year."""
        on_page = self._sum(drafts, own)
        sums = on_page + (carried or 0), on_page, self._sum(self._last_year(drafts), own)
        gap = min((found - stated for found in sums), key=abs)
        return gap if abs(gap) <= (LARGEST_GAP if carried is not None else PAGE_GAP) else None

    def _mend(self, drafts: Sequence[Draft], own: int, gap: int) -> bool:
        """Takes the second reading of one doubtful count, where that alone makes the sum right."""
        costs = {}
        for draft in drafts:
            sexes, persons = self.counts[draft].value
            readings = readings_of(draft, count_roles(draft.sheet, self.directions[draft].value)[own])
            if (count := sexes[own]) in readings and count - gap in readings and persons - gap > 0:
                costs[draft] = math.log(readings[count] / readings[count - gap])
        least, second, *_ = *sorted(costs.values()), math.inf, math.inf
        if least > LARGEST_CHANGE or second < least + 1:
            return False
        draft = min(costs, key=costs.__getitem__)
        (sexes, persons), inferred, doubtful, _ = self.counts[draft]
        mended = Count((*sexes[:own], (sexes[own] or 0) - gap, *sexes[own + 1 :]), persons - gap)
        self.counts[draft] = Found(mended, {**inferred, FIELDS[own]: Reason.TOTALS}, doubtful)
        return True

    def _rows_off(self, drafts: Sequence[Draft]) -> int | None:
        """Running numbers skipped or repeated. A restart is neither."""
        steps = []
        for way in (None, *Direction):
            numbers = [
                draft.number for draft in drafts if draft.number and self.directions[draft].value == way
            ]
            steps += [later - earlier for earlier, later in pairwise(numbers) if later > 1]
        return sum(abs(step - 1) if abs(step) <= LARGEST_GAP else 1 for step in steps) if steps else None


def _stated(total: Total, column: int) -> int | None:
    text = total.row.texts[column]
    return None if UNREAD in text else integer(text)
