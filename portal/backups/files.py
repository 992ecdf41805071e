"""The stored scans and release files, with their hashes: listing, checking and copying them."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from django.core.files import File
from django.core.files.storage import Storage, default_storage
from tqdm import tqdm

from portal.backups.drafts import draft_in
from portal.errors import SetupError
from records.models import Opening, Release

MISSING = "is missing"
CHANGED = "does not match its hash"


class StoredFile(msgspec.Struct, frozen=True):
    """A scan, or a file of a release. All the openings of a PDF share one."""

    name: str
    sha256: str
    label: str = msgspec.field(name="image")  # what the operator knows it by

    def __str__(self) -> str:
        return f"{self.label} ({self.name})"


def stored_scans(book: str = "") -> list[StoredFile]:
    openings = Opening.with_removed.exclude(scan="").order_by("scan", "number").distinct("scan")
    if book:
        openings = openings.filter(book__slug=book)
    return [StoredFile(*row) for row in openings.values_list("scan", "sha256", "image")]


def stored_releases() -> dict[str, list[StoredFile]]:
    """The files of each release that has not been withdrawn, by its version."""
    return {
        version: [
            StoredFile(file["stored"], file["sha256"], f"{name} of release {version}")
            for name, file in sorted(files.items())
        ]
        for version, files in Release.objects.filter(withdrawn="").values_list("version", "files")
    }


def with_progress(files: Iterable[StoredFile], doing: str) -> Iterator[StoredFile]:
    yield from tqdm(files, desc=doing, unit=" files", delay=2, disable=None)


def fault_of(stored: StoredFile, storage: Storage = default_storage) -> str:
    """What is wrong with the file, or nothing."""
    try:
        with storage.open(stored.name) as file:
            digest = hashlib.sha256()
            for chunk in file.chunks():
                digest.update(chunk)
    except FileNotFoundError:
        return MISSING
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    return "" if digest.hexdigest() == stored.sha256 else CHANGED


def copy_out(stored: StoredFile, target: Path) -> str:
    """Copies a file to `target`, whole and sound or not at all. Returns its fault, if it has one."""
    try:
        source = default_storage.open(stored.name)
    except FileNotFoundError:
        return MISSING
    target.parent.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256()
    with source, draft_in(target.parent) as draft:
        for chunk in source.chunks():
            digest.update(chunk)
            draft.file.write(chunk)
        if digest.hexdigest() != stored.sha256:
            return CHANGED
        draft.keep_as(target)
    return ""


def copy_in(stored: StoredFile, backup: Storage) -> str:
    """Puts the backup's copy in the storage, unless a sound one is there. Returns that copy's fault."""
    stored_fault = fault_of(stored)
    if not stored_fault:
        return ""
    if fault := fault_of(stored, backup):
        return fault
    if stored_fault != MISSING:
        default_storage.delete(stored.name)
    with backup.open(stored.name) as file:
        saved = default_storage.save(stored.name, File(file))
    if saved != stored.name:
        default_storage.delete(saved)
        raise SetupError(f"Something else wrote {stored.name} at the same time. Stop it, and run this again.")
    return ""
