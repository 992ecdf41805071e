"""Bringing the database, private or the operator's, to the schema that this version needs."""

import sys
from functools import partial

from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.module_loading import import_string

from portal.errors import SetupError

MIGRATION_LOCK = 0x6D75_7574  # any number that nothing else locks


def check_connection() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise SetupError(f"Cannot connect to the database. Check DATABASE_URL.\n{error}") from error
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('server_encoding')")
        usable = cursor.fetchone()[0] == "UTF8"
        if usable:
            cursor.execute("SELECT datctype FROM pg_database WHERE datname = current_database()")
            usable = cursor.fetchone()[0] not in ("C", "POSIX")
    if not usable:
        raise SetupError(
            "This database does not know ä and ö as letters, so searches would miss names. Create it with: "
            "CREATE DATABASE muutto TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C.UTF-8'"
        )


def migrate(*, books: bool = True) -> None:
    """Brings the schema and the stored books up to date. Commands that start together take turns."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Preparing the database.", file=sys.stderr)
            enable_postgis()
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        # By name, since models can be imported only now, and the interpreter is slow to import.
        if books and import_string("records.models.books.outdated_books")().exists():
            import_string("extraction.publishing.upgrading.upgrade_books")(partial(print, file=sys.stderr))
    finally:
        connection.close()  # which gives up the lock, and leaves a forked process no shared socket


def enable_postgis() -> None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS postgis")
    except DatabaseError as error:
        raise SetupError(
            "PostGIS is not enabled in this database. Install it on the server, and have a superuser run: "
            f"CREATE EXTENSION postgis;\n{error}"
        ) from error
