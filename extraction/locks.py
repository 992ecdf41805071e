"""PostgreSQL advisory locks, held to the end of the transaction. Take a book's before the other."""

from django.db import connection

BOOK, RECORDS = 1801, 1802


def lock_book(slug: str) -> None:
    """One process at a time adds to a book or interprets it. By slug, since the book may be new."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s, hashtext(%s))", [BOOK, slug])


def lock_records() -> None:
    """One book at a time writes records, since its duplicates, links and words reach into other books."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s, 0)", [RECORDS])
