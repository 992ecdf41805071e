"""Files that get their name only once they are whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedRandom
from pathlib import Path

PREFIX = "tmp"


@dataclass(frozen=True)
class Draft:
    file: BufferedRandom
    path: Path  # which it may not have yet

    def keep_as(self, target: Path) -> None:
        self.file.flush()
        os.fsync(self.file.fileno())
        if not self.path.exists():
            # With any `src_dir_fd`, Python calls linkat, which alone follows the link to the open file.
            os.link(f"/proc/self/fd/{self.file.fileno()}", self.path, src_dir_fd=self.file.fileno())
        self.path.replace(target)


@contextmanager
def draft_in(folder: Path) -> Iterator[Draft]:
    """A file with no name, which goes with its process even if that is killed outright.

    Where the file system has no such files (NFS, macOS), it has a name that `remove_drafts` knows.
    """
    path = folder / f"{PREFIX}{secrets.token_hex(4)}"
    try:
        with os.fdopen(_open(path), "w+b") as file:
            yield Draft(file, path)
    finally:
        path.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    for path in folder.rglob(f"{PREFIX}{'?' * 8}"):
        if path.is_file():
            path.unlink()


def _open(path: Path) -> int:
    try:
        return os.open(path.parent, os.O_TMPFILE | os.O_RDWR, 0o600)
    except (AttributeError, OSError):
        return os.open(path, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o600)
