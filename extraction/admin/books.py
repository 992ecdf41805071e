"""Books: upload, watch, set their facts, reprocess, remove."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.utils import label_for_field
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html_join
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from extraction.admin import book_list, columns
from extraction.admin.base import OperatorAdmin, admin_url, link, operator
from extraction.admin.facts import change_facts
from extraction.admin.forms import BookForm
from extraction.admin.pages import pages_view, replace_view
from extraction.admin.reprocessing import reprocess_view
from extraction.admin.status import status_context
from extraction.admin.troubles import with_troubles
from extraction.admin.uploading import upload_view
from extraction.intake.catalogue import fill_from_catalogue
from extraction.jobs import states
from extraction.jobs.runs import adapt, facts_changed, retry
from extraction.models import Job
from extraction.pipeline.inputs.listing import count
from extraction.publishing.removing import remove_book
from records.models import Book, Correction, Opening, Record, Run

FACTS = {"parish", "first_year", "last_year", "direction", "every_page", "image_count"}


@admin.register(Book)
class BookAdmin(OperatorAdmin[Book]):
    form = BookForm
    list_display = [book_list.heading, book_list.usable, book_list.main_trouble, *book_list.FIGURES]
    list_filter = [
        book_list.UsableFilter,
        book_list.TroubleFilter,
        book_list.StateFilter,
        "scans_public",
        "made_up",
    ]
    list_per_page = 25
    list_select_related = ["parish"]
    search_fields = ["title", "slug", "parish__name_fi", "parish__name_sv"]
    autocomplete_fields = ["parish", "catalogued"]
    fields = [
        "title",
        "parish",
        "first_year",
        "last_year",
        "direction",
        "every_page",
        "scans_public",
        "catalogued",
        "archive_reference",
        "contents",
    ]
    readonly_fields = ["contents"]
    actions = ["reprocess", "learn_hands", "retry_failures", "cancel_runs", "show_scans", "hide_scans"]
    change_form_template = "admin/operating/book.html"
    change_list_template = "admin/operating/books.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Book]:
        return with_troubles(Book.objects.all(), operator(request))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("add/", view(csrf_exempt(self.upload)), name="records_book_add"),
            path("facts/", view(require_POST(self.confirm_facts)), name="records_book_facts"),
            path("status/", view(self.status), name="records_book_status"),
            path("<int:pk>/status/", view(self.status), name="records_book_status"),
            path("list.csv", view(self.download), name="records_book_download"),
            path("<int:pk>/pages/", view(self.pages), name="records_book_pages"),
            path(
                "<int:pk>/pages/<int:opening>/replace/", view(self.replace_page), name="records_book_replace"
            ),
            path("<int:pk>/upload/", view(csrf_exempt(self.upload)), name="records_book_upload"),
            path("<int:pk>/reprocess/", view(self.reprocess_one), name="records_book_reprocess"),
            path("<int:pk>/columns/", view(self.set_columns), name="records_book_columns"),
            path("<int:pk>/retry/", view(require_POST(self.retry_one)), name="records_book_retry"),
            path("<int:pk>/cancel/", view(require_POST(self.cancel_one)), name="records_book_cancel"),
            *super().get_urls(),
        ]

    def view_on_site(self, obj: Book) -> str:  # type: ignore[override]
        return reverse("book", args=[obj.slug])

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        book = context["original"]
        context["trouble"] = book_list.main_trouble(book)
        figures = book_list.usable, *book_list.FIGURES
        context["figures"] = [(label_for_field(figure, Book), figure(book)) for figure in figures]
        return super().render_change_form(request, context, *args, **kwargs)

    def contents(self, book: Book) -> str:
        lists = [
            ("Openings", "records_opening", "book"),
            ("Runs, and the way back", "records_run", "book"),
            ("Corrections", "records_correction", "opening__book"),
            ("Unlinked spellings", "extraction_unlinkedspelling", "book"),
            ("Duplicates", "records_duplicate", "book"),
        ]
        links = (
            link(f"{reverse(f'admin:{model}_changelist')}?{key}={book.pk}", text)
            for text, model, key in lists
        )
        return format_html_join(" · ", "{}", ((item,) for item in links))

    def save_model(self, request: HttpRequest, obj: Book, form: Any, change: bool) -> None:
        # Only what was changed: a worker may have published a run since the book was fetched.
        filled = fill_from_catalogue(obj) if "catalogued" in form.changed_data else []
        obj.save(update_fields=[*form.changed_data, *filled])
        if FACTS.intersection([*form.changed_data, *filled]):
            self._interpret_again(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, Any, Any, Any]:
        """Count what would go, since Django would fetch and list every record."""
        counts = {
            "books": len(objs),
            "openings, with their scans": Opening.with_removed.filter(book__in=objs).count(),
            "records": Record.objects.filter(book__in=objs).count(),
            "corrections": Correction.objects.filter(opening__book__in=objs).count(),
        }
        return [str(book) for book in objs], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Book) -> None:
        remove_book(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Book]) -> None:
        for book in queryset:
            remove_book(book)

    @admin.action(description="Reprocess…", permissions=["operate"])
    def reprocess(self, request: HttpRequest, queryset: QuerySet[Book]) -> HttpResponse | None:
        return reprocess_view(self, request, queryset)

    @admin.action(description="Learn the hand, and read again", permissions=["operate"])
    def learn_hands(self, request: HttpRequest, queryset: QuerySet[Book]) -> None:
        scanned = Opening.objects.filter(book__in=queryset, documents__imported=False).exclude(scan="")
        adapt(books := set(scanned.values_list("book", flat=True)), author=operator(request))
        messages.success(request, f"Queued {count(len(books), 'book')}. Only what then reads better is kept.")
        if others := queryset.count() - len(books):
            messages.warning(request, f"Left out {count(others, 'book')} with no scan that has been read.")

    @admin.action(description="Retry what failed", permissions=["operate"])
    def retry_failures(self, request: HttpRequest, queryset: QuerySet[Book]) -> None:
        retried = retry(Job.objects.filter(book__in=queryset), operator(request))
        messages.success(request, f"Queued {count(retried, 'job')} again.")

    @admin.action(description="Cancel processing", permissions=["operate"])
    def cancel_runs(self, request: HttpRequest, queryset: QuerySet[Book]) -> None:
        cancelled = sum(map(states.cancel, Run.objects.filter(book__in=queryset, state=Run.State.WORKING)))
        messages.success(request, f"Cancelled {count(cancelled, 'run')}. What was published stays as it is.")

    @admin.action(description="Make the scans public", permissions=["operate"])
    def show_scans(self, request: HttpRequest, queryset: QuerySet[Book]) -> None:
        messages.success(
            request, f"The scans of {count(queryset.update(scans_public=True), 'book')} are public."
        )

    @admin.action(description="Make the scans private", permissions=["operate"])
    def hide_scans(self, request: HttpRequest, queryset: QuerySet[Book]) -> None:
        messages.success(
            request, f"The scans of {count(queryset.update(scans_public=False), 'book')} are private."
        )

    def upload(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        self.require(self.has_add_permission(request) and self.has_operate_permission(request))
        return upload_view(self, request, None if pk is None else get_object_or_404(Book, pk=pk))

    def download(self, request: HttpRequest) -> HttpResponseBase:
        """The list as it is filtered and sorted."""
        self.require(self.has_view_permission(request))
        try:
            return book_list.download(request, self.get_changelist_instance(request).queryset)
        except IncorrectLookupParameters:
            return redirect(reverse("admin:records_book_changelist", query={"e": 1}))

    def pages(self, request: HttpRequest, pk: int) -> HttpResponse:
        return pages_view(self, request, self._to_operate(request, pk))

    def replace_page(self, request: HttpRequest, pk: int, opening: int) -> HttpResponse:
        self.require(self.has_add_permission(request))
        return replace_view(
            self, request, get_object_or_404(self._to_operate(request, pk).openings, pk=opening)
        )

    def confirm_facts(self, request: HttpRequest) -> HttpResponse:
        self.require(self.has_operate_permission(request))
        return change_facts(self, request)

    def status(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        self.require(self.has_view_permission(request))
        book = None if pk is None else get_object_or_404(Book, pk=pk)
        return render(request, "admin/operating/status.html", status_context(book))

    def reprocess_one(self, request: HttpRequest, pk: int) -> HttpResponse:
        book = self._to_operate(request, pk)
        return reprocess_view(self, request, Book.objects.filter(pk=pk)) or redirect(admin_url(book))

    def retry_one(self, request: HttpRequest, pk: int) -> HttpResponse:
        book = self._to_operate(request, pk)
        self.retry_failures(request, Book.objects.filter(pk=pk))
        return redirect(admin_url(book))

    def cancel_one(self, request: HttpRequest, pk: int) -> HttpResponse:
        book = self._to_operate(request, pk)
        self.cancel_runs(request, Book.objects.filter(pk=pk))
        return redirect(admin_url(book))

    def set_columns(self, request: HttpRequest, pk: int) -> HttpResponse:
        book = self._to_operate(request, pk)
        opening = columns.sample_opening(book, request.GET.get("opening", ""))
        form = columns.ColumnsForm(columns.samples(opening) if opening else [], request.POST or None)
        if "automatic" in request.POST or form.is_valid():
            book.column_roles = {} if "automatic" in request.POST else form.column_roles()
            with transaction.atomic():
                book.save(update_fields=["column_roles"])
                self._interpret_again(request, book)
            self.log_change(request, book, "Changed the column roles.")
            return redirect(admin_url(book))
        return self.page(request, "columns", f"Columns of {book}", form=form, book=book, opening=opening)

    def _to_operate(self, request: HttpRequest, pk: int) -> Book:
        self.require(self.has_operate_permission(request))
        return get_object_or_404(Book, pk=pk)

    def _interpret_again(self, request: HttpRequest, book: Book) -> None:
        facts_changed(book, operator(request))
        messages.info(request, "The book is queued to be interpreted again.")
