"""The columns of a record that follow from its other columns."""

from collections.abc import Sequence

from django.db import connection

from records.models import Record
from records.search.index import add_words, index_records

DERIVED_FIELDS = ("words", "age", "distance_km")
OLDEST_AGE = 110  # anything above is a misread year


def complete(records: Sequence[Record]) -> None:
    """Set the derived fields of records that are about to be saved, and add their words to the vocabulary."""
    add_words(derive(records))


def derive(records: Sequence[Record]) -> set[str]:
    """Sets the derived fields, and gives the words to add. It writes nothing, so it needs no lock."""
    kilometres = distances({(r.parish_id, r.place_id) for r in records if r.parish_id and r.place_id})
    for record in records:
        record.age = _age(record)
        record.distance_km = kilometres.get((record.parish_id or "", record.place_id or ""))
    return index_records(records)


def distances(pairs: set[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """Kilometres between places. A point that only marks a country gives none."""
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT a.id, b.id, round((ST_Distance(a.point, b.point) / 1000)::numeric, 1)::float
               FROM unnest(%s::text[], %s::text[]) AS pair (a, b)
               JOIN records_parish a ON a.id = pair.a AND NOT a.symbolic
               JOIN records_parish b ON b.id = pair.b AND NOT b.symbolic""",
            [[a for a, _ in pairs], [b for _, b in pairs]],
        )
        return {(a, b): km for a, b, km in cursor.fetchall()}


def _age(record: Record) -> int | None:
    """Completed years, or the difference of the years where the months are unknown."""
    if record.year is None or record.birth_year is None:
        return None
    age = record.year - record.birth_year
    if record.month and record.birth_month:
        age -= (record.month, record.day or 31) < (record.birth_month, record.birth_day or 1)
    return age if 0 <= age <= OLDEST_AGE else None
