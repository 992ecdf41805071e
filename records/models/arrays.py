"""Passes long lists to PostgreSQL."""

from collections.abc import Iterable

import msgspec
from django.db.models import BooleanField, Expression, F, Func, Q, Value


def array_of(values: Iterable[str | float | None]) -> str:
    """A parameter for `%s::type[]`. The driver takes ten times as long over a list.

    JSON quotes as PostgreSQL's arrays do, except for control characters, of which there must be none.
    """
    return "{" + msgspec.json.encode(list(values)).decode()[1:-1] + "}"


def among(field: str, values: Iterable[str | float] | Expression, kind: str = "bigint") -> Q:
    """As `field__in`, with one parameter for all the values. An expression must give an `array_of`."""
    array = values if isinstance(values, Expression) else Value(array_of(values))
    template = f"%(expressions)s::{kind}[])"
    return Q(Func(F(field), array, template=template, arg_joiner=" = ANY(", output_field=BooleanField()))
