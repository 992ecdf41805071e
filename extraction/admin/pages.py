"""A book's pages, on which they are moved, removed, put back and replaced."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AutocompleteSelect
from django.db.models import Count, Exists, F, OuterRef, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from extraction.admin.base import OperatorAdmin, operator
from extraction.admin.forms import ManyFilesField, ReaderForm
from extraction.intake import arranging
from extraction.intake.books import Request
from extraction.intake.readers import reader_when_needed
from extraction.intake.replacing import replace_page
from extraction.jobs.failures import describe
from extraction.jobs.runs import RunError
from extraction.models import Job
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.listing import count
from extraction.pipeline.inputs.sorting import MAX_NUMBER, MAX_TITLE
from extraction.pipeline.recognition.readers.protocol import ReaderError
from records.models import Book, Document, Opening, PageCheck

FOLLOW = "The records follow as soon as a worker gets to them."


def _rights_field() -> forms.BooleanField:
    return forms.BooleanField(
        label="These scans may be public",
        required=False,
        help_text="Needed when scans that are not public now go into a book whose scans are.",
    )


class PagesForm(forms.Form):
    page = forms.TypedMultipleChoiceField(coerce=int, required=False)
    put_back = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    number = forms.IntegerField(
        label="As image number",
        required=False,
        min_value=0,
        max_value=MAX_NUMBER,
        widget=forms.NumberInput({"placeholder": "last"}),
    )
    target = forms.ModelChoiceField(Book.objects.all(), label="In the book", required=False)
    title = forms.CharField(label="Or in a new book, titled", required=False, max_length=MAX_TITLE)
    public_scans = _rights_field()

    def __init__(self, book: Book, data: Any) -> None:
        super().__init__(data, initial={"target": book})
        self.fields["page"].choices = [(pk, "") for pk in book.openings.values_list("pk", flat=True)]  # type: ignore[attr-defined]
        self.fields["page"].error_messages["invalid_choice"] = "A ticked page is no longer in this book."
        target: Any = self.fields["target"]
        target.widget = AutocompleteSelect(
            Opening._meta.get_field("book"), admin.site, choices=target.choices
        )

    def clean(self) -> dict[str, Any]:
        if not (self.errors or self.cleaned_data["page"] or self.cleaned_data["put_back"]):
            raise forms.ValidationError("Tick some pages first.")
        return self.cleaned_data


class ReplaceForm(ReaderForm):
    page_files = ManyFilesField(label="Files", help_text="One scan, its PAGE XML, or both.")
    public_scans = _rights_field()

    field_order = ["page_files", "reader", "public_scans"]


def pages_view(model_admin: OperatorAdmin[Any], request: HttpRequest, book: Book) -> HttpResponse:
    form = PagesForm(book, request.POST or None)
    if form.is_valid():
        model_admin.require(not form.cleaned_data["title"] or model_admin.has_add_permission(request))
        try:
            done, shown = _arrange(request, book, form.cleaned_data)
        except (RunError, ReaderError) as error:
            form.add_error(None, str(error))
        else:
            model_admin.log_change(request, book, done)
            messages.success(request, f"{done} {FOLLOW}")
            return redirect("admin:records_book_pages", shown.pk)
    openings = _openings(book)
    return model_admin.page(
        request,
        "pages",
        f"Pages of {book}",
        form=form,
        book=book,
        ticked=getattr(form, "cleaned_data", {}).get("page", ()),
        openings=[opening for opening in openings if not opening.removed],
        removed=[opening for opening in openings if opening.removed and not opening.of_removed],
    )


def replace_view(model_admin: OperatorAdmin[Any], request: HttpRequest, opening: Opening) -> HttpResponse:
    form = ReplaceForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if not opening.book.scans_public:
        del form.fields["public_scans"]
    if form.is_valid():
        try:
            replace_page(opening, form.cleaned_data["page_files"], _request(request, form.cleaned_data))
        except RunError as error:
            form.add_error(None, str(error))
        except (InputError, ReaderError, OSError) as error:
            form.add_error(None, f"Not replaced: {describe(error) if isinstance(error, OSError) else error}.")
        else:
            model_admin.log_change(request, opening.book, f"Replaced image {opening.number}.")
            messages.success(
                request, f"Image {opening.number} is replaced as soon as a worker has read the new one."
            )
            return redirect("admin:records_book_pages", opening.book_id)
    title = f"Replace image {opening.number} of {opening.book}"
    return model_admin.page(request, "replace", title, form=form, opening=opening, book=opening.book)


def _arrange(request: HttpRequest, book: Book, asked: dict[str, Any]) -> tuple[str, Book]:
    """Gives what was done, and the book to show next."""
    terms, pages = _request(request, asked), count(len(asked["page"]), "page")
    if asked["put_back"]:
        return f"Put back image {arranging.put_back(book, asked['put_back'], terms).number}.", book
    if "remove" in request.POST:
        arranging.remove(book, asked["page"])
        return f"Removed {pages}. What is removed can be put back, at the foot of the list.", book
    if asked["title"]:
        target = arranging.split_off(book, asked["page"], asked["title"], terms)
    else:
        arranging.move(book, asked["page"], target := asked["target"] or book, asked["number"], terms)
    return f"Moved {pages}{'' if target == book else f' from {book} to {target}'}.", target


def _request(request: HttpRequest, asked: dict[str, Any]) -> Request:
    reader = reader_when_needed(
        asked.get("reader"), lambda notice: messages.warning(request, notice), download=False
    )
    return Request(reader, public_scans=asked.get("public_scans", False), author=operator(request))


def _openings(book: Book) -> list[Any]:
    checks = PageCheck.objects.filter(opening=OuterRef("pk")).values("opening")
    jobs = Job.objects.filter(opening=OuterRef("pk"))
    openings = Opening.with_removed.filter(book=book).annotate(
        record_count=Count("records"),
        disagreement=Subquery(checks.annotate(total=Sum("disagreement")).values("total")),
        failure=Subquery(jobs.filter(state=Job.State.FAILED).values("cause")[:1]),
        queued=Exists(jobs.unfinished()),
        is_read=Exists(Document.objects.filter(opening=OuterRef("pk"))),
        of_removed=F("version_of__removed"),
        of_number=F("version_of__number"),
    )
    return list(openings.order_by("number", "pk"))
