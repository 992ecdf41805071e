"""Ways to test a row's tokens, so that we choose the plan and PostgreSQL does not.

Its estimates take words to be independent. It expects thousands of Juho Antintytär, sets out
to read the table until it has fifty, and reads all of it.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import TypeVar

from django.db import connection
from django.db.models import BooleanField, F, Func, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from django.db.models.lookups import IsNull, Regex

from records.models import Person, Record
from records.models.arrays import array_of
from records.models.prepared import prepared
from records.models.records import ID_BLOCK, ID_BLOCK_BITS

T = TypeVar("T")

_PART = RawSQL("part", [])


def looked_up(queries: Iterable[str]) -> Q:
    """Tests the queries through the index, each on its own, so that it skips to the others' matches."""
    return Q(*(_test("(%(expressions)s::tsquery))", " @@ (SELECT ", query) for query in queries))


def checked(queries: Iterable[str]) -> Q:
    """Tests the queries on rows that are read anyway, by a function that cannot use the index."""
    return Q(_test("ts_match_vq(%(expressions)s::tsquery)", ", ", " & ".join(sorted(queries, key=len))))


def with_token_like(expression: str, weight: str | None) -> Q:
    """Tests rows that are read anyway for a token that fits a regular expression."""
    marked = f":[0-9A-D,]*{weight}" if weight else ""
    return Q(Regex(Cast("words", TextField()), f"(^| )'{expression}'{marked}"))


def with_person(condition: Q) -> Q:
    """Tests the persons of records that are read anyway. As EXISTS, it might read all persons instead."""
    persons = Person.objects.filter(condition, record=OuterRef("pk"))
    return Q(IsNull(Subquery(persons.values("id")[:1]), False))


def in_block(block: int | RawSQL) -> Q:
    template, number = "(%(expressions)s]::bigint[])", Value(block) if isinstance(block, int) else block
    return Q(Func(ID_BLOCK, number, template=template, arg_joiner=" @> ARRAY[", output_field=BooleanField()))


def id_range() -> tuple[int, int]:
    return next(iter(_ends()), (0, 0))


@prepared
def _ends() -> QuerySet[Record, tuple[int, int]]:
    last = Record.objects.order_by("-id").values("id")[:1]
    return Record.objects.order_by("id").values_list("id", Subquery(last))[:1]


def block_by_block(rows: QuerySet[Record, T], most: int) -> list[T]:
    """The first `most` rows. The index lists all of a query's rows before it gives any, so it gets parts."""
    first, last = (pk >> ID_BLOCK_BITS for pk in id_range())
    return _part_by_part(rows.filter(in_block(_PART)), range(first, last + 1), "bigint", most)


def query_by_query(rows: QuerySet[Record, T], queries: Iterable[str], most: int) -> list[T]:
    """The first `most` rows that the queries find. A row comes once for each query that finds it."""
    found = Func(
        F("words"), _PART, template="%(expressions)s", arg_joiner=" @@ ", output_field=BooleanField()
    )
    return _part_by_part(rows.filter(found), queries, "tsquery", most)


def _part_by_part(rows: QuerySet[Record, T], parts: Iterable[str | int], kind: str, most: int) -> list[T]:
    sql, values = rows.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(  # OFFSET keeps it from becoming a join that reads the table
            f"SELECT found.* FROM unnest(%s::{kind}[]) AS part, LATERAL ({sql} OFFSET 0) AS found LIMIT %s",
            [array_of(parts), *values, most],
        )
        found: list[T] = cursor.fetchall()
    return found


def any_of(queries: Sequence[str]) -> str:
    """Joins queries with OR, nested so that the test stops early at the first, the likeliest."""
    return reduce(lambda rest, query: f"({query} | {rest})", reversed(queries))


def _test(template: str, joiner: str, query: str) -> Func:
    return Func(F("words"), Value(query), template=template, arg_joiner=joiner, output_field=BooleanField())
