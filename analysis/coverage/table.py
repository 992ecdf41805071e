"""The stored years of many parishes as one array, as a visitor may know them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from analysis.coverage.books import unread_coverage
from analysis.coverage.parishes import DIRECTIONS, YEAR, YEARS
from analysis.coverage.states import CODES, State
from analysis.models import ParishCoverage
from analysis.places import Shown
from analysis.summaries.counts import Window
from analysis.summaries.topics import MEASURES
from records.models import Book
from records.store.editions import for_each_edition
from records.store.visibility import Visitor

READ, PARTIAL, UNREAD = CODES[State.READ], CODES[State.PARTIAL], CODES[State.UNREAD]
FIRST_WITH_FIGURE = CODES[State.MERGED]  # the states before it are gaps
_RAW = np.dtype((np.void, YEAR.itemsize))  # NumPy would copy a year field by field


class Coverage:
    def __init__(self, parishes: Iterable[str], visitor: Visitor) -> None:
        self.parishes = list(parishes)
        self.index = {parish: at for at, parish in enumerate(self.parishes)}
        self._latest = Window.of(visitor).latest
        stored, unread = _books()
        self._stored = [(at, *stored[parish]) for parish, at in self.index.items() if parish in stored]
        self._unread = [(self.index[parish], *years) for parish, *years in unread if parish in self.index]

    def years_with_books(self, parishes: Iterable[str] | None = None) -> list[int]:
        """Of these parishes, or of all."""
        rows = set(self.index.values() if parishes is None else map(self.index.get, parishes))
        covered = np.zeros(YEARS.stop, bool)
        for at, first, stored in self._stored:
            if at in rows:
                covered[first : first + stored.shape[1]] |= stored["state"].any(axis=0)
        for at, _direction, first, last in self._unread:
            if at in rows:
                covered[max(first, YEARS.start) : last + 1] = True
        return np.flatnonzero(covered[: self._latest + 1]).tolist()

    def during(self, years: range) -> np.ndarray:
        """By parish, direction and year."""
        table = np.zeros((len(self.parishes), len(DIRECTIONS), len(years)), YEAR)
        start, stop = years.start, min(years.stop, self._latest + 1)
        raw = table.view(_RAW)
        for at, first, stored in self._stored:
            low, high = max(first, start), min(first + stored.shape[1], stop)
            if low < high:
                raw[at, :, low - start : high - start] = stored[:, low - first : high - first].view(_RAW)
        for at, direction, first, last in self._unread:
            state = table["state"][at, direction, max(first - start, 0) : max(min(last + 1, stop) - start, 0)]
            state[:] = np.where(state >= FIRST_WITH_FIGURE, np.minimum(state, PARTIAL), UNREAD)
        # The embargo has moved since these were counted, and now runs through the year's records.
        mixed = table["latest"] > self._latest
        if not mixed.any():
            return table
        table["state"][mixed] = np.minimum(table["state"][mixed], PARTIAL)
        for name in (*MEASURES, "usable"):
            table[name][mixed] = 0
        return table


@for_each_edition
def _books() -> tuple[dict[str, tuple[int, np.ndarray]], list[tuple[str, int, int, int]]]:
    """The years of the books that are read, and those of the rest, by parish."""
    read = {
        parish: (first, np.frombuffer(years, YEAR).reshape(len(DIRECTIONS), -1))
        for parish, first, years in ParishCoverage.objects.values_list("parish", "first_year", "years")
    }
    return read, [
        (book.parish_id, DIRECTIONS.index(direction), min(years), max(years))
        for book in Book.objects.filter(summary=None)
        for direction, years in unread_coverage(book).items()
        if years and book.parish_id
    ]


def over_years(states: np.ndarray) -> np.ndarray:
    """One state for all the years of the last axis: read only if each of them is."""
    best = states.max(axis=-1, initial=0)
    whole = (states == READ).all(axis=-1) & (best == READ)
    return np.where(whole, READ, np.where(best >= FIRST_WITH_FIGURE, PARTIAL, best))


def route_states(table: np.ndarray) -> np.ndarray:
    """The states as a source for routes, for which entries without a known place are as good as unread."""
    placeless = (table["records"] > 0) & (table["usable"] == 0)
    return np.where(placeless, UNREAD, table["state"])


def shown_states(states: np.ndarray, rows: Mapping[str, int], ids: Sequence[str], shown: Shown) -> np.ndarray:
    """`route_states` of places as they are shown. A town and its rural parish are read only if both are."""
    found = np.zeros((len(ids), *states.shape[1:]), np.uint8)
    for at, place in enumerate(ids):
        members = [states[rows[one]] if one in rows else found[at] for one in shown.members(place)]
        found[at] = members[0] if len(members) == 1 else over_years(np.stack(members, axis=-1))
    return found
