"""Counts a move once: the rule of `records.filters.counting`, for moves in memory."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from analysis.coverage.parishes import DIRECTIONS, YEARS
from analysis.summaries.moves import OUTRANKED, USABLE, Move
from records.models import Precedence

OPPOSITE = {"in": "out", "out": "in"}


class Rank(NamedTuple):
    rank: int = 0
    rank_within: int = 0
    whole: bool = False


Ranks = dict[tuple[str, int, str], Rank]  # by parish, year and direction
NO_RANK = Rank()


def ranks_of(parish: str, years: np.ndarray) -> Ranks:
    """From an array of `analysis.coverage.parishes`."""
    found = {}
    for side, at in np.argwhere(years["rank"]).tolist():
        one = years[side, at]
        rank = Rank(int(one["rank"]), 2 * int(one["within"]) + side, bool(one["whole"]))
        found[parish, YEARS[at], DIRECTIONS[side]] = rank
    return found


def stored_ranks(parishes: Collection[str], first: int = YEARS[0], last: int = YEARS[-1]) -> Ranks:
    rows = Precedence.objects.filter(parish__in=parishes, year__range=(first, last))
    fields = ("parish", "year", "direction", *Rank._fields)
    return {row[:3]: Rank(*row[3:]) for row in rows.values_list(*fields)}


def ranks_for(moves: Collection[Move]) -> Ranks:
    """Those that `judged` needs."""
    usable = [move for move in moves if move.stage == USABLE]
    if not usable:
        return {}
    ends = {end.id for move in usable for end in (move.parish, move.place) if end}
    return stored_ranks(ends, min(move.year for move in usable), max(move.year for move in usable))


def judged(moves: Mapping[Move, int], ranks: Ranks) -> Counter[Move]:
    found: Counter[Move] = Counter()
    for move, times in moves.items():
        found[judge(move, ranks)] += times
    return found


def judge(move: Move, ranks: Ranks) -> Move:
    """The move, marked if the other end's book is the one counted, and if both are read in full."""
    if move.stage != USABLE or not (move.parish and move.place):
        return move
    other = ranks.get((move.place.id, move.year, OPPOSITE[move.direction]))
    if other is None:
        return move
    own = ranks.get((move.parish.id, move.year, move.direction), NO_RANK)
    if move.place.id == move.parish.id:
        return move._replace(stage=OUTRANKED) if other.rank_within > own.rank_within else move
    return move._replace(
        stage=OUTRANKED if other.rank > own.rank else USABLE, both_read=own.whole and other.whole
    )
