"""Where a move is counted: under which topic, in which series, by which key.

A parish counts what its own books say, and its series are the directions. An area counts each
usable move once, from the book that takes precedence, and its series are `in`, `out` and `within`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from struct import Struct
from typing import Any

from analysis.summaries.moves import NO_YEAR, OUTRANKED, End, Move
from records.filters.provinces import ABROAD, FINLAND

MEASURES = ("records", "persons", "males", "females")
Count = list[int]  # in the order of MEASURES
Row = tuple[str, str, int, int, int, int, int, int]  # series, key, year, latest year, and a count
TallyKey = tuple[str, str, str, str, int, int]  # area, topic, series, key, year, latest year

NOT_MOVES = ("duplicate", "no_year", "no_direction")  # stages
ACROSS = "across"  # the key of a corridor that leaves its province
COMPANY_KM, COMPANY_AGES = (0, 30, 100, 300), (0, 15, 25, 35, 50)  # where each band begins
_BITS = 32  # of each measure, in a packed count
_MEASURED = Struct(f"<{len(MEASURES)}i")
# Adding these keeps a negative measure from borrowing of the next.
_HALVES = sum(1 << _BITS * at + _BITS - 1 for at in range(len(MEASURES)))


class Topic(StrEnum):
    STAGE = "stage"  # every record, by the direction and province of its own book
    MOVES = "moves"
    MONTH = "month"
    AGE = "age"
    STANDING = "standing"
    DISTANCE = "distance"
    COMPANY = "company"
    COMPANY_BANDS = "company_bands"  # the key is "company:kilometres:age"
    KIND = "kind"  # of a parish's other end; of an area's destinations
    PLACE = "place"  # the end outside the parish or area
    # Moves whose books are both read in full, counted in each of the two under its own direction:
    AGREEMENT = "agreement"  # for an area at either end
    MENTION = "mention"  # for the parish at the other end; the key is the book's parish
    # For a parish only:
    WORKED_OUT = "worked_out"  # moves whose year is not read off the page
    # For the whole country only:
    PARISH = "parish"  # every record but the duplicates, by whose book it is in, under no year
    END = "end"  # `in` at the destination and `out` at the origin
    MATRIX = "matrix"  # from the series' province to the key's
    ROUTE = "route"  # the key is "origin>destination"; the series is the same with towns joined
    CORRIDOR = "corridor"  # a route's series over all years: a bound that spares summing small routes


def count_for_parish(moves: Mapping[Move, int]) -> dict[str, list[Row]]:
    counts: dict[tuple[str, str, str, int, int], int] = defaultdict(int)
    for move, times in moves.items():
        weight, direction, year, latest_year = (
            _packed(move, times),
            move.direction,
            move.year,
            move.latest_year,
        )
        for topic, key in _parish_keys(move):
            counts[topic, direction, key, year, latest_year] += weight
    rows: dict[str, list[Any]] = defaultdict(list)
    for keys, count in counts.items():
        rows[keys[0]].append((*keys[1:], *_unpacked(count)))
    return rows


def count_for_areas(moves: Mapping[Move, int]) -> dict[TallyKey, Count]:
    """A negative number of times takes a move out."""
    counts: dict[TallyKey, int] = defaultdict(int)
    for move, times in moves.items():
        weight, year, latest_year = _packed(move, times), move.year, move.latest_year
        keys, crossings, corridor = _area_keys(
            move.parish, move.place, move.direction, move.stage, move.undecided
        )
        for area, topic, series, key in keys:
            counts[area, topic, series, key, year, latest_year] += weight
        if corridor:
            counts[FINLAND, Topic.CORRIDOR, *corridor, NO_YEAR, NO_YEAR] += weight
            for topic, key in _details(move):
                for area, crossing in crossings:
                    counts[area, topic, crossing, key, year, latest_year] += weight
        if move.both_read and move.parish and move.place:
            counts[move.place.id, Topic.MENTION, move.direction, move.parish.id, year, latest_year] += weight
            for area in _areas(move.parish) | _areas(move.place):
                counts[area, Topic.AGREEMENT, move.direction, "", year, latest_year] += weight
        if move.parish and move.stage != "duplicate":
            counts[FINLAND, Topic.PARISH, "", move.parish.id, NO_YEAR, latest_year] += weight
    return {key: _unpacked(count) for key, count in counts.items() if count}


def added(counts: Iterable[Count]) -> Count:
    return [sum(column) for column in zip(*counts, strict=True)] or [0, 0, 0, 0]


def _packed(move: Move, times: int) -> int:
    """The four measures as one integer, since a move is added to some thirty counts."""
    return times * (1 + (move.persons << _BITS) + (move.males << 2 * _BITS) + (move.females << 3 * _BITS))


def _unpacked(packed: int) -> Count:
    return list(_MEASURED.unpack(((packed + _HALVES) ^ _HALVES).to_bytes(_MEASURED.size, "little")))


def _parish_keys(move: Move) -> list[tuple[Topic, str]]:
    keys = [(Topic.STAGE, move.stage)]
    if move.stage not in NOT_MOVES:
        keys += [(Topic.MOVES, ""), *_details(move)]
        if move.year_worked_out:
            keys.append((Topic.WORKED_OUT, ""))
        if move.place:
            keys += [
                (Topic.PLACE, move.place.id),
                (Topic.KIND, "undecided" if move.undecided else move.place.kind),
            ]
    return keys


@lru_cache(maxsize=4096)
def _area_keys(
    parish: End | None, place: End | None, direction: str, stage: str, undecided: bool
) -> tuple[list[tuple[str, Topic, str, str]], list[tuple[str, str]], tuple[str, str] | None]:
    """The keys that follow from a move's ends; the areas that it touches, and how; and its corridor."""
    keys = [(FINLAND, Topic.STAGE, direction, stage)]
    if parish and parish.province not in ("", ABROAD):
        keys.append((parish.province, Topic.STAGE, direction, stage))
    if not (parish and place) or stage in (OUTRANKED, *NOT_MOVES):
        return keys, [], None
    origin, destination = (parish, place) if direction == "out" else (place, parish)
    kind = "undecided" if direction == "out" and undecided else destination.kind
    starts, ends = _areas(origin), _areas(destination)
    crossings = [
        (area, "in" if area not in starts else "out" if area not in ends else "within")
        for area in starts | ends
    ]
    for area, crossing in crossings:
        keys += [(area, Topic.MOVES, crossing, ""), (area, Topic.KIND, crossing, kind)]
        if crossing != "within":
            keys.append((area, Topic.PLACE, crossing, (origin if crossing == "in" else destination).id))
    corridor = f"{origin.town}>{destination.town}"
    if origin != destination:
        keys += [(FINLAND, Topic.END, "out", origin.id), (FINLAND, Topic.END, "in", destination.id)]
    keys += [
        (FINLAND, Topic.MATRIX, origin.province, destination.province),
        (FINLAND, Topic.ROUTE, corridor, f"{origin.id}>{destination.id}"),
    ]
    return keys, crossings, (corridor, ACROSS if origin.province != destination.province else "")


_DETAILS = (Topic.MONTH, Topic.AGE, Topic.STANDING, Topic.DISTANCE, Topic.COMPANY, Topic.COMPANY_BANDS)


def _details(move: Move) -> list[tuple[Topic, str]]:
    keys = (
        move.month,
        move.age,
        move.standing,
        move.distance,
        move.company,
        _bands(move.company, move.distance, move.age),
    )
    return [pair for pair in zip(_DETAILS, keys, strict=True) if pair[1]]


@lru_cache(maxsize=65536)
def _bands(company: str, distance: str, age: str) -> str:
    bands = ((distance, COMPANY_KM), (age, COMPANY_AGES))
    starts = (value and str(edges[bisect_right(edges, int(value)) - 1]) for value, edges in bands)
    return company and ":".join([company, *starts])


def _areas(end: End) -> set[str]:
    return set() if end.province == ABROAD else {FINLAND, end.province or FINLAND}
