"""The stored scans and their hashes: listing, checking and copying them."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from django.core.files import File
from django.core.files.storage import Storage, default_storage
from tqdm import tqdm

from portal.errors import SetupError
from records.models import Opening

MISSING = "is missing"
CHANGED = "does not match its hash"


@dataclass(frozen=True, slots=True)
class Scan:
    """One stored file. All the openings of a PDF share one."""

    name: str
    sha256: str
    image: str  # what it was called when it was added

    def __str__(self) -> str:
        return f"{self.image} ({self.name})"


def stored_scans(book: str = "") -> list[Scan]:
    openings = Opening.objects.exclude(scan="").order_by("scan", "number").distinct("scan")
    if book:
        openings = openings.filter(book__slug=book)
    return [Scan(*row) for row in openings.values_list("scan", "sha256", "image")]


def with_progress(scans: Iterable[Scan], doing: str) -> Iterator[Scan]:
    yield from tqdm(scans, desc=doing, unit=" files", delay=2, disable=None)


def fault_of(scan: Scan, storage: Storage = default_storage) -> str:
    """What is wrong with the file, or nothing."""
    try:
        with storage.open(scan.name) as file:
            digest = hashlib.sha256()
            for chunk in file.chunks():
                digest.update(chunk)
    except FileNotFoundError:
        return MISSING
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    return "" if digest.hexdigest() == scan.sha256 else CHANGED


def copy_out(scan: Scan, target: Path) -> str:
    """Copies a scan to `target`, whole and sound or not at all. Returns its fault, if it has one."""
    try:
        source = default_storage.open(scan.name)
    except FileNotFoundError:
        return MISSING
    target.parent.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256()
    with source, tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as draft:
        try:
            for chunk in source.chunks():
                digest.update(chunk)
                draft.write(chunk)
            if digest.hexdigest() != scan.sha256:
                return CHANGED
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(target)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return ""


def copy_in(scan: Scan, backup: Storage) -> str:
    """Puts the backup's copy in the storage, unless a sound one is there. Returns that copy's fault."""
    stored_fault = fault_of(scan)
    if not stored_fault:
        return ""
    if fault := fault_of(scan, backup):
        return fault
    if stored_fault != MISSING:
        default_storage.delete(scan.name)
    with backup.open(scan.name) as file:
        saved = default_storage.save(scan.name, File(file))
    if saved != scan.name:
        default_storage.delete(saved)
        raise SetupError(f"Something else wrote {scan.name} at the same time. Stop it, and run this again.")
    return ""
