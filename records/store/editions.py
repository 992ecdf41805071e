"""Names the present state of the collection, so that a page can be kept for as long as that lasts.

Triggers do it, so no way of writing can forget to. A transaction adds a row of its own and takes
away the others that are not locked: it waits for nobody, and no set of rows ever comes back.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, TypeVar

from django.apps import apps
from django.db import connection, connections

from records.models import Allowance, Edition

T = TypeVar("T")

REMEMBERED = 16
APPS = ("records", "analysis")
_FUNCTION = """
    CREATE OR REPLACE FUNCTION records_new_edition() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF current_setting('muutto.new_edition', true) IS DISTINCT FROM 'made' THEN
            PERFORM set_config('muutto.new_edition', 'made', true);
            DELETE FROM records_edition WHERE id IN (SELECT id FROM records_edition FOR UPDATE SKIP LOCKED);
            INSERT INTO records_edition VALUES (gen_random_uuid());
        END IF;
        RETURN NULL;
    END $$"""


_of_this_request: ContextVar[str | None] = ContextVar("edition", default=None)


@contextmanager
def one_edition() -> Iterator[None]:
    """Asks the database only once. The block must change nothing in the collection."""
    token = _of_this_request.set(None if connection.in_atomic_block else current_edition())
    try:
        yield
    finally:
        _of_this_request.reset(token)


def current_edition() -> str:
    if (known := _of_this_request.get()) is not None:
        return known
    with connection.cursor() as cursor:
        cursor.execute("SELECT string_agg(id::text, ' ' ORDER BY id) FROM records_edition")
        return cursor.fetchone()[0] or ""


def for_each_edition(function: Callable[..., T], most: int = REMEMBERED) -> Callable[..., T]:
    """Remembers a function's last few results until the collection changes. Callers must not alter them."""
    remembered = lru_cache(most)(lambda _, *arguments: function(*arguments))

    def lookup(*arguments: Hashable) -> T:
        # Inside a transaction, the edition says nothing of what that has changed.
        return (
            function(*arguments) if connection.in_atomic_block else remembered(current_edition(), *arguments)
        )

    return lookup


def watched_tables() -> set[str]:
    models = (model for app in APPS for model in apps.get_app_config(app).get_models(True))
    return {model._meta.db_table for model in models if model not in (Allowance, Edition)}


def watch_after_migrating(using: str, **_: Any) -> None:
    with connections[using].cursor() as cursor:
        present = set(connections[using].introspection.table_names(cursor))
        if Edition._meta.db_table not in present:
            return
        cursor.execute(_FUNCTION)
        for table in sorted(watched_tables() & present):
            cursor.execute(
                f"""CREATE OR REPLACE TRIGGER new_edition AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE
                    ON {table} EXECUTE FUNCTION records_new_edition()"""
            )
