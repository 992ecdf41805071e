"""The likeliest dates down a series, given that they advance, and how sure each then is.

Costs are minus the log of a probability.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

BEAM = 8
MISSED_MONTH = 2.5  # a new month was not written, or not seen
STEP_BACK = 4.0
USUAL_STEP = 2.0  # which an unread day has taken too
NEW_MONTH_DROP = 12  # days
# Percent of the dates in the annotated training pages. Servants changed masters on the first of November.
MONTH_SHARES = (8, 7, 6, 7, 5, 5, 4, 5, 4, 10, 25, 13)
SEASON = {month: math.log(100 / 12 / share) for month, share in enumerate(MONTH_SHARES, 1)}

Reached = tuple[int | None, int | None]  # month and day
Step = tuple[Reached, Reached, float]  # from, to, and its cost


class Choice(NamedTuple):
    month: int | None  # None: as above
    day: int | None
    cost: float = 0.0
    legible: bool = True


class Decoded(NamedTuple):
    choice: Choice
    month_chance: float = 1.0
    day_chance: float = 1.0


def decode_dates(choices: Sequence[Sequence[Choice]]) -> list[Decoded]:
    if all(len(of_entry) == 1 for of_entry in choices):
        return [Decoded(of_entry[0]) for of_entry in choices]
    # For each date reached, the cost of the best path to it and its chain of choices, newest first.
    paths: dict[Reached, tuple[float, tuple]] = {(None, None): (0.0, ())}
    lattice: list[list[Step]] = []
    for of_entry in choices:
        longer: dict[Reached, tuple[float, tuple]] = {}
        steps = []
        for above, (cost, chain) in paths.items():
            for choice, date, step in _onward(above, of_entry):
                steps.append((above, date, step + USUAL_STEP * (not choice.legible)))
                if date not in longer or cost + step < longer[date][0]:
                    longer[date] = cost + step, (choice, date, chain)
        paths = dict(nsmallest(BEAM, longer.items(), key=lambda item: item[1][0]))
        lattice.append([step for step in steps if step[1] in paths])
    chain = min(paths.values(), key=lambda path: path[0])[1]
    decoded = []
    for chances in _chances_backwards(lattice):
        choice, reached, chain = chain
        month, day = (
            sum(chance for date, chance in chances.items() if date[part] == reached[part]) for part in (0, 1)
        )
        decoded.append(Decoded(choice, month, day))
    return decoded[::-1]


def _onward(above: Reached, choices: Sequence[Choice]) -> Iterator[tuple[Choice, Reached, float]]:
    month, day = above
    unseen = [
        Choice(month % 12 + 1, choice.day, choice.cost + MISSED_MONTH)
        for choice in choices
        if len(choices) > 1 and month and day and not choice.month
        if choice.day and day - choice.day >= NEW_MONTH_DROP
    ]
    for choice in (*choices, *unseen):
        date = choice.month or month, choice.day or (day if choice.month in (None, month) else None)
        yield choice, date, choice.cost + _step(month, day, *date)


def _chances_backwards(lattice: Sequence[Sequence[Step]]) -> Iterator[dict[Reached, float]]:
    """Each entry's dates over all the paths, from the last entry to the first."""
    forward: list[dict[Reached, float]] = [{(None, None): 1.0}]
    for steps in lattice:
        sums: dict[Reached, float] = defaultdict(float)
        for above, date, cost in steps:
            sums[date] += forward[-1][above] * math.exp(-cost)
        forward.append(_shares(sums))
    backward = dict.fromkeys(forward[-1], 1.0)
    for steps, so_far in zip(reversed(lattice), reversed(forward), strict=False):
        yield _shares({date: so_far[date] * chance for date, chance in backward.items()})
        sums = defaultdict(float)
        for above, date, cost in steps:
            sums[above] += backward.get(date, 0.0) * math.exp(-cost)
        backward = _shares(sums)


def _shares(weights: dict[Reached, float]) -> dict[Reached, float]:
    total = sum(weights.values()) or 1.0
    return {date: weight / total for date, weight in weights.items()}


def _step(month: int | None, day: int | None, next_month: int | None, next_day: int | None) -> float:
    first = 1.5 * ((month is None) != (next_month is None)) + 1.5 * (day is None and next_day is not None)
    first += SEASON[next_month] if next_month and next_month != month else 0
    months = next_month - month if month and next_month else 0
    gap = (31 * months + (next_day - day if day and next_day else 0)) % 372
    if not (month and next_month) and gap > 372 - 31:
        return first + (STEP_BACK if 372 - gap < NEW_MONTH_DROP else MISSED_MONTH)
    return first + (0.9 * math.log1p(gap) if gap <= 250 else STEP_BACK + 0.5 * math.log(372 - gap))
