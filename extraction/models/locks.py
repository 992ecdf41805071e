"""The locks of publishing. Take a book's before the other."""

from records.store.locks import advisory_lock, lock_records

__all__ = ["lock_book", "lock_records"]

BOOK = 1801


def lock_book(slug: str) -> None:
    """Lock a book for adding to it or interpreting it. By slug, since the book may be new."""
    advisory_lock(BOOK, slug)
