"""Withdraws the dated releases that hold a record which has since been closed."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from records.models import Book, Release

if TYPE_CHECKING:
    from pyarrow import ChunkedArray


def withdraw_holding(closed: Collection[int], newly_closed: Collection[int], book: Book) -> None:
    """Withdraws the releases that hold, or may hold, closed records. Call it in the closing transaction."""
    if not closed:
        return
    import pyarrow.parquet  # not above: a worker seldom needs it

    with connection.cursor() as cursor:
        # A release that is being built is saved only after this transaction, and then checks itself.
        cursor.execute(f"LOCK TABLE {Release._meta.db_table} IN SHARE ROW EXCLUSIVE MODE")
    for release in Release.objects.filter(withdrawn=""):
        try:
            with default_storage.open(release.files["records.parquet"]["stored"]) as file:
                ids = pyarrow.parquet.read_table(file, columns=["id"])["id"]
        except (OSError, pyarrow.ArrowException):
            if newly_closed:
                withdraw(release, f"its records cannot be read, and some of {book} have been closed")
        else:
            if held := count_held(ids, closed):
                withdraw(release, f"{held:,} of its records, from {book}, have since been closed")


def count_held(ids: "ChunkedArray", closed: Collection[int]) -> int:
    return int(np.isin(ids.to_numpy(), list(closed)).sum())


def withdraw(release: Release, why: str) -> None:
    """Takes a release off offer. Its files stay stored, as the record of what was given out."""
    release.withdrawn = f"{timezone.localdate()}: {why}"
    release.save(update_fields=["withdrawn"])


def withdrawal_notices() -> dict[str, str]:
    """The operator's notice for each withdrawn release, by version."""
    return {
        release.version: f"Release {release} is withdrawn ({release.withdrawn}). "
        "Build a new one with `muutto release`, and tell anybody who has passed the old one on."
        for release in Release.objects.exclude(withdrawn="")
    }
