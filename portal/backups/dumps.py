"""The database as one file, through pg_dump and pg_restore."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import BinaryIO

from django.db import connection
from psycopg.conninfo import make_conninfo

from portal.database.programs import find_client
from portal.database.schema import enable_postgis
from portal.errors import SetupError

# Who is signed in and who has been throttled belong to the day of the backup.
PASSING_TABLES = ("django_session", "portal_cache", "axes_accessattempt*")
# The new database has its own, which its owner may have no right to replace.
EXTENSION_ENTRY = re.compile(r" (EXTENSION|SCHEMA) | spatial_ref_sys ")
DRIVER_OPTIONS = {"context", "cursor_factory", "prepare_threshold"}


def dump(target: BinaryIO, snapshot: str) -> int:
    """Writes the database as the exported `snapshot` sees it. Returns the version of pg_dump."""
    programs = find_client(_server_version())
    _run(
        programs / "pg_dump",
        "--format=custom",
        "--compress=1",  # the default takes twice as long, for a file that is a little smaller
        "--schema=public",
        f"--snapshot={snapshot}",
        *(f"--exclude-table-data={table}" for table in PASSING_TABLES),
        f"--dbname={_address()}",
        output=target,
    )
    return programs.version


def load(source: Path, written_by: int) -> None:
    """Replaces Muutto's tables with the dump's, in one transaction."""
    pg_restore = find_client(max(_server_version(), written_by)) / "pg_restore"
    entries = _run(pg_restore, "--list", source).splitlines(keepends=True)
    enable_postgis()
    _drop_tables()
    with tempfile.NamedTemporaryFile("w") as listing:
        listing.writelines(entry for entry in entries if not EXTENSION_ENTRY.search(entry))
        listing.flush()
        _run(
            pg_restore,
            "--single-transaction",
            "--clean",
            "--if-exists",
            "--no-owner",
            "--no-privileges",
            f"--use-list={listing.name}",
            f"--dbname={_address()}",
            source,
        )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # a dump holds no statistics, and searches are slow without them


def _drop_tables() -> None:
    """Drops our tables, a newer version's too: the dump would leave those in the way of its migrations."""
    ours = {*connection.introspection.django_table_names(), "django_migrations", "portal_cache"}
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {', '.join(map(connection.ops.quote_name, ours))} CASCADE")


def _server_version() -> int:
    return connection.get_database_version()[0]


def _address() -> str:
    named = connection.get_connection_params()
    return make_conninfo(**{key: named[key] for key in named.keys() - DRIVER_OPTIONS - {"password"}})


def _run(program: Path, *arguments: str | Path, output: BinaryIO | int = subprocess.PIPE) -> str:
    # In the environment, since every user can read a command line.
    password = {"PGPASSWORD": secret} if (secret := connection.settings_dict["PASSWORD"]) else {}
    done = subprocess.run(
        [program, "--no-password", *arguments],
        env=os.environ | password,
        stdout=output,
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode:
        raise SetupError(f"{program.name} failed:\n{done.stderr.strip()}")
    return done.stdout
