"""A file that was brought, on disk or inside an archive."""

import hashlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError
from records.domain.scans import ScanError

UNPACKING_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)


class FileError(InputError):
    """An `InputError` that knows its file."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


@dataclass(frozen=True, slots=True)
class InputFile:
    folder: str  # as the user would write it; an archive counts as a folder
    name: str
    size: int
    location: Path  # of the file, or of the zip that holds it
    member: zipfile.ZipInfo | None = None

    @property
    def path(self) -> str:
        return str(PurePosixPath(self.folder, self.name))

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """A seekable binary file. Only small members are left in a zip, so one may sit in memory."""
        with self.blamed():
            if self.member is None:
                file: IO[bytes] = self.location.open("rb")
            else:
                file = io.BytesIO(open_zip(self.location).read(self.member))
        with file:
            yield file

    def read(self, limit: int) -> bytes:
        with self.blamed():
            self.check_size(limit)
            with self.open() as file:
                return file.read()

    def check_size(self, limit: int) -> None:
        if self.size > limit:
            raise FileError(self.path, f"it is over the limit of {limits.in_words(limit)} for such a file")

    def sha256(self) -> str:
        with self.blamed(), self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Whatever is wrong with the content becomes a `FileError` with this file's path."""
        try:
            yield
        except FileError:
            raise
        except (InputError, ScanError) as error:
            raise FileError(self.path, str(error)) from error
        except UNPACKING_ERRORS as error:
            raise FileError(self.path, f"it cannot be unpacked ({error})") from error
        except OSError as error:
            raise FileError(self.path, error.strerror or str(error)) from error


@lru_cache(maxsize=8)  # a zip for each of 2,781 books would be too many open files
def open_zip(path: Path) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)
