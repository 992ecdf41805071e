"""Reads counts for a span of years: a parish's from its books, an area's from the tallies."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Protocol

import msgspec
import numpy as np
from django.db import connection
from django.db.models import QuerySet, Sum

from analysis.models import BookSummary, Tally
from analysis.summaries.moves import NO_YEAR, UNBOUNDED
from analysis.summaries.topics import MEASURES, Count, Row, Topic
from records.store.editions import for_each_edition
from records.store.visibility import Visitor, last_public_year, sees_everything

SUMS = [Sum(measure) for measure in MEASURES]
KEPT_TOPICS = 256  # those of the country, the provinces and the parishes last asked for

_topics = msgspec.msgpack.Decoder(dict[str, msgspec.Raw])
_rows = msgspec.msgpack.Decoder(list[Row])


@dataclass(frozen=True, slots=True)
class Window:
    """The years asked for, and the last year that the embargo lets through."""

    first: int = NO_YEAR
    last: int = UNBOUNDED
    latest: int = UNBOUNDED

    @classmethod
    def of(cls, visitor: Visitor, year_min: int | None = None, year_max: int | None = None) -> "Window":
        latest = UNBOUNDED if sees_everything(visitor) else last_public_year()
        if year_min is None and year_max is None:
            return cls(latest=latest)
        # Either bound leaves out the records of unknown year.
        return cls(
            max(int(year_min or 0), NO_YEAR + 1), UNBOUNDED if year_max is None else int(year_max), latest
        )

    def within(self, years: range) -> range:
        return range(max(years.start, self.first), min(years.stop, self.last + 1, self.latest + 1))


class Counts(Protocol):
    def total(self, topic: Topic) -> dict[tuple[str, str], Count]:
        """By series and key."""

    def yearly(self, topic: Topic) -> dict[tuple[str, str, int], Count]:
        """By series, key and year."""


class RowCounts:
    """Counts from rows in memory."""

    def __init__(self, rows: Callable[[Topic], Iterable[Row]], window: Window) -> None:
        first, last, latest = window.first, window.last, window.latest
        self._rows = cache(lambda topic: [r for r in rows(topic) if first <= r[2] <= last and r[3] <= latest])

    def total(self, topic: Topic) -> dict[tuple[str, str], Count]:
        return self._sum(topic, 2)

    def yearly(self, topic: Topic) -> dict[tuple[str, str, int], Count]:
        return self._sum(topic, 3)

    def _sum(self, topic: Topic, columns: int) -> dict:
        sums: dict[tuple, Count] = defaultdict(lambda: [0, 0, 0, 0])
        for row in self._rows(topic):
            count = sums[row[:columns]]
            count[0] += row[4]
            count[1] += row[5]
            count[2] += row[6]
            count[3] += row[7]
        return dict(sums)


@dataclass(frozen=True)
class AreaCounts:
    area: str
    window: Window

    def total(self, topic: Topic) -> dict[tuple[str, str], Count]:
        if topic is Topic.ROUTE:  # too many to keep
            rows = self.tallies(topic).values_list("series", "key").annotate(*SUMS)
            return {(series, key): count for series, key, *count in rows}
        return self._summed(topic, by_year=False)

    def yearly(self, topic: Topic) -> dict[tuple[str, str, int], Count]:
        return self._summed(topic, by_year=True)

    def _summed(self, topic: Topic, by_year: bool) -> dict[Any, Count]:
        (keys, rows), window = _kept(self.area, topic), self.window
        key, year, latest = rows[:, :3].T
        wanted = np.flatnonzero((window.first <= year) & (year <= window.last) & (latest <= window.latest))
        key, year = key[wanted], year[wanted]
        starts = np.flatnonzero(np.diff(key, prepend=-1) | by_year * np.diff(year, prepend=-1))
        sums = np.add.reduceat(rows[wanted, 3:], starts, dtype=np.int64).tolist()
        groups = zip(key[starts].tolist(), year[starts].tolist(), sums, strict=True)
        return {(*keys[at], own) if by_year else keys[at]: count for at, own, count in groups}

    def tallies(self, topic: Topic) -> QuerySet[Tally]:
        window = self.window
        return Tally.objects.filter(
            area=self.area,
            topic=topic,
            year__range=(window.first, window.last),
            latest_year__lte=window.latest,
        )


@partial(for_each_edition, most=KEPT_TOPICS)
def _kept(area: str, topic: Topic) -> tuple[list[tuple[str, str]], np.ndarray]:
    """A topic's series and keys; and its rows in order: which of those, the two years, and the measures."""
    row = " || ".join(f"int4send({name})" for name in ("year", "latest_year", *MEASURES))
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT series, key, string_agg({row}, '') FROM analysis_tally
                WHERE area = %s AND topic = %s GROUP BY series, key""",
            [area, str(topic)],
        )
        found = cursor.fetchall()
    values = np.frombuffer(b"".join([packed for *_, packed in found]), ">i4").reshape(-1, 2 + len(MEASURES))
    key = np.repeat(np.arange(len(found)), [len(packed) // values.strides[0] for *_, packed in found])
    rows = np.column_stack([key, values]).astype(np.int32)
    return [row[:2] for row in found], rows[np.lexsort((rows[:, 1], key))]


def parish_rows(parish_ids: Iterable[str]) -> Callable[[Topic], list[Row]]:
    return stored_rows(BookSummary.objects.filter(parish__in=parish_ids).values_list("counts", flat=True))


def stored_rows(stored: Iterable[bytes | memoryview]) -> Callable[[Topic], list[Row]]:
    books = [_topics.decode(counts) for counts in stored]
    return cache(lambda topic: [row for book in books if topic in book for row in _rows.decode(book[topic])])
