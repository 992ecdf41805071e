"""Finds years whose entries seem to have been given a neighbouring year.

That happens when a year's heading is missed: Elimäki's arrivals of 1914 and 1915 went to 1916 and 1917.
"""

from collections.abc import Mapping
from itertools import groupby
from statistics import median

from analysis.coverage.states import State

NEARBY_YEARS = 6  # on either side, to say what is usual
FEWEST_USUAL = 10  # below this many a year, chance alone makes lean and busy years
MOST_IN_A_SMALL_PARISH = 5
LOW_SHARE = 0.25  # of the usual count
HIGH_SHARE = 1.4
LONGEST_RUN = 3
FOUND_SHARE = 0.5  # of the missing moves, which the neighbours must hold beyond their usual count


def merged_years(counts: Mapping[int, int]) -> dict[int, State]:
    """Takes the count of every year that a read book covers, zeros included."""
    usual = {year: _usual(counts, year) for year in counts}
    low = [
        year
        for year in sorted(counts)
        if usual[year] >= FEWEST_USUAL and counts[year] < LOW_SHARE * usual[year]
    ]
    flags: dict[int, State] = {}
    for _, consecutive in groupby(enumerate(low), lambda pair: pair[1] - pair[0]):
        run = [year for _, year in consecutive]
        if len(run) > LONGEST_RUN:
            continue
        level = median(usual[year] for year in run)
        neighbours = range(run[0] - len(run), run[-1] + len(run) + 1)
        swollen = [year for year in neighbours if counts.get(year, 0) > HIGH_SHARE * level]
        missing = sum(level - counts[year] for year in run)
        if sum(counts[year] - level for year in swollen) >= FOUND_SHARE * missing:
            flags |= dict.fromkeys(swollen, State.SWOLLEN) | dict.fromkeys(run, State.MERGED)
    return flags


def quiet_years(counts: Mapping[int, int]) -> list[int]:
    """Years without a move that are true zeros: the parish is small, and the years around them have moves."""
    return [
        year
        for year, count in counts.items()
        if not count
        and _usual(counts, year) <= MOST_IN_A_SMALL_PARISH
        and all(any(counts.get(year + way * step) for step in range(1, LONGEST_RUN + 1)) for way in (-1, 1))
    ]


def _usual(counts: Mapping[int, int], year: int) -> float:
    nearby = [
        counts[other]
        for other in range(year - NEARBY_YEARS, year + NEARBY_YEARS + 1)
        if other != year and counts.get(other)
    ]
    # The lower median, since a swollen neighbour is among them.
    return sorted(nearby)[(len(nearby) - 1) // 2] if nearby else 0
