"""Tallies kept in memory as running sums, so that any span of years is one subtraction for each key."""

from collections.abc import Collection

import numpy as np
from django.db import connection

from analysis.summaries.moves import UNBOUNDED
from analysis.summaries.topics import MEASURES, Count, Topic
from records.models.arrays import array_of

YEAR_BITS = 16


class RunningSums:
    def __init__(self, area: str, topic: Topic, latest: int, series: Collection[str] | None = None) -> None:
        """Of the records that open by `latest`; of all the topic's series, or of those given."""
        row = " || ".join(f"int4send({name})" for name in ("year", *MEASURES))
        chosen = "" if series is None else "AND series = ANY(%(series)s::text[])"
        with connection.cursor() as cursor:
            cursor.execute(
                f"""SELECT series, key, string_agg({row}, '') FROM analysis_tally
                    WHERE area = %(area)s AND topic = %(topic)s AND latest_year <= %(latest)s {chosen}
                    GROUP BY series, key""",
                {"area": area, "topic": str(topic), "latest": latest, "series": array_of(series or ())},
            )
            found = cursor.fetchall()
        self._keys: list[tuple[str, str]] = [row[:2] for row in found]
        self._starts = np.arange(len(found)) << YEAR_BITS
        rows = np.frombuffer(b"".join([packed for *_, packed in found]), ">i4").reshape(-1, 1 + len(MEASURES))
        stamps = (
            np.repeat(self._starts, [len(packed) // rows.strides[0] for *_, packed in found]) + rows[:, 0]
        )
        order = np.argsort(stamps)
        # A sum may wrap around: the difference of two is still right.
        sums = np.zeros((len(rows) + 1, len(MEASURES)), np.int32)
        np.cumsum(rows[order, 1:], axis=0, dtype=np.int32, out=sums[1:])
        self._stamps, firsts = np.unique(stamps[order], return_index=True)  # a key and a year
        self._before = sums[np.append(firsts, len(rows))]

    def total(self, first: int, last: int) -> dict[tuple[str, str], Count]:
        bounds = np.clip([first, last + 1], 0, UNBOUNDED + 1)
        low, high = np.searchsorted(self._stamps, self._starts + bounds[:, None])
        (present,) = np.nonzero(high > low)
        counts = (self._before[high[present]] - self._before[low[present]]).tolist()
        return dict(zip(map(self._keys.__getitem__, present.tolist()), counts, strict=True))

    def yearly(self, first: int, last: int) -> dict[tuple[str, str, int], Count]:
        keys, years = np.divmod(self._stamps, 1 << YEAR_BITS)
        (wanted,) = np.nonzero((first <= years) & (years <= last))
        counts = (self._before[wanted + 1] - self._before[wanted]).tolist()
        found = zip(keys[wanted].tolist(), years[wanted].tolist(), counts, strict=True)
        return {(*self._keys[key], year): count for key, year, count in found}
