"""Errors of the machine, in words for the operator."""

import errno

from psycopg.errors import DiskFull


def is_full_disk(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return isinstance(error, DiskFull) or isinstance(error.__cause__, DiskFull)


def describe(error: BaseException) -> str:
    if is_full_disk(error):
        return "the disk is full" if isinstance(error, OSError) else "the database's disk is full"
    if isinstance(error, FileNotFoundError):
        return f"a file is missing; every machine must share the portal's storage ({error})"
    return f"{type(error).__name__}: {' '.join(str(error).split())}"
