"""How many males and females each entry is for, and how far that is from the clerk's own sums."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from extraction.interpreting.decoding.slots import values
from extraction.interpreting.drafts import Draft, Page, Total
from extraction.interpreting.entry import PageCheck
from extraction.interpreting.lexicon import FEMALE, MALE
from extraction.interpreting.marks import integer, misread_integer
from extraction.interpreting.text import UNREAD, is_blank
from records.cells import DITTO
from records.directions import Direction
from records.reasons import Reason
from records.roles import Role

LARGEST = 14  # of one sex in one household
# How often a written count is 0, 1, 2, ...
USUAL = (0.03, 0.76, 0.11, 0.05, 0.025, 0.012, 0.006, 0.003, *[0.001] * (LARGEST - 7))
PLACEHOLDERS = 0.25  # where more of a page's entries have a ditto beside a count, dittos mean none
LARGEST_CHANGE = 2.5  # the cost of the least likely reading that a total can bring about
LARGEST_SLIP = 40  # a total further off than this is of something else, or misread
_SEXES = {
    None: (Role.MALES, Role.FEMALES),
    Direction.IN: (Role.MALES_IN, Role.FEMALES_IN),
    Direction.OUT: (Role.MALES_OUT, Role.FEMALES_OUT),
}
_FIELDS = ("males", "females")
_BOTH = re.compile(r"([1-9l/])[. ]*([1-9l/])\.?")  # the rule between males and females was missed
_TWICE = re.compile(r"(\S+) \1")


def count_persons(page: Page) -> None:
    drafts = page.drafts
    beside = sum(
        DITTO in texts and any(text not in ("", DITTO) for text in texts)
        for draft in drafts
        for texts in [[draft.texts.get(role, "") for role in _roles(draft)]]
    )
    placeholders = beside > PLACEHOLDERS * len(drafts) or not page.sheet.scanned
    for draft in drafts:
        _count(draft, placeholders)


def _roles(draft: Draft) -> tuple[Role, Role]:
    own = _SEXES[draft.direction]
    return own if own[0] in draft.sheet.roles or own[1] in draft.sheet.roles else _SEXES[None]


@lru_cache(4096)
def _tally(text: str) -> int | None:
    if is_blank(text):
        return 0
    twice = _TWICE.fullmatch(text)
    return misread_integer(twice[1] if twice else text)


def _readings(draft: Draft, role: Role) -> dict[int, float]:
    """The likelihood of each plausible count, for a cell with frames."""
    read = values(draft.frames.get(role, ()), lambda text: 1 if text == DITTO else _tally(text))
    if 11 in read:  # the rule beside it
        read[1] = read.get(1, 0) + read[11] / 2
    return {
        count: chance * USUAL[count] ** 0.5
        for count, chance in read.items()
        if count <= LARGEST and chance > 0
    }


def _read(draft: Draft, role: Role, field: str) -> int | None:
    """0 for a blank, and None for a ditto or what cannot be used."""
    text = draft.texts.get(role, "")
    if text == DITTO:
        return None
    count = _tally(text)
    if text and draft.frames.get(role):
        readings = _readings(draft, role)
        # Any short mark in a column of ones is most likely a one.
        best = max(readings, key=readings.__getitem__) if readings else 1 if len(text) <= 2 else count
        if best != count:
            draft.inferred[field] = Reason.DECODED
        count = best
    if count is None or count > LARGEST:
        draft.doubtful[field] = Reason.UNREADABLE if count is None else Reason.IMPLAUSIBLE
        return None
    return count


def _count(draft: Draft, placeholders: bool) -> None:
    name, roles = draft.name, _roles(draft)
    sexes = (MALE, FEMALE)
    if Role.PERSONS in draft.sheet.roles:
        persons = _read(draft, Role.PERSONS, "persons")
        if draft.sheet.scanned and (both := _BOTH.fullmatch(draft.texts.get(Role.PERSONS, ""))):
            draft.males, draft.females = map(misread_integer, both.groups())
            persons = (draft.males or 0) + (draft.females or 0)
            draft.doubtful.pop("persons", None)
        elif persons == 1 and name.sex:
            draft.males, draft.females = (int(name.sex == sex) for sex in sexes)
            draft.inferred |= dict.fromkeys(_FIELDS, Reason.NAME)
    else:
        counts = [_read(draft, role, field) for role, field in zip(roles, _FIELDS, strict=True)]
        for own, role in enumerate(roles):
            if draft.texts.get(role) == DITTO:
                alone = not counts[1 - own] and name.sex != sexes[1 - own]
                wanted = name.sex == sexes[own] or name.company
                counts[own] = int(
                    bool(alone and (name.sex or draft.texts.get(roles[1 - own]) != DITTO))
                    or (wanted and not placeholders)
                )
                if counts[own]:
                    draft.inferred[_FIELDS[own]] = Reason.DITTO
        persons = sum(filter(None, counts))
        if persons:
            draft.males, draft.females = counts
        elif draft.sheet.scanned and name.sex and roles[0] in draft.sheet.roles and not name.company:
            # A lone thin stroke is easily missed.
            draft.males, draft.females = (int(name.sex == sex) for sex in sexes)
            draft.inferred |= dict.fromkeys(_FIELDS, Reason.NAME)
        if persons == 1 and name.sex and counts[sexes.index(name.sex)] == 0:
            draft.doubtful["sex"] = Reason.SEX_DISAGREES
    draft.persons = persons or 1
    if not persons:
        draft.inferred["persons"] = Reason.NO_COUNT


def check_pages(series: Sequence[Page]) -> list[PageCheck]:
    """Compares each page with its totals and numbers. A doubtful count may give way to a total."""
    checks = []
    carried: list[int | None] = [None, None]
    before: Page | None = None
    for page in series:
        if before is None or not page.sheet.follows(before.sheet):
            carried, before = [None, None], None
        off: list[int | None] = [None, None]
        for own in range(2):
            off[own], carried[own] = _check_column(page, own, carried[own])
        last = [draft for draft in before.drafts[-8:] if draft.number][-1:] if before else []
        checks.append(
            PageCheck(page.sheet.opening, page.sheet.side, off[0], off[1], _rows_off([*last, *page.drafts]))
        )
        before = page
    return checks


def _check_column(page: Page, own: int, carried: int | None) -> tuple[int | None, int | None]:
    """How far our sum is above the clerk's, and the total that the next page starts from."""
    column = page.sheet.column(_SEXES[None][own])
    if column is None:
        return _check_both_ways(page, own), None
    off, start = None, 0
    for total in page.totals:
        stated = _stated(total, column)
        drafts = page.drafts[start : total.position]
        if drafts and stated is not None and (gap := _gap(drafts, own, carried, stated)) is not None:
            off = (off or 0) + (_give_way(drafts, own, gap) if gap and page.sheet.scanned else gap)
        carried, start = stated, total.position
    if carried is not None:
        carried += _sum(page.drafts[start:], own)
    return off, carried


def _check_both_ways(page: Page, own: int) -> int | None:
    gaps = []
    for direction in Direction:
        if (column := page.sheet.column(_SEXES[direction][own])) is not None:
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
    return gap if abs(gap) <= (LARGEST_SLIP if carried is not None else 3) else None


def _give_way(drafts: Sequence[Draft], own: int, gap: int) -> int:
    """Takes the second reading of one doubtful count, where that alone makes the sum right."""
    changes = []
    for index, draft in enumerate(drafts):
        count = draft.females if own else draft.males
        readings = _readings(draft, _roles(draft)[own])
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
    setattr(drafts[index], _FIELDS[own], count)
    drafts[index].persons -= gap
    drafts[index].inferred[_FIELDS[own]] = Reason.TOTALS
    return 0


def _rows_off(drafts: Sequence[Draft]) -> int | None:
    """Running numbers skipped or repeated. A restart is neither."""
    steps = []
    for direction in {draft.direction for draft in drafts}:
        numbers = [draft.number for draft in drafts if draft.number and draft.direction == direction]
        steps += [later - earlier for earlier, later in pairwise(numbers) if later > 1]
    return sum(abs(step - 1) if abs(step) <= LARGEST_SLIP else 1 for step in steps) if steps else None
