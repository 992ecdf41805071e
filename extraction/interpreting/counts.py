"""How many males and females each entry is for."""

import re
from functools import lru_cache

from extraction.interpreting.decoding.slots import values
from extraction.interpreting.drafts import Draft, Page
from extraction.interpreting.lexicon import FEMALE, MALE
from extraction.interpreting.marks import misread_integer
from extraction.interpreting.text import is_blank
from records.cells import DITTO
from records.directions import Direction
from records.reasons import Reason
from records.roles import Role

LARGEST = 14  # of one sex in one household
# How often a written count is 0, 1, 2, ...
USUAL = (0.03, 0.76, 0.11, 0.05, 0.025, 0.012, 0.006, 0.003, *[0.001] * (LARGEST - 7))
PLACEHOLDERS = 0.25  # where more of a page's entries have a ditto beside a count, dittos mean none
SEXES = {
    None: (Role.MALES, Role.FEMALES),
    Direction.IN: (Role.MALES_IN, Role.FEMALES_IN),
    Direction.OUT: (Role.MALES_OUT, Role.FEMALES_OUT),
}
FIELDS = ("males", "females")
_BOTH = re.compile(r"([1-9l/])[. ]*([1-9l/])\.?")  # the rule between males and females was missed
_TWICE = re.compile(r"(\S+) \1")


def count_persons(page: Page) -> None:
    drafts = page.drafts
    beside = sum(
        DITTO in texts and any(text not in ("", DITTO) for text in texts)
        for draft in drafts
        for texts in [[draft.texts.get(role, "") for role in count_roles(draft)]]
    )
    placeholders = beside > PLACEHOLDERS * len(drafts) or not page.sheet.scanned
    for draft in drafts:
        _count(draft, placeholders)


def count_roles(draft: Draft) -> tuple[Role, Role]:
    own = SEXES[draft.direction]
    return own if own[0] in draft.sheet.roles or own[1] in draft.sheet.roles else SEXES[None]


@lru_cache(4096)
def _tally(text: str) -> int | None:
    if is_blank(text):
        return 0
    twice = _TWICE.fullmatch(text)
    return misread_integer(twice[1] if twice else text)


def readings_of(draft: Draft, role: Role) -> dict[int, float]:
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
        readings = readings_of(draft, role)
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
    name, roles = draft.name, count_roles(draft)
    sexes = (MALE, FEMALE)
    if Role.PERSONS in draft.sheet.roles:
        persons = _read(draft, Role.PERSONS, "persons")
        if draft.sheet.scanned and (both := _BOTH.fullmatch(draft.texts.get(Role.PERSONS, ""))):
            draft.males, draft.females = map(misread_integer, both.groups())
            persons = (draft.males or 0) + (draft.females or 0)
            draft.doubtful.pop("persons", None)
        elif persons == 1 and name.sex:
            draft.males, draft.females = (int(name.sex == sex) for sex in sexes)
            draft.inferred |= dict.fromkeys(FIELDS, Reason.NAME)
    else:
        counts = [_read(draft, role, field) for role, field in zip(roles, FIELDS, strict=True)]
        for own, role in enumerate(roles):
            if draft.texts.get(role) == DITTO:
                alone = not counts[1 - own] and name.sex != sexes[1 - own]
                wanted = name.sex == sexes[own] or name.company
                counts[own] = int(
                    bool(alone and (name.sex or draft.texts.get(roles[1 - own]) != DITTO))
                    or (wanted and not placeholders)
                )
                if counts[own]:
                    draft.inferred[FIELDS[own]] = Reason.DITTO
        persons = sum(filter(None, counts))
        if persons:
            draft.males, draft.females = (
                count if role in draft.sheet.roles or (persons == 1 and not name.company) else None
                for role, count in zip(roles, counts, strict=True)
            )
        elif draft.sheet.scanned and name.sex and draft.sheet.columns(roles) and not name.company:
            # A lone thin stroke is easily missed.
            draft.males, draft.females = (int(name.sex == sex) for sex in sexes)
            draft.inferred |= dict.fromkeys(FIELDS, Reason.NAME)
        if persons == 1 and name.sex and counts[sexes.index(name.sex)] == 0:
            draft.doubtful["sex"] = Reason.SEX_DISAGREES
    draft.persons = persons or 1
    if not persons:
        draft.inferred["persons"] = Reason.NO_COUNT
