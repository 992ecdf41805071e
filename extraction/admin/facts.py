"""Asking before an upload changes the facts of a book that was there already."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from extraction.admin.base import OperatorAdmin, admin_url, operator
from extraction.intake.facts import FactChanges
from extraction.jobs.runs import facts_changed
from extraction.publishing.facts import FIELDS
from records.models import Book

SALT = "facts of an upload"
SECONDS_TO_ANSWER = 3600


def ask_about_facts(
    model_admin: OperatorAdmin[Any], request: HttpRequest, proposals: Mapping[Book, FactChanges]
) -> HttpResponse:
    asked = {book.pk: [changes, _scan_count(book)] for book, changes in proposals.items()}
    return model_admin.page(
        request,
        "facts",
        "Change what is known of a stored book?",
        proposals=proposals,
        question=signing.dumps(asked, salt=SALT, compress=True),
    )


@transaction.atomic
def change_facts(model_admin: OperatorAdmin[Any], request: HttpRequest) -> HttpResponse:
    """Makes the changes that were asked about, in each book that still is as it was then."""
    try:
        asked = signing.loads(request.POST.get("question", ""), salt=SALT, max_age=SECONDS_TO_ANSWER)
    except signing.BadSignature:
        messages.error(request, "Nothing was changed: the question is too old. Use the book's own page.")
        asked = {}
    books = list(Book.objects.select_for_update(no_key=True).filter(pk__in=asked))
    for book in books:
        pairs, scans = asked[str(book.pk)]
        changes = FactChanges({name: tuple(pair) for name, pair in pairs.items()})
        now = FactChanges.to(book, {name: after for name, (_, after) in changes.items()})
        if now != changes or scans != _scan_count(book):
            messages.error(request, f"{book} has changed since you were asked, and is left as it is.")
            continue
        changes.apply(book)
        if changes.among(FIELDS):
            facts_changed(book, operator(request))
        model_admin.log_change(request, book, f"Changed {changes}.")
        messages.success(request, f"{book}: changed {changes}.")
    return redirect(admin_url(books[0]) if len(books) == 1 else "admin:records_book_changelist")


def _scan_count(book: Book) -> int:
    return book.openings.exclude(scan="").count()
