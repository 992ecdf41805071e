"""Ways to test a row's tokens, so that we choose the plan and PostgreSQL does not.

Its estimates take words to be independent. It expects thousands of Juho Antintytär, sets out
to read the table until it has fifty, and reads all of it.
"""

from collections.abc import Iterable, Sequence
from functools import reduce

from django.db.models import BooleanField, F, Func, OuterRef, Q, Subquery, TextField, Value
from django.db.models.functions import Cast
from django.db.models.lookups import IsNull, Regex

from records.models import Person
from records.models.records import ID_BLOCK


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


def in_block(block: int) -> Q:
    template = "(%(expressions)s]::bigint[])"
    return Q(
        Func(ID_BLOCK, Value(block), template=template, arg_joiner=" @> ARRAY[", output_field=BooleanField())
    )


def any_of(queries: Sequence[str]) -> str:
    """Joins queries with OR, nested so that the test stops early at the first, the likeliest."""
    return reduce(lambda rest, query: f"({query} | {rest})", reversed(queries))


def _test(template: str, joiner: str, query: str) -> Func:
    return Func(F("words"), Value(query), template=template, arg_joiner=joiner, output_field=BooleanField())
