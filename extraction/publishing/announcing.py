"""Bringing up to date what is built on a book's records."""

from collections.abc import Iterable

from records.linking.links import relink
from records.models import Book
from records.signals import records_changed


def announce(books: Iterable[Book]) -> None:
    """Call it inside the transaction that changed the records, once they are final."""
    for book in dict.fromkeys(books):
        relink(book)
        records_changed.send(sender=Book, book=book)
