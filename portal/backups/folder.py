"""A backup: a folder with a dump of the database, the scans, and a manifest that is written last.

Backing up into the same folder again copies only new scans. Until the new manifest is in place,
the folder still restores to the backup before.
"""

import fcntl
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

import msgspec
from django.contrib.auth.models import User
from django.core.files.storage import FileSystemStorage
from django.db import connection, transaction
from django.utils import timezone

from extraction.formats.listing import count
from portal.backups import dumps
from portal.backups.scans import Scan, copy_in, copy_out, fault_of, stored_scans, with_progress
from portal.database import schema
from portal.errors import SetupError
from records.models import Book

Faults = dict[Scan, str]


@dataclass(frozen=True)
class Manifest:
    muutto: str  # the version that wrote it
    made: datetime
    dump: str
    dump_sha256: str
    pg_dump: int
    books: list[str]
    scans: list[Scan]

    def contents(self, faults: Faults) -> str:
        return f"{count(len(self.books), 'book')} and {count(len(self.scans) - len(faults), 'scan')}"


class Backup:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = FileSystemStorage(folder / "files")
        self._manifest = folder / "manifest.json"
        self._lock = folder / "muutto-backup.lock"

    def manifest(self) -> Manifest:
        try:
            return msgspec.json.decode(self._manifest.read_bytes(), type=Manifest)
        except (OSError, msgspec.DecodeError) as error:
            raise SetupError(f"{self.folder} is not a finished backup of Muutto: {error}") from error

    def write(self) -> tuple[Manifest, Faults]:
        """Safe while the site and its workers run. A damaged scan is reported, and not copied."""
        with self._claimed():
            made = timezone.now()
            dump = self.folder / f"database-{made:%Y%m%dT%H%M%S.%f}.dump"
            try:
                with _snapshot() as snapshot:
                    books, scans = list(Book.objects.values_list("slug", flat=True)), stored_scans()
                    self._refuse_to_lose(books)
                    pg_dump = dumps.dump(dump, snapshot)
                faults = {
                    scan: fault for scan in with_progress(scans, "Copying") if (fault := self._keep(scan))
                }
            except BaseException:
                dump.unlink(missing_ok=True)
                raise
            manifest = Manifest(version("muutto"), made, dump.name, _sha256(dump), pg_dump, books, scans)
            draft = self._manifest.with_suffix(".part")
            with draft.open("wb") as file:
                file.write(msgspec.json.encode(manifest))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._manifest)
            for earlier in set(self.folder.glob("database-*.dump")) - {dump}:
                earlier.unlink()
        return manifest, faults

    def restore(self) -> tuple[Manifest, Faults]:
        """The database goes in last, so that a restore which was cut short can be run again."""
        manifest = self.manifest()
        _refuse_to_overwrite()
        dump = self.folder / manifest.dump
        if not dump.is_file() or _sha256(dump) != manifest.dump_sha256:
            raise SetupError(f"{dump} is missing or damaged. Nothing was restored.")
        faults = {
            scan: fault
            for scan in with_progress(manifest.scans, "Restoring")
            if (fault := copy_in(scan, self.files))
        }
        _refuse_to_overwrite()  # again, since copying can take hours
        dumps.load(dump, manifest.pg_dump)
        schema.migrate()
        return manifest, faults

    def _keep(self, scan: Scan) -> str:
        if not fault_of(scan, self.files):
            return ""
        return copy_out(scan, Path(self.files.path(scan.name)))

    def _refuse_to_lose(self, books: list[str]) -> None:
        """As when MUUTTO_DATA was forgotten, and an empty installation would replace the real one."""
        before = set(self.manifest().books) if self._manifest.exists() else set()
        if before and before.isdisjoint(books):
            raise SetupError(
                f"{self.folder} holds the backup of another installation: they have no book in common. "
                "Check MUUTTO_DATA and DATABASE_URL, or name a new folder."
            )

    @contextmanager
    def _claimed(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self._lock.exists() and any(self.folder.iterdir()):
            raise SetupError(f"{self.folder} holds other files. Name a new folder, or an earlier backup.")
        with self._lock.open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise SetupError(f"Another backup into {self.folder} is under way.") from None
            yield


@contextmanager
def _snapshot() -> Iterator[str]:
    """Our queries and pg_dump see the same moment, so that the dump names no scan that the backup lacks."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        cursor.execute("SELECT pg_export_snapshot()")
        yield cursor.fetchone()[0]


def _refuse_to_overwrite() -> None:
    tables = connection.introspection.table_names()
    for model in (Book, User):
        if model._meta.db_table in tables and model.objects.exists():
            raise SetupError(
                f"This installation already has {model._meta.verbose_name_plural}, and a restore would "
                "replace them. Point MUUTTO_DATA, and DATABASE_URL if you use it, at an empty one."
            )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
