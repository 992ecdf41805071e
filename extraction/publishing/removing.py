"""Taking a book, or one of its runs, out of the portal for good."""

import logging
from functools import partial
from itertools import groupby
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction
from psycopg.errors import DeadlockDetected, ForeignKeyViolation

from extraction.jobs.learned_readers import stored_file
from extraction.models import StoredFingerprint
from extraction.models.locks import lock_book, lock_records
from extraction.publishing import duplicates
from extraction.publishing.announcing import announce
from extraction.publishing.rows import replace_records
from extraction.publishing.sharing import hand_over
from records.models import Book, Document, Duplicate, Opening, Run

logger = logging.getLogger(__name__)

TRIES = 5


def remove_book(book: Book) -> None:
    """With its scans, runs and corrections. Its copies in other books are counted from then on."""
    for tries_left in reversed(range(TRIES)):
        try:
            return _remove(book.pk, book.slug)
        except DatabaseError as error:  # somebody changed the book at the same moment
            if not (tries_left and isinstance(error.__cause__, DeadlockDetected | ForeignKeyViolation)):
                raise


@transaction.atomic
def _remove(book_id: int, slug: str) -> None:
    lock_book(slug)
    if not (book := Book.objects.filter(pk=book_id).first()):
        return
    book.jobs.all().delete()  # waits for a worker that is storing an opening
    # Waits for corrections under way. From here on, nothing new can refer to the book or its openings.
    openings = Opening.with_removed.filter(book=book)
    own = list(openings.select_for_update().order_by("pk").values_list("pk", flat=True))
    list(Book.objects.filter(pk=book_id).select_for_update().values_list("pk"))
    lock_records()
    copies = set(Duplicate.objects.filter(original__book=book).values_list("copy", flat=True))
    scans = set(openings.exclude(scan="").values_list("scan", flat=True))
    scans.update(filter(None, map(stored_file, book.runs.values_list("reader", flat=True))))
    hand_over(own)
    replace_records(book, [], [])
    StoredFingerprint.objects.filter(opening__book=book).delete()
    announce([book, *duplicates.mark(copies)])
    Document.objects.filter(opening__book=book).only("pk").delete()
    transaction.on_commit(partial(discard_unused, book.slug, scans))
    book.delete()
    connection.check_constraints()  # now, while it can be tried again: the admin commits later


@transaction.atomic
def discard_run(run: Run) -> bool:
    """With the cells that only it has. Imported cells stay, since no reader could make them again."""
    lock_book(run.book.slug)
    run.refresh_from_db()
    if Book.objects.filter(published_run=run).exists() or run.book.jobs.unfinished().exists():
        return False
    own = list(run.documents.filter(imported=False).values_list("pk", flat=True))
    run.delete()
    Document.objects.filter(pk__in=own, runs=None).only("pk").delete()
    return True


def discard_unused(slug: str, names: set[str]) -> None:
    """Delete the scans that no opening has. It asks the database, since an error can follow a commit."""
    try:
        for folder, in_folder in groupby(sorted(names), lambda name: PurePosixPath(name).parent.name):
            with transaction.atomic():
                lock_book(folder)  # the book that they were added to, which a page may since have left
                own = set(in_folder)
                used = Opening.with_removed.filter(scan__in=own).order_by().values_list("scan", flat=True)
                for name in own - set(used):
                    default_storage.delete(name)
    except Exception as error:  # each storage has its own, and the first error is the one to report
        logger.warning("Unused files may be left in scans/%s: %s", slug, error)
