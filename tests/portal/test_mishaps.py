"""A book is deleted, on another connection, at each moment at which a request is about to change it."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection
from django.urls import reverse

from extraction.publishing.removing import remove_book
from extraction.review import correcting
from extraction.review.models import QueuedCell
from records.models import Book, Correction
from tests.support.ledger import PLACE, publish_ledger

MOMENTS = re.compile(r"^\s*(INSERT|UPDATE|DELETE)|FOR (NO KEY )?UPDATE")
CELL = (0, 2, PLACE)


def correct(opening, user):
    sent = {"document": opening.published_document().pk, "version": 0, "text": "Nilsiään"}
    return reverse("review:cell", args=[opening.pk, CELL]), sent


def suggest(opening, user):
    address, sent = correct(opening, user)
    return address, sent | {"suggest": 1}


def accept(opening, user):
    suggestion = correcting.suggest(opening.published_document(), CELL, "Nilsiään")
    return reverse("review:suggestions"), {"suggestion": suggestion.pk, "version": 0, "accept": ""}


def type_a_cell(opening, user):
    return reverse("review:typing"), {"cell": QueuedCell.objects.first().pk, "text": "Nilsiään"}


def set_columns(opening, user):
    return reverse("admin:records_book_columns", args=[opening.book_id]), {"automatic": 1}


def remove_elsewhere(book):
    try:
        remove_book(book)
    finally:
        connection.close()


def someone_waits():
    with connection.connection.cursor() as cursor:
        return cursor.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount


def race(send, book, moment):
    """Returns the response, and whether the request lasted until that moment."""
    moments, removals = itertools.count(), []

    def interrupt(execute, sql, *rest):
        if MOMENTS.search(sql) and next(moments) == moment:
            removals.append(pool.submit(remove_elsewhere, book))
            while wait(removals, 0.02).not_done and not someone_waits():
                pass
        return execute(sql, *rest)

    with ThreadPoolExecutor(1) as pool, connection.execute_wrapper(interrupt):
        response = send()
    for removal in removals:
        removal.result()
    return response, bool(removals)


@pytest.mark.parametrize("action", [correct, suggest, accept, type_a_cell, set_columns])
def test_a_deletion_wins_and_the_other_request_gets_an_answer(
    transactional_db, action, client, admin_client, admin_user
):
    sender = client if action is suggest else admin_client
    for moment in itertools.count():
        opening = publish_ledger(["Kuopioon", "Xqzw", "Iisalmeen"])
        address, sent = action(opening, admin_user)
        response, raced = race(lambda: sender.post(address, sent), opening.book, moment)  # noqa: B023
        if not raced:
            break
        assert response.status_code in (200, 302, 404, 409)
        assert not Book.objects.exists()
        assert not Correction.objects.exists()
    assert moment > 0
    assert response.status_code == 302
