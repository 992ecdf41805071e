"""The page on which a book is uploaded."""

from typing import Any

from django.contrib import messages
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_protect

from extraction.admin.base import OperatorAdmin, admin_url, operator
from extraction.admin.facts import ask_about_facts
from extraction.admin.forms import UploadForm
from extraction.admin.reprocessing import warn_of
from extraction.intake.books import Request
from extraction.intake.readers import reader_when_needed
from extraction.intake.uploads import add_uploads
from extraction.jobs.failures import describe
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.recognition.readers.protocol import ReaderError
from records.domain.scans import MAX_PIXELS
from records.models import Book
from records.store.disk import means_full

INSUFFICIENT_STORAGE = 507
MOST_REFUSALS_SHOWN = 50


def upload_view(model_admin: OperatorAdmin[Any], request: HttpRequest, into: Book | None) -> HttpResponse:
    """Show or take the form. It checks CSRF itself, since that reads the upload and may fill the disk."""

    def page(form: UploadForm) -> HttpResponse:
        title = f"Add files to {into}" if into else "Upload a book"
        return model_admin.page(request, "upload", title, form=form, megapixels=MAX_PIXELS // 10**6)

    @csrf_protect
    def handle(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return page(UploadForm(into=into))
        form = UploadForm(request.POST, request.FILES, into=into)
        return (form.is_valid() and _take(model_admin, request, form)) or page(form)

    try:
        request.FILES  # noqa: B018
        return handle(request)
    except (OSError, DatabaseError) as error:
        if isinstance(error, DatabaseError) and not means_full(error):
            raise
        messages.error(
            request, f"The book was not stored: {describe(error)}. Mend that, and upload it again."
        )
        response = page(UploadForm(into=into))
        response.status_code = INSUFFICIENT_STORAGE
        return response


def _take(model_admin: OperatorAdmin[Any], request: HttpRequest, form: UploadForm) -> HttpResponse | None:
    data = form.cleaned_data
    adding = Request(
        reader_when_needed(data["reader"], lambda notice: messages.warning(request, notice), download=False),
        form.book_options(),
        public_scans=data.get("public_scans", False),
        author=operator(request),
        into=form.into,
        keep_facts=True,
    )
    try:
        uploaded = add_uploads(data["book_files"], adding)
    except (InputError, ReaderError) as error:
        form.add_error("reader" if isinstance(error, ReaderError) else None, f"Not added: {error}.")
        return None
    warn_of(request, [f"Refused {line}" for line in uploaded.refused], messages.ERROR, MOST_REFUSALS_SHOWN)
    warn_of(request, uploaded.notices)
    warn_of(request, [f"{added}." for added in uploaded.books], messages.SUCCESS)
    books = [added.book for added in uploaded.books if added.book]
    if uploaded.catalogue:
        messages.success(request, uploaded.catalogue)
    if uploaded.catalogue and not books:
        return redirect("admin:records_cataloguedbook_changelist")
    if not books:
        form.add_error("book_files", "Nothing was added.")
        return None
    if proposals := {added.book: added.proposed for added in uploaded.books if added.book and added.proposed}:
        return ask_about_facts(model_admin, request, proposals)
    warn_of(
        request, [f"{book} has no parish yet, so it is not on the map." for book in books if not book.parish]
    )
    return redirect(admin_url(books[0]) if len(books) == 1 else "admin:records_book_changelist")
