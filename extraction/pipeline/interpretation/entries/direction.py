"""Finds which way the moves of each page and entry go, and which pages make one series."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.families import DIRECTED
from extraction.pipeline.interpretation.entries.direction_features import (
    OWN_FEATURES,
    book_features,
    facing_pairs,
    title_features,
)
from extraction.pipeline.interpretation.entries.direction_model import (
    DirectionModel,
    expected_signs,
    shipped_model,
)
from extraction.pipeline.interpretation.entries.dittos import NOTHING, Meant
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Page, Series
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.people.households import Member
from extraction.pipeline.interpretation.places.choosing import Link
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.places.matching import Written
from extraction.pipeline.interpretation.places.spellings import FROM, TO
from extraction.pipeline.interpretation.tables.sheets import Sheet
from records.domain.cells import DITTO, Line
from records.domain.directions import Direction
from records.domain.reasons import Reason
from records.domain.roles import Role

IN, OUT = Direction.IN, Direction.OUT
MOTIONS = {FROM: IN, TO: OUT}
LEAST_CHANCE = 0.8  # under it, the direction is left unknown
SURE = 0.97  # under it, doubtful: a whole page hangs on it
CERTAIN = 100.0  # the log odds of a title that a person typed
DITTO_VOTE, HOME_VOTE = 0.3, -1.5  # for a direction, beside a written cell in its columns
_COLUMNS = {IN: [roles[1] for roles in DIRECTED], OUT: [roles[2] for roles in DIRECTED]}  # the place's last
_REASONS = list(dict.fromkeys(OWN_FEATURES.values()))
_OF_REASON = np.array([[own == reason for reason in _REASONS] for own in OWN_FEATURES.values()])


class Way(NamedTuple):
    """A page's direction, what tells it, and its probability."""

    direction: Direction | None = None
    reason: Reason | None = None
    chance: float = 1.0


Ways = Mapping[Page, Way]


def lists_both(sheet: Sheet) -> bool:
    return any(role in sheet.roles for roles in _COLUMNS.values() for role in roles)


def direct_pages(
    pages: Sequence[Page], facts: BookFacts, linker: Linker, model: DirectionModel | None = None
) -> tuple[Ways, list[Series]]:
    """Each page's direction where anything tells it, and the book's series of pages."""
    ways, one_list = dict.fromkeys(pages, Way()), False
    one_way = [page for page in pages if not lists_both(page.sheet)]
    if facts.direction:
        ways |= dict.fromkeys(one_way, Way(facts.direction, Reason.OPERATOR))
    elif one_way:
        decoded, one_list = _decoded(one_way, facts, linker, model or shipped_model())
        ways |= decoded
    by_side = bool(facing_pairs(one_way)) and not one_list
    series: dict[object, list[Page]] = defaultdict(list)
    for page, way in ways.items():
        series[way.direction or (page.sheet.side if by_side else None)].append(page)
    return ways, list(series.values())


def _decoded(
    pages: Sequence[Page], facts: BookFacts, linker: Linker, model: DirectionModel
) -> tuple[Ways, bool]:
    """The pages' directions, and whether facing pages are mostly of one list."""
    own, ties, _ = features = book_features(pages, facts, linker)
    by_reason = (own * model.own) @ _OF_REASON
    by_reason[:, _REASONS.index(Reason.HEADING)] += [
        CERTAIN * _typed(page.drafts[0].titles) for page in pages
    ]
    odds = np.column_stack([by_reason.sum(axis=1), ties @ model.ties])
    expected = expected_signs(odds, [len(pages)], features.same_side)
    rights = {right for _, right in facing_pairs(pages)}
    one_list = expected[[page in rights for page in pages], 1].sum() > 0

    means = expected[:, 0]
    backing = by_reason * np.sign(means)[:, None]
    side, backing[:, _REASONS.index(Reason.SIDE)] = own[:, list(OWN_FEATURES).index("side")], 0
    told = expit(backing.max(axis=1)) >= LEAST_CHANCE
    told_sides = {page.sheet.side for page, own_word in zip(pages, told, strict=True) if own_word}
    ways = {}
    for at, page in enumerate(pages):
        reason = _REASONS[backing[at].argmax()]
        if not told[at] and side[at] and not one_list and page.sheet.side not in told_sides:
            reason = Reason.SIDE
        elif not told[at] and (told_sides or backing[at].max() <= 0):
            reason = Reason.NEIGHBOURS
        ways[page] = _way((1 + means[at]) / 2, reason)
    return ways, bool(one_list)


def _way(arrivals: float, reason: Reason) -> Way:
    """From the probability of arrivals."""
    chance = float(max(arrivals, 1 - arrivals))
    return Way(IN if arrivals == chance else OUT, reason, chance) if chance >= LEAST_CHANCE else Way()


def _typed(titles: Sequence[Line]) -> int:
    """The sign of the direction that typed titles plainly name, which outranks all else."""
    return int(title_features([title for title in titles if title.typed], scanned=False).title_in_full)


def direct_entries(
    ways: Ways, meant: Findings[Meant], members: Findings[Member], facts: BookFacts, linker: Linker
) -> tuple[Findings[Direction | None], dict[Draft, Written]]:
    """Each entry's direction, and the cell that names the other end of its move."""
    found: dict[Draft, Found[Direction | None]] = {}
    other_ends = {}
    for page, way in ways.items():
        both = lists_both(page.sheet)
        for index, draft in enumerate(page.drafts):
            own, head, role = meant[draft].value, members[draft].value.head, Role.PLACE
            if both:
                way = Way(_by_columns(own, linker) or (found[head].value if head else None), Reason.COLUMNS)
                role = _place_role(own, way.direction)
            elif index and draft.titles and (titled := _titled(draft)).direction:
                way = titled
            found[draft] = _found(Way(facts.direction, Reason.OPERATOR) if facts.direction else way)
            other_ends[draft] = own.cells.get(role, NOTHING)
    return found, other_ends


@lru_cache(64)
def _found(way: Way) -> Found[Direction | None]:
    if not (way.direction and way.reason):
        return Found(None)
    doubtful = {"direction": Reason.WEAK_EVIDENCE} if way.chance < SURE else {}
    return Found(way.direction, {"direction": way.reason}, doubtful, {"direction": way.chance})


def settle_directions(
    directions: Findings[Direction | None], unused: Set[Draft], places: Mapping[Draft, Link]
) -> Findings[Direction | None]:
    """The directions, with none for an unused certificate.

    A place's case ending gives a missing one, and outranks the endings of the page's other places.
    """
    worded = {
        draft: _found(Way(MOTIONS[link.motion], Reason.WORDING, link.confidence or 1))
        for draft, link in places.items()
        if link.motion
        and directions[draft].value != MOTIONS[link.motion]
        and directions[draft].inferred.get("direction") in (None, Reason.WORDING)
    }
    return {**directions, **dict.fromkeys(unused, Found(None)), **worded}


def _titled(draft: Draft) -> Way:
    """What a title between the rows says. It must be sure, since it goes against the rows above."""
    features = title_features(draft.titles, draft.sheet.scanned)
    odds = CERTAIN * _typed(draft.titles) + shipped_model().own[: len(features)] @ features
    way = _way(expit(odds), Reason.HEADING)
    return way if way.chance >= SURE else Way()


def _by_columns(meant: Meant, linker: Linker) -> Direction | None:
    weights = dict.fromkeys(_COLUMNS, 0.0)
    for direction, roles in _COLUMNS.items():
        for role in roles:
            text = meant.texts.get(role, "")
            weights[direction] += DITTO_VOTE if text == DITTO else 1.0 if text else 0.0
        if linker.is_home(meant.texts.get(roles[-1], "")):
            weights[direction] += HOME_VOTE
    return None if weights[IN] == weights[OUT] else max(weights, key=weights.__getitem__)


def _place_role(meant: Meant, direction: Direction | None) -> Role:
    """The column that names the other end of the move, which may be the wrong direction's."""
    own, other = (Role.PLACE_OUT, Role.PLACE_IN) if direction == OUT else (Role.PLACE_IN, Role.PLACE_OUT)
    if Role.PLACE in meant.cells and own not in meant.cells:
        return Role.PLACE
    return other if own not in meant.cells and meant.texts.get(other, "") not in SILENT else own
