"""Where a move is counted: under which topic, in which series, by which key.

A parish counts what its own books say, and its series are the directions. An area counts each
usable move once, whichever book holds it, and its series are `in`, `out` and `within`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum

from analysis.summaries.moves import NO_YEAR, REPEAT, End, Move
from records.provinces import ABROAD, FINLAND

MEASURES = ("records", "persons", "males", "females")
Count = list[int]  # in the order of MEASURES
Row = tuple[str, str, int, int, int, int, int, int]  # series, key, year, latest year, and a count
TallyKey = tuple[str, str, str, str, int, int]  # area, topic, series, key, year, latest year


class Topic(StrEnum):
    STAGE = "stage"  # every record, by the direction and province of its own book
    MOVES = "moves"
    MONTH = "month"
    AGE = "age"
    TITLE = "title"
    DISTANCE = "distance"
    KIND = "kind"  # of a parish's other end; of an area's destinations
    PLACE = "place"  # the end outside the parish or area
    # For the whole country only:
    PARISH = "parish"  # every record but the duplicates, by whose book it is in, under no year
    END = "end"  # `in` at the destination and `out` at the origin
    MATRIX = "matrix"  # from the series' province to the key's
    ROUTE = "route"  # the key is "origin>destination"; the series is the same with towns joined
    CORRIDOR = "corridor"  # a route's series over all years: a bound that spares summing small routes


def count_for_parish(moves: Mapping[Move, int]) -> dict[str, list[Row]]:
    counts: dict[tuple[str, str, str, int, int], Count] = defaultdict(lambda: [0, 0, 0, 0])
    for move, times in moves.items():
        for topic, key in _parish_keys(move):
            _add(counts[topic, move.direction, key, move.year, move.latest_year], move, times)
    rows: dict[str, list[Row]] = defaultdict(list)
    for (topic, series, key, year, latest_year), (records, persons, males, females) in counts.items():
        rows[topic].append((series, key, year, latest_year, records, persons, males, females))
    return rows


def count_for_areas(moves: Mapping[Move, int]) -> dict[TallyKey, Count]:
    """A negative number of times takes a move out."""
    counts: dict[TallyKey, Count] = defaultdict(lambda: [0, 0, 0, 0])
    for move, times in moves.items():
        if move.parish and move.stage != "duplicate":
            _add(counts[FINLAND, Topic.PARISH, "", move.parish.id, NO_YEAR, move.latest_year], move, times)
        for area, topic, series, key in _area_keys(move):
            _add(counts[area, topic, series, key, move.year, move.latest_year], move, times)
            if topic is Topic.ROUTE:
                _add(counts[area, Topic.CORRIDOR, series, "", NO_YEAR, NO_YEAR], move, times)
    return counts


def added(counts: Iterable[Count]) -> Count:
    return [sum(column) for column in zip(*counts, strict=True)] or [0, 0, 0, 0]


def _add(count: Count, move: Move, times: int) -> None:
    count[0] += times
    count[1] += times * move.persons
    count[2] += times * move.males
    count[3] += times * move.females


def _parish_keys(move: Move) -> Iterator[tuple[Topic, str]]:
    yield Topic.STAGE, move.stage
    if move.stage in ("duplicate", "no_year", "no_direction"):
        return
    yield Topic.MOVES, ""
    yield from _details(move)
    if move.place:
        yield Topic.PLACE, move.place.id
        yield Topic.KIND, "undecided" if move.undecided else move.place.kind


def _area_keys(move: Move) -> Iterator[tuple[str, Topic, str, str]]:
    yield FINLAND, Topic.STAGE, move.direction, move.stage
    if move.parish and move.parish.province not in ("", ABROAD):
        yield move.parish.province, Topic.STAGE, move.direction, move.stage
    if not (move.parish and move.place) or move.stage in (REPEAT, "duplicate", "no_year", "no_direction"):
        return
    leaving = move.direction == "out"
    origin, destination = (move.parish, move.place) if leaving else (move.place, move.parish)
    kind = "undecided" if leaving and move.undecided else destination.kind
    keys = [(Topic.MOVES, ""), (Topic.KIND, kind), *_details(move)]
    starts, ends = _areas(origin), _areas(destination)
    for area in starts | ends:
        crossing = "in" if area not in starts else "out" if area not in ends else "within"
        for topic, key in keys:
            yield area, topic, crossing, key
        if crossing != "within":
            yield area, Topic.PLACE, crossing, (origin if crossing == "in" else destination).id
    yield FINLAND, Topic.END, "out", origin.id
    yield FINLAND, Topic.END, "in", destination.id
    yield FINLAND, Topic.MATRIX, origin.province, destination.province
    yield FINLAND, Topic.ROUTE, f"{origin.town}>{destination.town}", f"{origin.id}>{destination.id}"


def _details(move: Move) -> Iterator[tuple[Topic, str]]:
    keys = (
        (Topic.MONTH, move.month),
        (Topic.AGE, move.age),
        (Topic.TITLE, move.title),
        (Topic.DISTANCE, move.distance),
    )
    return (key for key in keys if key[1])


def _areas(end: End) -> set[str]:
    return set() if end.province == ABROAD else {FINLAND, end.province or FINLAND}
