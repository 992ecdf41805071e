"""A backup: a folder with a dump of the database, the stored files, and a manifest that is written last.

Backing up into the same folder again copies only new files. Until the new manifest is in place,
the folder still restores to the backup before.
"""

import fcntl
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import msgspec
from django.contrib.auth.models import User
from django.core.files.storage import FileSystemStorage
from django.db import connection, transaction
from django.utils import timezone

from extraction.pipeline.inputs.listing import count
from portal.backups import dumps
from portal.backups.drafts import draft_in, remove_drafts
from portal.backups.files import (
    StoredFile,
    copy_in,
    copy_out,
    fault_of,
    stored_releases,
    stored_scans,
    with_progress,
)
from portal.database import schema
from portal.errors import SetupError
from portal.stopping import undisturbed
from records.exports.withdrawing import withdraw
from records.models import Book, Release

Faults = dict[StoredFile, str]


@dataclass(frozen=True)
class Manifest:
    muutto: str  # the version that wrote it
    made: datetime
    dump: str
    dump_sha256: str
    pg_dump: int
    books: list[str]
    scans: list[StoredFile]
    releases: dict[str, list[StoredFile]] = field(default_factory=dict)  # none in a backup of 0.1.0

    @property
    def files(self) -> list[StoredFile]:
        return [*self.scans, *chain(*self.releases.values())]

    def contents(self, faults: Faults) -> str:
        scans = sum(scan not in faults for scan in self.scans)
        releases = sum(faults.keys().isdisjoint(files) for files in self.releases.values())
        return f"{count(len(self.books), 'book')}, {count(scans, 'scan')} and {count(releases, 'release')}"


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
        """Makes the backup, safely while the site runs. A damaged file is reported, and not copied."""
        with self._claimed(), draft_in(self.folder) as dump:
            made = timezone.now()
            with _snapshot() as snapshot:
                books = list(Book.objects.values_list("slug", flat=True))
                scans, releases = stored_scans(), stored_releases()
                self._refuse_to_lose(books)
                pg_dump = dumps.dump(dump.file, snapshot)
            dump.file.seek(0)
            sha256 = hashlib.file_digest(dump.file, "sha256").hexdigest()
            name = f"database-{made:%Y%m%dT%H%M%S.%f}.dump"
            manifest = Manifest(version("muutto"), made, name, sha256, pg_dump, books, scans, releases)
            faults = {
                file: fault
                for file in with_progress(manifest.files, "Copying")
                if (fault := self._keep(file))
            }
            with undisturbed(), draft_in(self.folder) as draft:
                try:
                    draft.file.write(msgspec.json.encode(manifest))
                    dump.keep_as(self.folder / name)
                    draft.keep_as(self._manifest)
                finally:
                    self._remove_other_dumps()
        return manifest, faults

    def restore(self, say: Callable[[str], None] = print) -> tuple[Manifest, Faults]:
        """Restores the files and then the database, so that a restore cut short can be run again."""
        manifest = self.manifest()
        _refuse_to_overwrite()
        dump = self.folder / manifest.dump
        if fault_of(StoredFile(manifest.dump, manifest.dump_sha256, ""), FileSystemStorage(self.folder)):
            raise SetupError(f"{dump} is missing or damaged. Nothing was restored.")
        faults = {
            file: fault
            for file in with_progress(manifest.files, "Restoring")
            if (fault := copy_in(file, self.files))
        }
        _refuse_to_overwrite()  # again, since copying can take hours
        dumps.load(dump, manifest.pg_dump)
        schema.migrate(books=False)  # interpreting them again can take hours, and any command resumes that
        _withdraw_lost_releases(say)
        schema.migrate()
        return manifest, faults

    def _keep(self, file: StoredFile) -> str:
        if not fault_of(file, self.files):
            return ""
        return copy_out(file, Path(self.files.path(file.name)))

    def _remove_other_dumps(self) -> None:
        named = self.manifest().dump if self._manifest.exists() else None
        for dump in self.folder.glob("database-*.dump"):
            if dump.name != named:
                dump.unlink()

    def _refuse_to_lose(self, books: list[str]) -> None:
        """Refuses to overwrite another installation's backup, as when MUUTTO_DATA was forgotten."""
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
            # What a power cut may have left, or a backup of 0.1.0 that was killed.
            self._remove_other_dumps()
            remove_drafts(self.folder)
            self._manifest.with_suffix(".part").unlink(missing_ok=True)
            yield


def _withdraw_lost_releases(say: Callable[[str], None]) -> None:
    """Withdraws the releases whose files are lost: the site must not list what it cannot give."""
    why = "the restored backup has no sound copy of its files"
    for name, files in stored_releases().items():
        if any(map(fault_of, files)):
            withdraw(Release.objects.get(pk=name), why)
            say(f"Release {name} is withdrawn: {why}. Build a new one with `muutto release`.")


@contextmanager
def _snapshot() -> Iterator[str]:
    """Gives a snapshot to share with pg_dump, so that the dump names no file that the backup lacks."""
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
