"""The comparison vector of Fellegi and Sunter: how two appearances agree, field by field.

Each comparison puts a pair on one of its levels, and gives an amount that the level's weight varies
with: a name's rarity, or the number of people who could be mistaken for each other.
"""

from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import partial_ratio
from rapidfuzz.process import cpdist

from records.linking.appearances import CHILD, FEMALE, HAS_MARRIED, IN, OUT, UNMARRIED, Side
from records.linking.blocking import likeness
from records.linking.timeline import differ, is_same_move

_WORD = ("missing", "same", "misread", "other_name", "near", "like", "faint", "unlike")
# Levels are stored by position: a change needs a migration that empties the table of matches.
LEVELS = {
    "route": (
        *("same_move", "same_move_one_named", "same_move_unnamed"),
        *("stay", "return", "return_otherwise", "onward", "same_parish", "elsewhere"),
    ),
    "time": (
        *("same_month", "months", "year", "undated", "undated_late", "late"),
        *("0", "1", "2-3", "4-7", "8-15", "16-"),
    ),
    "given": ("crossed", *_WORD, "inside"),
    "second": ("neither", *_WORD),
    "patronymic": _WORD,
    "surname": ("married", *_WORD, "inside"),
    "name": ("missing", "sure", "unsure"),
    "sex": ("missing", "same", "other"),
    "birth": ("date", "year", "day", "missing"),
    "birth_place": ("missing", "other", "on_route", "same"),
    "village": ("missing", "same", "other"),
    "marital": ("missing", "same", "married", "unmarried"),
    "kin": ("grown", "younger", "missing", "same_place", "same", "other"),
    "household": ("several", "one", "none", "counted", "alone", "unlike_now", "unlike"),
}
# By the level of the route. An appearance has at most one link of each kind forward in time, and one back.
KINDS = (0, 0, 0, 1, 2, 2, 3, 4, 5)
NEAR, LIKE, FAINT = 0.8, 0.65, 0.5  # likeness of two words
SHORTEST_INSIDE = 4  # letters


class Comparison(NamedTuple):
    level: np.ndarray
    amount: np.ndarray


def compare(a: Side, b: Side) -> dict[str, Comparison]:
    """`a` is the earlier. The pairs of two households must all be given together."""
    moved = is_same_move(a, b)
    crossed = (_agree(a.given, b.second) | _agree(a.second, b.given)) & ~_agree(a.given, b.given)
    found = {
        "route": _route(a, b, moved),
        "time": _time(a, b, moved),
        "given": _word(a.given, b.given, _agree(a.given, b.given), crossed),
        "second": _word(a.second, b.second, _agree(a.second, b.second), (a.second.code | b.second.code) == 0),
        "patronymic": _word(a.patronymic, b.patronymic, _agree(a.patronymic, b.patronymic)),
        "surname": _surname(a, b, moved),
        "name": _name(a, b),
        "kin": _kin(a, b, moved),
        "sex": _first([_either_lacks(a.likely_sex, b.likely_sex), a.likely_sex == b.likely_sex]),
        "birth": _birth(a, b),
        "birth_place": _birth_place(a, b),
        "village": _first(
            [(a.keeper != b.keeper) | _either_lacks(a.village, b.village), a.village == b.village]
        ),
        "marital": _first(
            [_either_lacks(a.marital, b.marital), a.marital == b.marital, a.marital == UNMARRIED]
        ),
    }
    for part in ("given", "surname"):
        _find_inside(a, b, part, found)
    return found | {"household": _household(a, b, moved, found)}


def is_credible(found: dict[str, Comparison]) -> np.ndarray:
    """A quiet route never links on its own, since it looks quieter than it is where pages are missing.

    Without a date of birth or a household, plainly different names are two people,
    and a given name alone is too little.
    """
    contradicts = is_at(found, "given", "other_name") | is_at(found, "patronymic", "other_name")
    bare = is_at(found, "surname", "missing") & is_at(found, "patronymic", "missing")
    bare &= is_at(found, "second", "neither", "missing") & is_at(found, "birth", "missing")
    return is_at(found, "birth", "date") | is_at(found, "household", "several", "one") | ~(contradicts | bare)


def is_at(found: dict[str, Comparison], name: str, *levels: str) -> np.ndarray:
    return np.isin(found[name].level, [LEVELS[name].index(level) for level in levels])


def _first(conditions: list[np.ndarray], amount: np.ndarray | None = None) -> Comparison:
    """The level is that of the first condition that holds, or else the last."""
    level = np.select(conditions, range(len(conditions)), len(conditions)).astype(np.uint8)
    return Comparison(level, np.zeros(len(level)) if amount is None else amount.astype(float))


def _either_lacks(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return (one == 0) | (other == 0)


def _route(a: Side, b: Side, moved: np.ndarray) -> Comparison:
    names_b, names_a, one_parish = a.place == b.parish, b.place == a.parish, a.parish == b.parish
    onward = (a.destination == b.origin) & (b.origin != 0)
    back = one_parish & (a.direction == OUT) & (b.direction == IN)
    stay = one_parish & (a.direction == IN) & (b.direction == OUT)
    levels = [moved & names_a & names_b, moved & (names_a | names_b), moved]
    levels += [stay, back & onward, back, onward, one_parish]
    on_route = (moved | onward) & ~stay
    return _first(levels, np.where(on_route, a.route_crowd + b.route_crowd, a.crowd + b.crowd) / 2)


def _time(a: Side, b: Side, moved: np.ndarray) -> Comparison:
    years, undated = b.year - a.year, _either_lacks(a.month, b.month)
    months = 12 * years + b.month - a.month
    of_one_move = [
        *(~undated & (months <= most) for most in (1, 4, 12)),
        undated & (years == 0),
        undated,
        moved,
    ]
    return _first([*(moved & level for level in of_one_move), *(years <= most for most in (0, 1, 3, 7, 15))])


def _agree(one: Side, other: Side) -> np.ndarray:
    """Whether two given names or patronymics are forms of one name."""
    either = (one.code == other.code) | (one.code == other.other) | (one.other == other.code)
    return either & (one.code != 0)


def _word(one: Side, other: Side, agree: np.ndarray, *before: np.ndarray) -> Comparison:
    missing, alike = _either_lacks(one.code, other.code), np.zeros(len(agree), np.float32)
    unsettled = ~(missing | agree)
    alike[unsettled] = likeness(one.text[unsettled], other.text[unsettled])
    both_known = one.known & other.known
    levels = [missing, agree & (both_known | (one.text == other.text)), agree, both_known]
    levels += [alike >= least for least in (NEAR, LIKE, FAINT)]
    return _first([*before, *levels], np.minimum(one.rarity, other.rarity) * ~missing)


def _surname(a: Side, b: Side, moved: np.ndarray) -> Comparison:
    found = _word(a.surname, b.surname, a.surname.code == b.surname.code, np.zeros(len(moved), bool))
    may_have_married = (
        ~moved & (a.likely_sex == FEMALE) & (a.marital != HAS_MARRIED) & (b.marital == HAS_MARRIED)
    )
    found.level[may_have_married & is_at({"surname": found}, "surname", "other_name", "unlike")] = 0
    return found


def _name(a: Side, b: Side) -> Comparison:
    """The letters of the whole name, which still agree where misreading has parted it wrongly."""
    sure = a.given.known & b.given.known & (a.surname.known == b.surname.known)
    sure &= (a.surname.known | (a.surname.code == 0)) & (b.surname.known | (b.surname.code == 0))
    short = np.minimum(np.strings.str_len(a.name), np.strings.str_len(b.name)) < 8
    return _first([short, sure], 10 * (likeness(a.name, b.name) - FAINT))


def _find_inside(a: Side, b: Side, part: str, found: dict[str, Comparison]) -> None:
    """Where a space is misread, one's word is still found within the other's whole name."""
    lost = is_at(found, part, "missing", "faint", "unlike") & (found["name"].amount > 0)
    for own, other in ((getattr(a, part), b), (getattr(b, part), a)):
        at = np.flatnonzero(lost & (np.strings.str_len(own.text) >= SHORTEST_INSIDE))
        at = at[cpdist(own.text[at].tolist(), other.name[at].tolist(), scorer=partial_ratio) >= 100 * NEAR]
        found[part].level[at], found[part].amount[at] = LEVELS[part].index("inside"), own.rarity[at]


def _birth(a: Side, b: Side) -> Comparison:
    """Pairs whose dates differ are not compared."""
    year, day = ~_either_lacks(a.birth_year, b.birth_year), ~_either_lacks(a.birth_day, b.birth_day)
    return _first([year & day, year, day])


def _birth_place(a: Side, b: Side) -> Comparison:
    on_route = (a.birth_place == a.parish) | (a.birth_place == a.place)
    return _first(
        [_either_lacks(a.birth_place, b.birth_place), differ(a.birth_place, b.birth_place), on_route]
    )


def _kin(a: Side, b: Side, moved: np.ndarray) -> Comparison:
    """Clerks enter a family in one order, which tells its members apart where their names do not."""
    same, was_child, is_child = a.relation == b.relation, a.relation == CHILD, b.relation == CHILD
    grown, younger = ~moved & was_child & ~is_child, ~moved & is_child & ~was_child
    levels = [grown, younger, _either_lacks(a.company, b.company), same & (a.rank == b.rank), same]
    return _first(levels, np.where(grown, np.log1p(b.year - a.year), moved))


def _household(a: Side, b: Side, moved: np.ndarray, found: dict[str, Comparison]) -> Comparison:
    """Counts the others of the one household who seem to be in the other too."""
    alike = is_at(found, "given", "same", "misread", "near", "crossed") | is_at(found, "birth", "date")
    alike &= ~is_at(found, "second", "other_name")
    households = _ranks(_ranks(a.household) << 32 | _ranks(b.household))

    def others(side: Side) -> np.ndarray:
        member = _ranks(households << 32 | side.at)
        of_member = np.zeros(member.max() + 1, np.int64)
        of_member[member] = households
        matched = np.bincount(member, alike) > 0
        return np.bincount(of_member, matched)[households] - matched[member]

    shared = np.minimum(others(a), others(b))
    size_a, size_b = np.maximum(a.persons, a.company + 1), np.maximum(b.persons, b.company + 1)
    levels = [shared > 1, shared == 1, (a.company > 0) & (b.company > 0)]
    levels += [(size_a == size_b) & (size_a > 1), size_a == size_b, moved]
    return _first(levels, shared / np.maximum(np.maximum(a.company, b.company), 1))


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1].astype(np.int64)
