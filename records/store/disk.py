"""How much room the disks of this installation have left."""

import errno
import shutil
from pathlib import Path

from django.conf import settings
from psycopg.errors import DiskFull, ReadOnlySqlTransaction

FULL_BELOW = 64 * 2**20  # bytes: four of PostgreSQL's log files
SPARE_ABOVE = 4 * FULL_BELOW


def free_bytes(path: str | Path) -> int:
    """The free space on the disk where the path is, or would be made."""
    there = next(folder for folder in (Path(path), *Path(path).parents) if folder.exists())
    return shutil.disk_usage(there).free


def is_full(path: str | Path) -> bool:
    return free_bytes(path) < FULL_BELOW


def has_room_to_spare(path: str | Path) -> bool:
    return free_bytes(path) > SPARE_ABOVE


def database_disk_is_full() -> bool:
    """Whether the private database's disk is full. A server elsewhere tells only by refusing to write."""
    return is_full(settings.DATA_FOLDER / "database")


def means_full(error: BaseException) -> bool:
    """Whether an error comes of a full disk. Hosted databases then turn read-only."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return isinstance(error.__cause__ or error, DiskFull | ReadOnlySqlTransaction)
