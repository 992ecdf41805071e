"""What two appearances of one person can be to each other.

Each function takes two `Appearance`s, or two `Side`s for many pairs at once: hence `&` and `|` throughout.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from records.linking.appearances import IN, OUT

YEARS_LATE = 1  # a certificate is often handed in the next year
MONTHS_EARLY = 1  # and sometimes written out after the arrival
MONTHS_FOR_A_MOVE = 6  # the least that it takes to make a move that is in no book here
ROWS_AT_ONCE = 2000  # as Python objects, which take several times the memory


class Appearance(NamedTuple):
    """The columns of a row that decide what may share a life course with it. They sort as the rows open."""

    latest_year: int
    year: int
    month: int
    day: int
    direction: int
    id: int
    record: int
    household: int
    named_first: bool
    keeper: int
    parish: int
    place: int
    place_unsure: bool
    origin: int
    destination: int
    birth_year: int
    birth_month: int
    birth_day: int
    sex: int


class Move(NamedTuple):
    """One move, in one book or in both."""

    entries: tuple[Appearance, ...]  # the departure first
    origin: int
    destination: int


def by_id(rows: np.ndarray) -> dict[int, Appearance]:
    parts = np.array_split(rows[list(Appearance._fields)], len(rows) // ROWS_AT_ONCE + 1)
    return {one.id: one for part in parts for one in map(Appearance._make, part.tolist())}


def births_differ(a: Any, b: Any) -> Any:
    return (
        differ(a.birth_year, b.birth_year)
        | differ(a.birth_month, b.birth_month)
        | differ(a.birth_day, b.birth_day)
    )


def differ(one: Any, other: Any) -> Any:
    return (one != other) & (one != 0) & (other != 0)


def is_same_move(departure: Any, arrival: Any) -> Any:
    late = arrival.year - departure.year
    in_order = (arrival.month == 0) | (arrival.month >= departure.month - MONTHS_EARLY)
    return (
        ((departure.direction == OUT) & (arrival.direction == IN) & (departure.keeper != arrival.keeper))
        & (((late == 0) & in_order) | ((late > 0) & (late <= YEARS_LATE)))
        & ((departure.place == arrival.parish) | departure.place_unsure)
        & ((arrival.place == departure.parish) | arrival.place_unsure)
    )


def leads_to(a: Any, b: Any) -> Any:
    """Whether `b` can be the very next move after `a`."""
    in_order = (a.year < b.year) | ((a.year == b.year) & ((a.month <= b.month) | (b.month == 0)))
    elsewhen = (a.month != b.month) | (a.month == 0) | (a.year != b.year)
    return (
        in_order
        & ((a.destination == b.origin) | (a.destination == 0) | (b.origin == 0))
        & ((a.direction != b.direction) | (a.direction == 0) | ((a.keeper != b.keeper) & elsewhen))
    )


def far_apart(a: Any, b: Any) -> Any:
    """Whether there is time for an unknown move between the two."""
    months = abs((a.year - b.year) * 12 + (a.month - b.month))
    undated = (a.year == 0) | (b.year == 0)
    return undated | ((a.year != b.year) & ((a.month == 0) | (b.month == 0) | (months >= MONTHS_FOR_A_MOVE)))


def ways_to_fit(a: Any, b: Any) -> Iterable[Any]:
    """If none of these holds, one person would be in two places at once."""
    yield far_apart(a, b)
    for relation in (is_same_move, leads_to):
        yield relation(a, b)
        yield relation(b, a)


def cannot_be_one(a: Appearance, b: Appearance) -> bool:
    return a.household == b.household or births_differ(a, b) or not any(ways_to_fit(a, b))


def same_moves(course: Sequence[Appearance]) -> list[tuple[Appearance, Appearance]]:
    """Each departure with its arrival. Those that open first choose first, and then the nearest in time."""
    departures = [one for one in course if one.direction == OUT]
    pairs = [(d, a) for a in course if a.direction == IN for d in departures if is_same_move(d, a)]
    pairs.sort(key=lambda pair: (max(pair).latest_year, pair[1].year - pair[0].year, pair))
    found: list[tuple[Appearance, Appearance]] = []
    for departure, arrival in pairs:
        if not any(departure is d or arrival is a for d, a in found):
            found.append((departure, arrival))
    return found


def moves_of(course: Sequence[Appearance]) -> list[Move]:
    """In the order of time. Where a month is missing, a year's moves follow one another by their places."""
    pairs = same_moves(course)
    waiting = [Move(pair, pair[0].parish, pair[1].parish) for pair in pairs]
    paired = {one for pair in pairs for one in pair}
    waiting += [Move((one,), one.origin, one.destination) for one in course if one not in paired]
    waiting.sort(key=lambda move: (not move.entries[0].year, move.entries[0][1:]))
    moves: list[Move] = []
    while waiting:
        of_year = [move for move in waiting if move.entries[0].year == waiting[0].entries[0].year]
        undated = [move for move in of_year if not move.entries[0].month]
        possible = undated + of_year[len(undated) :][:1]
        here, reached = moves[-1].destination if moves else None, {move.destination for move in of_year}
        moves.append(min(possible, key=lambda move: (move.origin != here, move.origin in reached)))
        waiting.remove(moves[-1])
    return moves
