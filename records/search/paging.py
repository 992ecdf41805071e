"""Cursors. One names a place in an order, so rows added or removed meanwhile shift nothing."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from records.models import Record
from records.search.terms import Match

FIRST, LAST = "", "last"
_CURSOR = re.compile(r"([ab])([0-5])_([0-9]{1,5}|[A-Za-z-]{1,40})_([0-9]{1,18})")


class Position(NamedTuple):
    match: int  # how well the name matches; 0 without a query
    key: Any  # the year, the name's order, or how unlikely a ranked match is; else 0
    id: int


class Cursor(NamedTuple):
    position: Position | None
    back: bool

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        if text in (FIRST, LAST):
            return cls(None, text == LAST)
        if not (parts := _CURSOR.fullmatch(text)):
            raise ValueError(f"Not a cursor: {text!r}")
        way, match, key, pk = parts.groups()
        return cls(Position(int(match), int(key) if key.isdigit() else key, int(pk)), way == "b")

    def __str__(self) -> str:
        if self.position is None:
            return LAST if self.back else FIRST
        match, key, pk = self.position
        return f"{'b' if self.back else 'a'}{match:d}_{key}_{pk}"


@dataclass(frozen=True)
class Page:
    ids: list[int]
    matches: dict[int, str]  # by record id: exact, form, prefix or similar; empty without a name query
    worst: Match  # that any of them can be
    next: str | None
    previous: str | None
    load: Callable[[], Iterable[Record]]  # those of them that are visible, in any order

    @cached_property
    def records(self) -> list[Record]:
        by_id = {record.pk: record for record in self.load()}
        return [by_id[pk] for pk in self.ids if pk in by_id]


def beyond(positions: Iterable[Position], after: Position | None, back: bool) -> list[Position]:
    kept = (p for p in positions if after is None or (p < after if back else p > after))
    return sorted(kept, reverse=back)
