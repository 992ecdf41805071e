"""Two ways to test a record's tokens, so that we choose the plan and PostgreSQL does not.

Its estimates take words to be independent. It expects thousands of Juho Antintytär, sets out
to read the table until it has fifty, and reads all of it.
"""

from collections.abc import Iterable, Sequence
from functools import reduce

from django.db.models import BooleanField, F, Func, Q, Value

from records.models.records import STRETCH


def looked_up(queries: Iterable[str]) -> Q:
    """Through the index. As conditions of their own, each query skips to where the others have matches."""
    return Q(*(_test("(%(expressions)s::tsquery))", " @@ (SELECT ", query) for query in queries))


def checked(queries: Iterable[str]) -> Q:
    """On rows that are read anyway. The operator's own function cannot use the index."""
    return Q(_test("ts_match_vq(%(expressions)s::tsquery)", ", ", " & ".join(sorted(queries, key=len))))


def in_stretch(stretch: int) -> Q:
    template = "(%(expressions)s]::bigint[])"
    return Q(
        Func(STRETCH, Value(stretch), template=template, arg_joiner=" @> ARRAY[", output_field=BooleanField())
    )


def any_of(queries: Sequence[str]) -> str:
    """Nested so that the test stops early for the first, which should be the likeliest."""
    return reduce(lambda rest, query: f"({query} | {rest})", reversed(queries))


def _test(template: str, joiner: str, query: str) -> Func:
    return Func(F("words"), Value(query), template=template, arg_joiner=joiner, output_field=BooleanField())
