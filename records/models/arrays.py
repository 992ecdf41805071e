"""Passes long lists to PostgreSQL."""

from collections.abc import Iterable

import msgspec


def array_of(values: Iterable[str | float | None]) -> str:
    """A parameter for `%s::type[]`. The driver takes ten times as long over a list.

    JSON quotes as PostgreSQL's arrays do, except for control characters, of which there must be none.
    """
    return "{" + msgspec.json.encode(list(values)).decode()[1:-1] + "}"
