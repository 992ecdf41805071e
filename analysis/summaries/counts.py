"""Reads counts for a span of years: a parish's from its books, an area's from the tallies."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import msgspec
from django.db.models import QuerySet, Sum

from analysis.models import BookSummary, Tally
from analysis.summaries.moves import NO_YEAR, UNBOUNDED
from analysis.summaries.running_sums import RunningSums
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
        self._sums = cache(self._sum)

    def total(self, topic: Topic) -> dict[tuple[str, str], Count]:
        return self._sums(topic, 2)

    def yearly(self, topic: Topic) -> dict[tuple[str, str, int], Count]:
        return self._sums(topic, 3)

    def _sum(self, topic: Topic, columns: int) -> dict:
        sums: dict[tuple, Count] = {}
        for row in self._rows(topic):
            if count := sums.get(key := row[:columns]):
                count[0] += row[4]
                count[1] += row[5]
                count[2] += row[6]
                count[3] += row[7]
            else:
                sums[key] = list(row[4:])
        return sums


@dataclass(frozen=True)
class AreaCounts:
    area: str
    window: Window

    def total(self, topic: Topic) -> dict[tuple[str, str], Count]:
        if topic is Topic.ROUTE:  # too many to keep
            rows = self.tallies(topic).values_list("series", "key").annotate(*SUMS)
            return {(series, key): count for series, key, *count in rows}
        return _kept(self.area, topic, self.window.latest).total(self.window.first, self.window.last)

    def yearly(self, topic: Topic) -> dict[tuple[str, str, int], Count]:
        return _kept(self.area, topic, self.window.latest).yearly(self.window.first, self.window.last)

    def tallies(self, topic: Topic) -> QuerySet[Tally]:
        window = self.window
        return Tally.objects.filter(
            area=self.area,
            topic=topic,
            year__range=(window.first, window.last),
            latest_year__lte=window.latest,
        )


_kept = for_each_edition(RunningSums, most=KEPT_TOPICS)


def parish_rows(parish_ids: Iterable[str]) -> Callable[[Topic], list[Row]]:
    return stored_rows(BookSummary.objects.filter(parish__in=parish_ids).values_list("counts", flat=True))


def stored_rows(stored: Iterable[bytes | memoryview]) -> Callable[[Topic], list[Row]]:
    books = [_topics.decode(counts) for counts in stored]
    return cache(lambda topic: [row for book in books if topic in book for row in _rows.decode(book[topic])])
