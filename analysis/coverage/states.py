"""How far a year can be trusted, in the same words on every page."""

from enum import StrEnum

from django.utils.translation import gettext_lazy as _


class State(StrEnum):
    """From the state that says least of a year's count to the one that says most."""

    NO_BOOK = "no_book"
    UNREAD = "unread"
    EMPTY = "empty"  # within the book's years, but no entry has the year
    INDIRECT = "indirect"  # not read here, but books elsewhere have some of its moves
    MERGED = "merged"  # its entries seem to be counted in a neighbouring year
    SWOLLEN = "swollen"  # that neighbour
    PARTIAL = "partial"
    READ = "read"


WORST_FIRST = list(State)
CODES = {state: code for code, state in enumerate(State)}  # as stored, so a change needs new summaries
GAPS = (State.NO_BOOK, State.UNREAD, State.EMPTY)
WITH_ENTRIES = (State.READ, State.PARTIAL)
LABELS = {
    State.READ: _("Read"),
    State.PARTIAL: _("Partly read"),
    State.UNREAD: _("Not read"),
    State.EMPTY: _("No entries found"),
    State.NO_BOOK: _("No book"),
    State.INDIRECT: _("From other parishes’ books only"),
    State.MERGED: _("Looks merged into a neighbouring year"),
    State.SWOLLEN: _("May hold a neighbouring year’s moves"),
}


def seen(state: State, count: float) -> State:
    """The state of a count to which any parish's books may have added."""
    return State.INDIRECT if count and state in GAPS else state


def known(count: int, state: State) -> int | None:
    """The count, or None for a gap. Finding nothing is a zero only where everything was read."""
    return count if count or state == State.READ else None
