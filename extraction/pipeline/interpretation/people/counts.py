"""Counts the males and females that each entry is for."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from extraction.pipeline.interpretation.columns.families import FEMALES, MALES
from extraction.pipeline.interpretation.decoding.confusion_network import values
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Page
from extraction.pipeline.interpretation.people.households import Member
from extraction.pipeline.interpretation.people.names import Name
from extraction.pipeline.interpretation.tables.sheets import Sheet
from extraction.pipeline.interpretation.words.dittos_and_numbers import (
    TWO_STROKES,
    integer,
    is_ditto,
    misread_integer,
)
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE
from extraction.pipeline.interpretation.words.text import is_blank
from records.domain.cells import DITTO
from records.domain.directions import Direction
from records.domain.reasons import Reason
from records.domain.roles import Role

LARGEST = 14  # of one sex in one household
LARGEST_TYPED = 999  # more is a slip of the keyboard
# How often a written count is 0, 1, 2, ...
USUAL = (0.03, 0.76, 0.11, 0.05, 0.025, 0.012, 0.006, 0.003, *[0.001] * (LARGEST - 7))
# The shares of a lone man, a lone woman and a family, by what the name says; and of each count in a family.
ALONE = {MALE: (0.7, 0.02, 0.28), FEMALE: (0.02, 0.86, 0.12), "": (0.38, 0.42, 0.2)}
WITH_COMPANY, NOBODY = (0.05, 0.05, 0.9), 0.003
IN_FAMILY = (0.08, 0.44, 0.25, 0.12, 0.06, 0.03, 0.012, 0.004, *[0.001] * (LARGEST - 7))
NAME_WEIGHT = 0.6  # a power, since names are misread too
MISSED_STROKE, ANY_MARK, RULE_AS_ONE, LEAST_LEGIBLE = 0.04, 0.002, 0.4, 0.02
_A_DITTO = -1
PLACEHOLDERS = 0.25  # where more of a page's entries have a ditto beside a count, dittos mean none
SEXES = dict(zip((None, Direction.IN, Direction.OUT), zip(MALES, FEMALES, strict=True), strict=True))
FIELDS, _SEX_NAMES = ("males", "females"), (MALE, FEMALE)
# The likelihoods of none and of one, for a ditto of each use and for a mark that is no figure.
AS_PLACEHOLDER, AS_DITTO, AS_MARK = {0: 1.0, 1: 0.1}, {0: 0.3, 1: 1.0}, {0: 0.2, 1: 0.5}
_BOTH = re.compile(r"([1-9l/])[. ]*([1-9l/])\.?")  # the rule between males and females was missed
_TWICE = re.compile(r"(\S+) \1")


class Count(NamedTuple):
    sexes: tuple[int | None, ...]  # males and females
    persons: int


def count_persons(
    pages: Sequence[Page], members: Findings[Member], directions: Findings[Direction | None]
) -> Findings[Count]:
    found = {}
    for page in pages:
        roles = {draft: count_roles(page.sheet, directions[draft].value) for draft in page.drafts}
        texts = ({draft.texts.get(role, "") for role in own} for draft, own in roles.items())
        beside = sum(DITTO in own and not own <= {"", DITTO} for own in texts)
        placeholders = not page.sheet.scanned or beside > PLACEHOLDERS * len(roles)
        for draft, own in roles.items():
            found[draft] = _count(draft, members[draft].value.name, own, placeholders)
    return found


def count_roles(sheet: Sheet, direction: Direction | None) -> tuple[Role, Role]:
    own = SEXES[direction]
    return own if own[0] in sheet.roles or own[1] in sheet.roles else SEXES[None]


@lru_cache(4096)
def _tally(text: str) -> int | None:
    if is_blank(text):
        return 0
    twice = _TWICE.fullmatch(text)
    return misread_integer(twice[1] if twice else text)


def readings_of(draft: Draft, role: Role) -> dict[int, float]:
    """The likelihood of each plausible count, for a cell with frames."""
    read = values(draft.frames.get(role, ()), lambda text: 1 if text == DITTO else _tally(text))
    if TWO_STROKES in read:  # the rule beside it
        read[1] = read.get(1, 0) + read[TWO_STROKES] / 2
    return {
        count: chance * math.sqrt(USUAL[count])
        for count, chance in read.items()
        if count <= LARGEST and chance > 0
    }


def _read(draft: Draft, role: Role, field: str) -> Found[int | None]:
    """The cell's count: 0 for a blank, and None for a ditto or what cannot be used."""
    text = draft.texts.get(role, "")
    if text == DITTO:
        return Found(None)
    count = plain = _tally(text)
    if text and draft.frames.get(role):
        readings = readings_of(draft, role)
        # Any short mark in a column of ones is most likely a one.
        count = max(readings, key=readings.__getitem__) if readings else 1 if len(text) <= 2 else plain
    inferred = {} if count == plain else {field: Reason.DECODED}
    if count is None or count > (LARGEST_TYPED if role in draft.typed else LARGEST):
        return Found(None, inferred, {field: Reason.UNREADABLE if count is None else Reason.IMPLAUSIBLE})
    return Found(count, inferred)


def _written(
    draft: Draft, name: Name, roles: tuple[Role, Role], placeholders: bool
) -> Found[list[int | None]]:
    males, females = map(_read, (draft, draft), roles, FIELDS)
    counts, inferred = [males.value, females.value], {**males.inferred, **females.inferred}
    for own, role in enumerate(roles):
        if draft.texts.get(role) == DITTO:
            alone = not counts[1 - own] and name.sex != _SEX_NAMES[1 - own]
            wanted = name.sex == _SEX_NAMES[own] or name.company
            counts[own] = int(
                bool(alone and (name.sex or draft.texts.get(roles[1 - own]) != DITTO))
                or (wanted and not placeholders)
            )
            if counts[own]:
                inferred[FIELDS[own]] = Reason.DITTO
    return Found(counts, inferred, {**males.doubtful, **females.doubtful})


def _decoded(
    draft: Draft, name: Name, roles: tuple[Role, Role], placeholders: bool
) -> Found[list[int | None]] | None:
    """Both counts together with the name, where a reader gave frames for all that is written."""
    texts = [draft.texts.get(role, "") for role in roles]
    written = [role for text, role in zip(texts, roles, strict=True) if text]
    if not (written and all(draft.frames.get(role) or role in draft.typed for role in written)):
        return None
    if len(draft.sheet.columns(roles)) == 1 and "".join(texts) != "11" and (both := _both(draft, written[0])):
        return Found(list(both))
    males, females = (_likelihoods(draft, role, placeholders) for role in roles)
    if not (males and females):
        return None
    joint = {to: males[to[0]] * females[to[1]] * _usual(name, *to) for to in product(males, females)}
    best, total = max(joint, key=joint.__getitem__), sum(joint.values())
    parts: tuple[Callable[[tuple[int, int]], int], ...] = (itemgetter(0), itemgetter(1), sum)
    chances = {
        field: sum(odds for to, odds in joint.items() if of(to) == of(best)) / total
        for field, of in zip((*FIELDS, "persons"), parts, strict=True)
    }
    plain = [0 if text == DITTO else _tally(text) for text in texts]
    inferred = {FIELDS[own]: Reason.DECODED for own in range(2) if best[own] != plain[own]}
    return Found(list(best), inferred, chances=chances)


def _both(draft: Draft, role: Role) -> tuple[int | None, ...]:
    """Males and females in one cell. A typed 16 is sixteen."""
    text = draft.texts.get(role, "")
    both = None if role in draft.typed and integer(text) else _BOTH.fullmatch(text)
    return tuple(map(misread_integer, both.groups())) if both else ()


def _likelihoods(draft: Draft, role: Role, placeholders: bool) -> dict[int, float]:
    """The likelihood of each count in the cell; empty where what is written can be no count."""
    text = draft.texts.get(role, "")
    ditto = AS_PLACEHOLDER if placeholders else AS_DITTO
    if role in draft.typed:
        typed = _tally(text)
        return ditto if text == DITTO else {} if typed is None or typed > LARGEST_TYPED else {typed: 1.0}
    if not text:
        return {0: 1.0, 1: MISSED_STROKE}
    likelihoods = dict.fromkeys((0, 1), ANY_MARK)
    read = values(draft.frames[role], lambda reading: _A_DITTO if is_ditto(reading) else _tally(reading))
    for count, chance in read.items():
        if count == _A_DITTO:
            meant = ditto
        else:
            meant = {count: 1.0} if count <= LARGEST else {}
            if 10 < count < 100 and "1" in str(count):  # the rule beside the figure
                meant[int(str(count).replace("1", "", 1))] = RULE_AS_ONE
        for number, share in meant.items():
            likelihoods[number] = likelihoods.get(number, 0) + chance * share
    if len(text) <= 2 and not text.isdigit():
        unread = max(1 - sum(read.values()), 0)
        likelihoods |= {count: likelihoods[count] + share * unread for count, share in AS_MARK.items()}
    return likelihoods if sum(likelihoods.values()) > LEAST_LEGIBLE else {}


def _usual(name: Name, males: int, females: int) -> float:
    man, woman, family = WITH_COMPANY if name.company else ALONE[name.sex]
    if males + females > 1:
        return (family * IN_FAMILY[min(males, LARGEST)] * IN_FAMILY[min(females, LARGEST)]) ** NAME_WEIGHT
    return (man if males else woman if females else NOBODY) ** NAME_WEIGHT


def _count(draft: Draft, name: Name, roles: tuple[Role, Role], placeholders: bool) -> Found[Count]:
    sheet = draft.sheet
    sexes: tuple[int | None, ...] = (None, None)
    if Role.PERSONS in sheet.roles:
        persons, inferred, doubtful, chances = _read(draft, Role.PERSONS, "persons")
        if sheet.scanned and (both := _both(draft, Role.PERSONS)):
            return Found(Count(both, sum(filter(None, both))), inferred)
        by_name = persons == 1
    else:
        decoded = _decoded(draft, name, roles, placeholders) if sheet.scanned else None
        counts, inferred, doubtful, chances = decoded or _written(draft, name, roles, placeholders)
        if persons := sum(filter(None, counts)):
            sexes = tuple(
                count if count or role in sheet.roles or (persons == 1 and not name.company) else None
                for role, count in zip(roles, counts, strict=True)
            )
        own = int(name.sex == FEMALE)
        # A lone thin stroke is easily missed.
        missed = sheet.scanned and not persons and not name.company and roles[own] not in draft.typed
        by_name = missed and bool(sheet.columns(roles))
        if persons == 1 and name.sex and counts[own] == 0:
            doubtful = {**doubtful, "sex": Reason.SEX_DISAGREES}
    if by_name and name.sex:
        sexes = tuple(int(name.sex == sex) for sex in _SEX_NAMES)
        inferred = {**inferred, **dict.fromkeys(FIELDS, Reason.NAME)}
    if not persons:
        inferred = {**inferred, "persons": Reason.WORDING if name.company else Reason.NO_COUNT}
        doubtful = {**doubtful, "persons": Reason.AT_LEAST} if name.at_least else doubtful
    return Found(Count(sexes, persons or name.size), inferred, doubtful, chances if persons else {})
