"""Interpreting stored books again after an upgrade, so that they gain what the new version gives."""

import logging
from collections.abc import Callable

from django.db import OperationalError, transaction

from extraction.jobs import states
from extraction.jobs.failures import describe
from extraction.models.locks import lock_book, lock_records
from extraction.pipeline.inputs.listing import count
from extraction.publishing.announcing import announce
from extraction.publishing.book import publish
from extraction.publishing.closures import closure_notices, public_ids
from records.exports.withdrawing import withdraw_holding, withdrawal_notices
from records.models import Book
from records.models.books import INTERPRETER_VERSION, outdated_books

logger = logging.getLogger(__name__)


def upgrade_books(say: Callable[[str], None]) -> None:
    """A transaction a book, so an upgrade that is cut short goes on from there. Record ids stay."""
    waiting = list(outdated_books().order_by("pk").values_list("pk", flat=True))
    if not waiting:
        return
    say(f"Interpreting {count(len(waiting), 'book')} again for this version. The site waits for that.")
    told = withdrawal_notices()
    for pk in waiting:
        if (book := outdated_books().filter(pk=pk).first()) is None:
            continue
        try:
            _interpret_again(book)
        except OperationalError:  # the database's trouble, not the book's
            raise
        except Exception as error:
            logger.exception("%s could not be interpreted", book)
            _close(book, describe(error))
            say(f"{book} is closed, since interpreting it failed: {describe(error)}. Retry it in the admin.")
        else:
            for notice in closure_notices(book):
                say(f"{book}: {notice}")
        for version, notice in withdrawal_notices().items():
            if version not in told:
                told[version] = notice
                say(notice)


@transaction.atomic
def _interpret_again(book: Book) -> None:
    if book.published_run_id:
        publish(book)
    Book.objects.filter(pk=book.pk).update(interpreter_version=INTERPRETER_VERSION)


@transaction.atomic
def _close(book: Book, cause: str) -> None:
    """One damaged book must neither keep the site down nor stay public by its old bounds."""
    lock_book(book.slug)
    lock_records()
    withdraw_holding(list(book.records.values_list("pk", flat=True)), public_ids(book), book)
    book.records.update(latest_year=None)
    book.openings.update(latest_year=None)
    states.record_failure(book, cause)
    book.published_run, book.embargo, book.interpreter_version = None, {}, INTERPRETER_VERSION
    book.save(update_fields=["published_run", "embargo", "interpreter_version"])
    announce([book])
