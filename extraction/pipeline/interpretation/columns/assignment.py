"""Turns the probabilities of each column's roles into the likeliest roles that a table can have together."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from extraction.pipeline.interpretation.columns.families import DATES, DIRECTED, PLACES
from extraction.pipeline.interpretation.columns.shapes import WORDY, Shape
from records.domain.roles import Role

FEW_WORDS = 0.25  # of a column's cells
DEPARTURES_ON_RIGHT = 4.0  # their odds against arrivals, by the catalogue
NO_OTHER = 0.5  # columns of places that are expected among the rest
ROLES = tuple(Role)
INDEX = {role: at for at, role in enumerate(ROLES)}
_REPEATABLE = [INDEX[role] for role in (Role.OTHER, Role.NOTES, Role.CERTIFICATE_DATE)]
_ENDS = (Role.PLACE_IN, Role.PLACE_OUT)
_PLACES = [INDEX[role] for role in PLACES]
_WORDED = [INDEX[role] for role in (*PLACES, Role.BIRTH_PLACE, Role.VILLAGE)]
_ONCE = [at for at in INDEX.values() if at not in _REPEATABLE]
_EITHER, _IN, _OUT = ([INDEX[role] for role in roles] for roles in zip(*DIRECTED, strict=True))


def barred_roles(features: Sequence[Mapping[str, float]]) -> np.ndarray:
    """The roles that each column's writing rules out: dates need a day and a month, and places words.

    A certificate's date is parted over several columns only after the entry's own.
    """
    barred, dated = np.zeros((len(features), len(ROLES)), bool), False
    for column, own in enumerate(features):
        if own["cells"]:
            barred[column, INDEX[Role.DATE]] = part = not (own["date"] or (own["month"] and own["digit"]))
            barred[column, INDEX[Role.CERTIFICATE_DATE]] = part and not dated
            dated |= bool(own["date"] or own["month"])
            barred[column, _WORDED] = (
                sum(own[shape.name.lower()] for shape in (*WORDY, Shape.MONTH)) < FEW_WORDS
            )
    return barred


def by_headings(chances: np.ndarray, features: Sequence[Mapping[str, float]]) -> np.ndarray:
    """A lone column headed "where from" or "where to" has the other end, however strange its names."""
    headed = [at for at, own in enumerate(features) if max(own[f"headed {role}"] for role in _ENDS) == 1]
    if len(headed) != 1 or np.delete(chances, headed, 0)[:, _PLACES].sum() > NO_OTHER:
        return chances
    chances = chances.copy()
    chances[headed, INDEX[Role.PLACE]] += chances[headed, INDEX[Role.VILLAGE]]
    chances[headed, INDEX[Role.VILLAGE]] = 0
    return chances


def on_right_page(chances: np.ndarray) -> np.ndarray:
    """Most right pages list departures, whose certificates were written on the day of the entry."""
    if chances[:, [INDEX[role] for role in DATES]].sum() >= 1:
        return chances
    chances = chances.copy()
    chances[:, INDEX[Role.DATE]] *= DEPARTURES_ON_RIGHT
    return chances / chances.sum(axis=1, keepdims=True)


def assign(chances: np.ndarray) -> tuple[tuple[Role, ...], tuple[float, ...]]:
    """Each column's role and its probability. `chances` has a row for each column, in the order of ROLES.

    One column has the names, and most roles go to one column at most. A table has columns for both
    directions or for neither.
    """
    chosen = _likeliest(chances)
    ways = sum(any(at in way for at in chosen) for way in (_IN, _OUT))
    if ways < 2:
        chances = chances.copy()
        chances[:, _EITHER] += chances[:, _IN] + chances[:, _OUT]
        chances[:, _IN + _OUT] = 0
        chosen = _likeliest(chances) if ways else chosen
    if INDEX[Role.VILLAGE] not in chosen:  # houses are numbered within a village
        chosen = [INDEX[Role.OTHER] if at == INDEX[Role.HOUSE_NUMBER] else at for at in chosen]
    return tuple(ROLES[at] for at in chosen), tuple(chances[range(len(chosen)), chosen].tolist())


def _likeliest(chances: np.ndarray) -> Sequence[int]:
    """The roles of which most are expected to be right."""
    fallback = np.array(_REPEATABLE)[chances[:, _REPEATABLE].argmax(axis=1)]
    gains = chances[:, _ONCE] - chances[:, _REPEATABLE].max(axis=1, keepdims=True)
    gains[:, _ONCE.index(INDEX[Role.NAME])] += len(chances) + 1  # more than all the rest can gain
    chosen: list[int] = fallback.tolist()
    for column, role in zip(*linear_sum_assignment(np.maximum(gains, 0), maximize=True), strict=True):
        if gains[column, role] > 0:
            chosen[column] = _ONCE[role]
    return chosen
