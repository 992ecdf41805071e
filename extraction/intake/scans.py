"""Putting scans into storage, and taking them out again if their book is not stored after all."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import Error as DatabaseError

from extraction.pipeline.inputs.files import FileError, InputFile
from extraction.publishing.removing import discard_unused
from records.domain.scans import SUFFIXES
from records.models import Opening


class StorageError(OSError):
    """The storage cannot be reached, or refuses."""


class ScanShelf:
    """One book's folder. The caller holds that book's lock."""

    def __init__(self, slug: str) -> None:
        self._folder = f"scans/{slug}"
        self.written: set[str] = set()

    def put(self, file: InputFile, sha256: str) -> str:
        """Named by its hash, so that no name of the user's reaches the storage."""
        name = f"{self._folder}/{sha256}{file.suffix if file.suffix in SUFFIXES else ''}"
        try:
            return name if name in self.written else self._write(file, name, sha256)
        except (OSError, FileError, DatabaseError):
            raise
        except Exception as error:  # S3's client has errors of its own, and is an extra
            raise StorageError(error) from error

    def _write(self, file: InputFile, name: str, sha256: str) -> str:
        if default_storage.exists(name):
            if Opening.with_removed.filter(sha256=sha256, scan=name).exists():
                return name
            default_storage.delete(name)  # left by a command that was killed, perhaps half written
        with file.open() as content:
            self.written.add(name)
            return default_storage.save(name, File(content))


@contextmanager
def shelving(slug: str) -> Iterator[ScanShelf]:
    shelf = ScanShelf(slug)
    try:
        yield shelf
    except BaseException:
        discard_unused(slug, shelf.written)
        raise
