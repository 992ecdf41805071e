"""Reads and writes linking's tables in bulk. Appearances travel as one string of bytes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import psycopg
from django.db import connection

from records.linking.appearances import APPEARANCE, Named, appearances_of
from records.linking.blocking import LONGEST_GAP, birth_keys, name_keys
from records.linking.courses import Pair
from records.linking.scoring import Match
from records.linking.timeline import ROWS_AT_ONCE, YEARS_LATE
from records.models import Parish
from records.models.arrays import array_of

_OF_PERSON = {name: f"person.{name}" for name in Named._fields[: Named._fields.index("name_text")]}
_SOURCES = _OF_PERSON | {"record": "record.id", "place_doubtful": "record.doubtful ? 'place_id'"}
_TOUCHING = "earlier = ANY(%(ids)s::bigint[]) OR later = ANY(%(ids)s::bigint[])"


def current_appearances(book_id: int) -> np.ndarray:
    """From the book's persons as they are now. A page that was filmed twice counts once."""
    # The planner takes a new book for empty. Told the records' book too, it would scan them for each person.
    named = _streamed(
        f"""SELECT {", ".join(_SOURCES.get(name, f"record.{name}") for name in Named._fields)}
            FROM records_person person JOIN records_record record ON record.id = person.record_id
            WHERE person.book_id = %(book)s AND NOT record.duplicate
            ORDER BY record.position, record.id, person.position""",
        book=book_id,
    )
    towns = dict(Parish.objects.filter(rural_parish_of__isnull=False).values_list("id", "rural_parish_of"))
    return appearances_of(map(Named._make, named), towns, book_id)


def stored_appearances(book_id: int) -> np.ndarray:
    return _rows("SELECT row FROM records_storedappearance WHERE book_id = %(book)s", book=book_id)


def appearances(ids: Iterable[int]) -> np.ndarray:
    return _rows(
        "SELECT row FROM records_storedappearance WHERE id = ANY(%(ids)s::bigint[])", ids=array_of(ids)
    )


def within_reach(rows: np.ndarray) -> np.ndarray:
    """The stored appearances that `blocking` may pair with these. Some come twice."""
    dated, born, named = rows[rows["year"] != 0], birth_keys(rows), name_keys(rows, "place")
    if not len(dated):
        return dated
    years = range(-YEARS_LATE, YEARS_LATE + 1)
    ends = {(place, year + late) for place, year in set(dated[["place", "year"]].tolist()) for late in years}
    return _rows(
        """SELECT row FROM records_storedappearance
           WHERE (parish = ANY(%(parishes)s::int[]) OR place = ANY(%(parishes)s::int[]))
               AND year BETWEEN %(first)s AND %(last)s
           UNION ALL
           SELECT row FROM unnest(%(places)s::int[], %(years)s::int2[]) AS there (parish, year),
               LATERAL (SELECT row FROM records_storedappearance
                        WHERE parish = there.parish AND place = 0 AND year = there.year OFFSET 0) unplaced
           UNION ALL
           SELECT row FROM records_storedappearance WHERE birth_key = ANY(%(born)s::bigint[])
           UNION ALL
           SELECT row FROM records_storedappearance WHERE name_key = ANY(%(named)s::bigint[])""",
        parishes=array_of(set(dated["parish"].tolist())),
        first=int(dated["year"].min()) - LONGEST_GAP,
        last=int(dated["year"].max()) + LONGEST_GAP,
        places=array_of(place for place, _ in ends),
        years=array_of(year for _, year in ends),
        born=array_of(born[born != 0].tolist()),
        named=array_of(named[named != 0].tolist()),
    )


def replace_appearances(book_id: int, old: Iterable[int], new: np.ndarray) -> None:
    _fetch("DELETE FROM records_storedappearance WHERE id = ANY(%(ids)s::bigint[])", ids=array_of(old))
    keys = new[["id", "parish", "place", "year"]].tolist()
    rows = zip(keys, birth_keys(new).tolist(), name_keys(new, "parish").tolist(), packed(new), strict=True)
    _copy(
        "records_storedappearance (id, parish, place, year, birth_key, name_key, row, book_id)",
        ("int8", "int4", "int4", "int2", "int8", "int8", "bytea", "int8"),
        ((*key, born or None, named, row, book_id) for key, born, named, row in rows),
    )


def packed(rows: np.ndarray) -> list[bytes]:
    return np.ascontiguousarray(rows).view(f"V{APPEARANCE.itemsize}").tolist()


def matches_of(ids: Iterable[int]) -> dict[Match, float | None]:
    """With the probability of each that joins its two."""
    query = f"SELECT earlier, later, weight, levels, probability FROM records_storedmatch WHERE {_TOUCHING}"
    return {Match(*row[:4]): row[4] for row in _fetch(query, ids=array_of(ids))}


def delete_matches(ids: Iterable[int]) -> list[Pair]:
    return _fetch(
        f"DELETE FROM records_storedmatch WHERE {_TOUCHING} RETURNING earlier, later", ids=array_of(ids)
    )


def add_matches(matches: Iterable[Match], probabilities: Mapping[Pair, float]) -> None:
    _copy(
        "records_storedmatch (earlier, later, weight, levels, probability)",
        ("int8", "int8", "float8", "bytea", "float8"),
        ((*match, probabilities.get(match[:2])) for match in matches),
    )


def set_probabilities(probabilities: Mapping[Pair, float | None]) -> None:
    _fetch(
        """UPDATE records_storedmatch stored SET probability = new.probability
           FROM unnest(%(earlier)s::bigint[], %(later)s::bigint[], %(probabilities)s::float8[])
               AS new (earlier, later, probability)
           WHERE stored.earlier = new.earlier AND stored.later = new.later
               AND stored.earlier = ANY(%(earlier)s::bigint[])""",
        earlier=array_of(earlier for earlier, _ in probabilities),
        later=array_of(later for _, later in probabilities),
        probabilities=array_of(probabilities.values()),
    )


def set_life_courses(course_of: Mapping[int, int]) -> None:
    query = "SELECT id, life_course FROM records_person WHERE id = ANY(%(ids)s::bigint[])"
    changed = [pk for pk, course in _fetch(query, ids=array_of(course_of)) if course != course_of[pk]]
    _fetch(
        """UPDATE records_person person SET life_course = new.course
           FROM unnest(%(ids)s::bigint[], %(courses)s::bigint[]) AS new (id, course)
           WHERE person.id = new.id AND person.id = ANY(%(ids)s::bigint[])""",
        ids=array_of(changed),
        courses=array_of(course_of[pk] for pk in changed),
    )


def replace_links(records: Collection[int], links: Collection[tuple[int, int, int, float]]) -> None:
    """Makes `links`, each a departure, an arrival, a latest year and a score, those of the records."""
    columns = "departure_id, arrival_id, latest_year, score"
    stored = _fetch(
        f"""SELECT {columns} FROM records_link
            WHERE departure_id = ANY(%(ids)s::bigint[]) OR arrival_id = ANY(%(ids)s::bigint[])""",
        ids=array_of(records),
    )
    stale = array_of(departure for departure, *_ in set(stored).difference(links))
    _fetch("DELETE FROM records_link WHERE departure_id = ANY(%(ids)s::bigint[])", ids=stale)
    _copy(f"records_link ({columns})", ("int8", "int8", "int2", "float8"), set(links).difference(stored))


def _rows(query: str, **values: Any) -> np.ndarray:
    ((joined,),) = _fetch(f"SELECT string_agg(row, ''::bytea) FROM ({query}) found", **values)
    return np.frombuffer(joined or b"", APPEARANCE)


def _fetch(query: str, **values: Any) -> list[Any]:
    """Through the driver's own cursor, since Django's cannot ask for results in binary."""
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        cursor.execute(query, values, prepare=False, binary=True)
        return cursor.fetchall() if cursor.description else []


def _streamed(query: str, **values: Any) -> Iterator[Any]:
    """A part at a time. Call it inside a transaction."""
    with connection.wrap_database_errors, psycopg.ServerCursor(connection.connection, "linking") as cursor:
        cursor.execute(query, values, binary=True)
        while rows := cursor.fetchmany(ROWS_AT_ONCE):
            yield from rows


def _copy(table: str, types: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(f"COPY {table} FROM STDIN (FORMAT binary)") as copy,
    ):
        copy.set_types(types)
        for row in rows:
            copy.write_row(row)
