"""The next ids of a filtered list."""

from django.db import connection
from django.db.models import QuerySet

from records.models import Record

PARISHES_ONE_BY_ONE = 6  # if so many do not fill a page, the other filters are the ones to go by


def ids_in_order(
    records: QuerySet[Record], parishes: list[str] | None, after: int | None, size: int, back: bool
) -> list[int]:
    """The next `size` ids. `parishes` are those that the records are known to keep to.

    A parish's records lie together. PostgreSQL takes them to be spread evenly, and would
    read the millions before them, so it is told where each parish begins and ends.
    """
    ids = records.order_by("-id" if back else "id").values_list("id", flat=True)
    if after is not None:
        ids = ids.filter(id__lt=after) if back else ids.filter(id__gt=after)
    if parishes is None:
        return list(ids[:size])
    spans = sorted(_spans(parishes, after, back), key=lambda span: span[2] if back else span[1], reverse=back)
    found: list[int] = []
    tried = 0
    while spans:
        start = spans[0][2] if back else spans[0][1]
        if len(found) == size and (start < found[-1] if back else start > found[-1]):
            break
        count, tried = 1 if tried < PARISHES_ONE_BY_ONE else len(spans), tried + 1
        names, lows, highs = zip(*spans[:count], strict=True)
        more = ids.filter(parish__in=names, id__range=(min(lows), max(highs)))[:size]
        found, spans = sorted([*found, *more], reverse=back)[:size], spans[count:]
    return found


def _spans(parishes: list[str], after: int | None, back: bool) -> list[tuple[str, int, int]]:
    """Each parish that has records beyond `after`, with the lowest and highest of their ids."""
    # An array, and the order of the whole index, leave the planner no way but that index.
    end = """(SELECT id FROM records_record
              WHERE parish_id = ANY(ARRAY[parish]) AND id > %(low)s AND id < %(high)s
              ORDER BY parish_id {0}, id {0} LIMIT 1)"""
    lowest, highest = end.format("ASC"), end.format("DESC")
    bounds = {"low": 0, "high": 2**63 - 1} | ({} if after is None else {"high" if back else "low": after})
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT parish, {lowest}, {highest} FROM unnest(%(parishes)s::text[]) AS parish",
            bounds | {"parishes": parishes},
        )
        return [span for span in cursor.fetchall() if span[1] is not None]
