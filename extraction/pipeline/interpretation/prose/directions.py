"""Lets each sentence say which way its own move goes, since early books mix arrivals and departures."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from extraction.pipeline.interpretation.entries.drafts import Findings, Found, Series
from extraction.pipeline.interpretation.prose.columns import Prose
from extraction.pipeline.interpretation.tables.sheets import Sheet
from records.domain.directions import Direction
from records.domain.reasons import Reason

MIXED = 0.15  # of a book's sentences go against the rest of their page
STATED = (Reason.HEADING, Reason.CATALOGUE)


def is_mixed(prose: Prose) -> bool:
    votes: dict[Sheet, Counter[Direction]] = defaultdict(Counter)
    for (sheet, _), direction in prose.directions.items():
        votes[sheet].update([direction] if direction else [])
    against = sum(min(own[direction] for direction in Direction) for own in votes.values())
    return against > MIXED * sum(own.total() for own in votes.values())


def with_mixed_series(book: Sequence[Series], prose: Prose) -> list[Series]:
    """Pages that mix the directions are one list, whichever way most of each goes."""
    if not is_mixed(prose):
        return list(book)
    order = {sheet: at for at, sheet in enumerate(prose.told)}
    mixed = sorted(
        (page for own in book for page in own if page.sheet in order), key=lambda page: order[page.sheet]
    )
    tables = ([page for page in own if page.sheet not in order] for own in book)
    return [own for own in (mixed, *tables) if own]


def with_worded(directions: Findings[Direction | None], prose: Prose) -> Findings[Direction | None]:
    """An entry's own words outrank all but the operator. Among mixed ones, its neighbours tell nothing."""
    found, mixed = dict(directions), is_mixed(prose)
    for draft, own in directions.items():
        key, reason = (draft.sheet, draft.rows[0].index), own.inferred.get("direction")
        if key not in prose.directions or reason == Reason.OPERATOR:
            continue
        if worded := prose.directions[key]:
            found[draft] = Found(worded, {"direction": Reason.WORDING})
        elif mixed and reason not in STATED:
            found[draft] = Found(None)
    return found
