"""Which pairs of appearances are compared at all. A pair is found alike from either end."""

from collections.abc import Iterator
from functools import reduce
from itertools import chain
from operator import or_

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from records.linking import timeline
from records.linking.appearances import IN, OUT, Side
from records.linking.timeline import YEARS_LATE, differ

LONGEST_GAP = 40  # years, unless the date of birth is known
LEAST_LIKENESS = 0.35  # of two whole names that share nothing else
AT_ONCE = 2_000  # appearances, which bounds the memory
_FILTER_BITS = 20


def birth_keys(rows: np.ndarray) -> np.ndarray:
    """The one key that reaches across the country: the date of birth and the first name."""
    return _key(rows["birth_year"], rows["birth_month"], rows["birth_day"], rows["given"]["code"])


def name_keys(rows: np.ndarray, end: str) -> np.ndarray:
    """A first name and a surname at the `parish` or at the `place`."""
    return _key(rows["given"]["code"], rows["surname"]["code"], rows[end])


def likeness(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Of two columns of words, from 0 to 1."""
    return cpdist(one.tolist(), other.tolist(), scorer=Indel.normalized_similarity, dtype=np.float32)


def candidates(pool: np.ndarray, is_new: np.ndarray) -> Iterator[tuple[Side, Side]]:
    """Yields the pairs with a new end, the earlier first. All those between two households come together."""
    usable = (pool["year"] != 0) & (pool["name"] != b"")
    new = np.flatnonzero(is_new & usable)
    if not len(new):
        return
    new = new[np.argsort(pool["household"][new], kind="stable")]
    households, born = pool["household"][new], birth_keys(pool)
    keys = list(_keys(pool, born))
    for key in chain(*keys):
        key *= usable
    for chunk in np.split(new, np.unique(np.searchsorted(households, households[AT_ONCE::AT_ONCE]))):
        ends = [_join(own[chunk], other) for own, other in keys]
        a = Side(pool, chunk[np.concatenate([one for one, _ in ends])])
        b = Side(pool, np.concatenate([other for _, other in ends]))
        once = np.where(is_new[b.at], a.household < b.household, True)
        kept = once & ~differ(a.sex, b.sex) & ~timeline.births_differ(a, b)
        a, b = (Side(pool, at) for at in np.divmod(np.unique(a.at[kept] * len(pool) + b.at[kept]), len(pool)))
        same_birth = (born[a.at] == born[b.at]) & (born[a.at] != 0)
        a, b = _where(same_birth | _within_reach(a, b), a, b)
        a, b = _where(_alike(a, b), a, b)
        a, b = _where(reduce(or_, timeline.ways_to_fit(a, b)), a, b)
        if len(a.at):
            yield _in_order(a, b)


def _keys(rows: np.ndarray, born: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Two appearances meet where the first key of one is the second key of the other."""
    yield born, born
    given, surname, birth_year = rows["given"]["code"], rows["surname"], rows["birth_year"]
    by_first, by_second = (_key(code, surname["other"]) for code in (given, rows["second"]["code"]))
    symmetric = (
        by_first,
        _key(given, rows["patronymic"]["code"]),
        _key(given, birth_year),
        _key(surname["code"], birth_year),
        _key(birth_year, rows["birth_month"], rows["birth_day"]),
    )
    in_parish = [(_key(key, rows["parish"]),) * 2 for key in symmetric]
    yield from in_parish
    second = _key(by_second, rows["parish"])
    yield from ((second, second), (second, in_parish[0][0]), (in_parish[0][0], second))
    for key, (here, _) in zip(symmetric, in_parish, strict=True):
        there = _key(key, rows["place"])
        yield from ((here, there), (there, here))
    # On one route in one year everybody is compared, however the names were read.
    origin, destination, unplaced = rows["origin"], rows["destination"], rows["place"] == 0
    routes = (
        [_key(origin, destination)] * 2,
        (destination, destination * unplaced),  # and with the entries that have no place
        (origin * unplaced, origin),
    )
    for of_departure, of_arrival in routes:
        arrives = _key(of_arrival, rows["year"], rows["direction"] == IN)
        for late in range(YEARS_LATE + 1):
            leaves = _key(of_departure, rows["year"] + late, rows["direction"] == OUT)
            yield from ((leaves, arrives), (arrives, leaves))


def _key(*columns: np.ndarray) -> np.ndarray:
    """A hash of the columns; 0 where any is unknown."""
    key, known = np.zeros(len(columns[0]), np.int64), np.ones(len(columns[0]), bool)
    for column in columns:
        key = (key + column) * 0x5851F42D4C957F2D
        key ^= key >> 29
        known &= column != 0
    return key * known


def _join(own: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of equal keys."""
    order = np.flatnonzero(own)
    order = order[np.argsort(own[order])]
    wanted, mask = np.zeros(1 << _FILTER_BITS, bool), (1 << _FILTER_BITS) - 1
    wanted[own[order] & mask] = True  # most of the others have no partner, and this is faster than searching
    asked = np.flatnonzero(wanted[other & mask])
    first, last = (np.searchsorted(own[order], other[asked], side) for side in ("left", "right"))
    counts = last - first
    return order[np.arange(counts.sum()) + np.repeat(last - counts.cumsum(), counts)], np.repeat(
        asked, counts
    )


def _within_reach(a: Side, b: Side) -> np.ndarray:
    """As `tables` fetches them: one parish's books, two that name each other, or one that names the other."""
    names_b, names_a, years = a.place == b.parish, b.place == a.parish, abs(a.year - b.year)
    one_name = (a.given.code == b.given.code) & (a.surname.code == b.surname.code)
    one_name &= (a.given.code != 0) & (a.surname.code != 0)
    near = (a.parish == b.parish) | (names_a & names_b) | ((names_a | names_b) & one_name)
    near &= years <= LONGEST_GAP
    return near | (((names_b & (b.place == 0)) | (names_a & (a.place == 0))) & (years <= YEARS_LATE))


def _alike(a: Side, b: Side) -> np.ndarray:
    alike = (a.given.code == b.given.code) | (a.surname.code == b.surname.code)
    alike |= (a.birth_year != 0) & (b.birth_year != 0)
    rest = ~alike
    alike[rest] = likeness(*(side.name for side in _where(rest, a, b))) >= LEAST_LIKENESS
    return alike


def _where(kept: np.ndarray, a: Side, b: Side) -> tuple[Side, Side]:
    return Side(a.rows, a.at[kept]), Side(b.rows, b.at[kept])


def _in_order(a: Side, b: Side) -> tuple[Side, Side]:
    """By the first of these that tells the two apart."""
    tests = [
        (timeline.is_same_move(a, b), timeline.is_same_move(b, a)),
        (a.year < b.year, b.year < a.year),
        (timeline.leads_to(a, b), timeline.leads_to(b, a)),
        (a.direction < b.direction, b.direction < a.direction),
        (a.id < b.id, b.id < a.id),
    ]
    a_first = np.select([one != other for one, other in tests], [one for one, _ in tests], True)
    return Side(a.rows, np.where(a_first, a.at, b.at)), Side(a.rows, np.where(a_first, b.at, a.at))
