"""How a view waits for something slow without keeping other visitors waiting."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection
from django.http import HttpRequest

STAND_ASIDE = "muutto.stand_aside"  # in the request's environment, from the web server


@contextmanager
def standing_aside(request: HttpRequest) -> Iterator[None]:
    """Gives up the request's turn in the web server, and its database connection, for the while."""
    if not connection.in_atomic_block:
        connection.close()
    with request.META.get(STAND_ASIDE, nullcontext)():
        yield
