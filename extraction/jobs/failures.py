"""Errors of the machine, in words for the operator."""

from records.store.disk import means_full


def describe(error: BaseException) -> str:
    if means_full(error):
        return "the disk is full" if isinstance(error, OSError) else "the database's disk is full"
