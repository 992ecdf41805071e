"""Finding PostgreSQL's programs, and the account to run them under."""

import os
import pwd
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from portal.errors import SetupError

OLDEST_VERSION = 14  # that Django 5.2 supports
CHECKOUT = Path(__file__).resolve().parents[2]
SYSTEM_PATTERNS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "opt/muutto/postgis/bin",
)
HOW_TO_INSTALL = (
    "Install it with `sudo apt-get install postgresql-postgis`, or without root with "
    "`micromamba create -p ~/postgis -c conda-forge postgis` and set MUUTTO_POSTGRES_BIN=~/postgis/bin. "
    "Or name a database of your own in DATABASE_URL."
)


@dataclass(frozen=True)
class Account:
    """Whom the server runs as: ourselves, unless we are root, which PostgreSQL refuses."""

    name: str
    uid: int
    gid: int

    @classmethod
    def for_server(cls) -> "Account":
        if os.geteuid() != 0:
            return cls("", os.geteuid(), os.getegid())
        try:
            entry = pwd.getpwnam("postgres")
        except KeyError:
            entry = pwd.getpwnam("nobody")
        return cls(entry.pw_name, entry.pw_uid, entry.pw_gid)

    @property
    def borrowed(self) -> bool:
        return self.uid != os.geteuid()

    def run(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        identity: dict[str, Any] = {"user": self.uid, "group": self.gid, "extra_groups": []}
        return subprocess.run(
            command,
            cwd="/",
            # No PGPORT or PGDATA meant for another server, and none of our secrets.
            env={"PATH": os.defpath, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            start_new_session=True,  # Ctrl-C is for us to handle, in order
            **(identity if self.borrowed else {}),
        )

    def can_reach(self, path: Path) -> bool:
        return not self.borrowed or self.run("test", "-x", path).returncode == 0


@dataclass(frozen=True)
class Programs:
    """One installation of PostgreSQL."""

    folder: Path
    version: int

    def __truediv__(self, name: str) -> Path:
        return self.folder / name

    @property
    def has_postgis(self) -> bool:
        shared = Path(_output(self / "pg_config", "--sharedir"))
        return (shared / "extension" / "postgis.control").exists()


def find_server(version: int | None = None) -> Programs:
    """A PostgreSQL with PostGIS. A cluster that exists opens only with its own major `version`."""
    account = Account.for_server()
    for programs in _installations("pg_config"):
        fits = programs.version == version if version else programs.version >= OLDEST_VERSION
        server = programs / "postgres"  # which the pg_config of a client library lacks
        if fits and server.exists() and programs.has_postgis and account.can_reach(server):
            return programs
    wanted = f"PostgreSQL {version}, which made this data folder's database," if version else "PostgreSQL"
    reach = f" where the account {account.name} can run it" if account.borrowed else ""
    raise SetupError(f"{wanted} was not found with PostGIS{reach}. {HOW_TO_INSTALL}")


def find_client(server_version: int) -> Programs:
    """The `pg_dump` and `pg_restore` nearest to the server's version. Older ones refuse to work."""
    usable = [found for found in _installations("pg_dump") if found.version >= server_version]
    if not usable:
        raise SetupError(
            f"The database is PostgreSQL {server_version}, and no pg_dump that new was found. "
            f"Install postgresql-client-{server_version}, or name its folder in MUUTTO_POSTGRES_BIN."
        )
    return min(usable, key=lambda found: found.version)


def _installations(program: str) -> Iterator[Programs]:
    for folder in _folders(program):
        if not os.access(folder / program, os.X_OK):
            continue
        if version := re.search(r"\d+", _output(folder / program, "--version")):
            yield Programs(folder, int(version.group()))


def _folders(program: str) -> Iterator[Path]:
    if named := os.environ.get("MUUTTO_POSTGRES_BIN"):
        yield Path(named).expanduser().resolve()
        return
    yield CHECKOUT / ".postgis" / "bin"
    yield Path(sys.prefix) / "bin"  # a conda environment
    for pattern in SYSTEM_PATTERNS:
        yield from sorted(Path("/").glob(pattern), reverse=True)
    if on_path := shutil.which(program):
        yield Path(on_path).parent


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


if __name__ == "__main__":  # how `make setup` asks whether there is anything to install
    try:
        find_server()
    except SetupError as missing:
        sys.exit(str(missing))
