"""Errors of the machine, in words for the operator."""

from records.store.disk import means_full


def describe(error: BaseException) -> str:
    if means_full(error):
        return "the disk is full" if isinstance(error, OSError) else "the database's disk is full"
    if isinstance(error, FileNotFoundError):
        return f"a file is missing; every machine must share the portal's storage ({error})"
    return f"{type(error).__name__}: {' '.join(str(error).split())}"
