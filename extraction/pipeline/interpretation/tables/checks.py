"""Compares each page with the clerk's own totals and running numbers."""

import math
from collections.abc import Sequence
from itertools import pairwise

from extraction.pipeline.interpretation.entries.drafts import Draft, Page, Total
from extraction.pipeline.interpretation.entry import PageCheck
from extraction.pipeline.interpretation.people.counts import FIELDS, SEXES, count_roles, readings_of
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.directions import Direction
from records.domain.reasons import Reason

LARGEST_CHANGE = 2.5  # the cost of the least likely reading that a total can bring about
LARGEST_SLIP = 40  # a total further off than this is of something else, or misread
PAGE_SLIP = 3  # the same, where it is not known what the total started from


def check_pages(series: Sequence[Page]) -> list[PageCheck]:
    """A doubtful count may give way to a total."""
    checks = []
    carried: list[int | None] = [None, None]
    before: Page | None = None
    for page in series:
        if before is None or not page.sheet.follows(before.sheet):
            carried, before = [None, None], None
        off: list[int | None] = [None, None]
        for own in range(2):
            off[own], carried[own] = _check_column(
                page, own, carried[own], before.drafts[-1].year if before else None
            )
        last = [draft for draft in before.drafts if draft.number][-1:] if before else []
        checks.append(
            PageCheck(page.sheet.opening, page.sheet.side, off[0], off[1], _rows_off([*last, *page.drafts]))
        )
        before = page
    return checks


def _check_column(
    page: Page, own: int, carried: int | None, year: int | None
) -> tuple[int | None, int | None]:
    """How far our sum is above the clerk's, and the running sum that the next page starts from."""
    column = page.sheet.column(SEXES[None][own])
    if column is None:
        return _check_both_ways(page, own), None
    off, start = None, 0
    for total in [*page.totals, None]:
        end = total.position if total else len(page.drafts)
        drafts = page.drafts[start:end]
        if drafts and year and drafts[-1].year != year:  # sums start again at New Year
            drafts, carried = [draft for draft in drafts if draft.year == drafts[-1].year], 0
        stated = _stated(total, column) if total else None
        if drafts and stated is not None and (gap := _gap(drafts, own, carried, stated)) is not None:
            off = (off or 0) + (_give_way(drafts, own, gap) if gap and page.sheet.scanned else gap)
        if stated is not None:
            carried = stated
        elif carried is not None:
            carried += _sum(drafts, own)
        start, year = end, drafts[-1].year if drafts else year
    return off, carried


def _check_both_ways(page: Page, own: int) -> int | None:
    gaps = []
    for direction in Direction:
        if (column := page.sheet.column(SEXES[direction][own])) is not None:
            for top, bottom in pairwise(page.totals):
                drafts = [
                    draft
                    for draft in page.drafts[top.position : bottom.position]
                    if draft.direction == direction
                ]
                if drafts and (stated := _stated(bottom, column)) is not None:
                    gaps.append(_gap(drafts, own, _stated(top, column), stated))
    known = [gap for gap in gaps if gap is not None]
    return sum(known) if known else None


def _stated(total: Total, column: int) -> int | None:
    text = total.row.texts[column]
    return None if UNREAD in text else integer(text)


def _sum(drafts: Sequence[Draft], own: int) -> int:
    return sum((draft.females if own else draft.males) or 0 for draft in drafts)


def _gap(drafts: Sequence[Draft], own: int, carried: int | None, stated: int) -> int | None:
    """A total runs on from the last one, or from the top of the page, or from New Year."""
    sums = [_sum(drafts, own) + carried] if carried is not None else []
    sums.append(_sum(drafts, own))
    sums.append(_sum([draft for draft in drafts if draft.year == drafts[-1].year], own))
    gap = min((found - stated for found in sums), key=abs)
    return gap if abs(gap) <= (LARGEST_SLIP if carried is not None else PAGE_SLIP) else None


def _give_way(drafts: Sequence[Draft], own: int, gap: int) -> int:
    """Takes the second reading of one doubtful count, where that alone makes the sum right."""
    changes = []
    for index, draft in enumerate(drafts):
        count = draft.females if own else draft.males
        readings = readings_of(draft, count_roles(draft)[own])
        if count in readings and count - gap in readings and draft.persons - gap > 0:
            changes.append((math.log(readings[count] / readings[count - gap]), index, count - gap))
    changes.sort()
    if (
        not changes
        or changes[0][0] > LARGEST_CHANGE
        or (len(changes) > 1 and changes[1][0] < changes[0][0] + 1)
    ):
        return gap
    _, index, count = changes[0]
    setattr(drafts[index], FIELDS[own], count)
    drafts[index].persons -= gap
    drafts[index].inferred[FIELDS[own]] = Reason.TOTALS
    return 0


def _rows_off(drafts: Sequence[Draft]) -> int | None:
    """Running numbers skipped or repeated. A restart is neither."""
    steps = []
    for direction in {draft.direction for draft in drafts}:
        numbers = [draft.number for draft in drafts if draft.number and draft.direction == direction]
        steps += [later - earlier for earlier, later in pairwise(numbers) if later > 1]
    return sum(abs(step - 1) if abs(step) <= LARGEST_SLIP else 1 for step in steps) if steps else None
