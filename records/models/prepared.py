"""Queries that are built and compiled once. On a page, that takes Django longer than running them."""

from collections.abc import Callable, Hashable
from copy import copy
from functools import lru_cache, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

Row = TypeVar("Row")

KEPT = 32  # forms of each query


class Slot(models.Expression):
    """Stands for a value that is given at each run. It is passed to the driver as it is."""

    output_field = models.BigIntegerField()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


def prepared(build: Callable[..., models.QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Makes a function of the rows out of one that builds a queryset.

    It is built once for each set of positional arguments, which must hold all that it depends on.
    Its keyword arguments are `Slot`s, which the values of each call fill.
    """

    @lru_cache(KEPT)
    def compiled(arguments: tuple[Hashable, ...], names: tuple[str, ...]) -> tuple[Any, ...]:
        rows = build(*arguments, **{name: Slot(name) for name in names})
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        return rows, compiler, *compiler.as_sql()

    @wraps(build)
    def run(*arguments: Hashable, **values: Any) -> list[Row]:
        rows, compiler, sql, parameters = compiled(arguments, tuple(values))
        filled = tuple(values[one.name] if isinstance(one, Slot) else one for one in parameters)
        rows, compiler = rows.all(), copy(compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (sql, filled)
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    return run
