"""Unlinked spellings, the commonest first, and linking all the records of one at once."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Count, Min, QuerySet, Sum
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.http import urlencode

from extraction.admin.base import ReadOnlyAdmin
from extraction.admin.forms import place_field
from extraction.models import UnlinkedSpelling
from extraction.pipeline.inputs.listing import count
from extraction.publishing.place_changes import link_spelling
from records.models import Book, Parish, Record

PER_PAGE = 50
EXAMPLES = 8


class LinkForm(forms.Form):
    place = place_field(help_text="The spelling becomes a name of this place, in every book.")


@admin.register(UnlinkedSpelling)
class SpellingAdmin(ReadOnlyAdmin[UnlinkedSpelling]):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.link)
        return [path("link/", view, name="extraction_unlinkedspelling_link"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require(self.has_view_permission(request))
        query = request.GET.get("q", "").replace("\0", "")
        rows = UnlinkedSpelling.objects.filter(text__icontains=query)
        book = get_object_or_404(Book, pk=pk) if (pk := request.GET.get("book", "")).isdecimal() else None
        grouped = (rows.filter(book=book) if book else rows).values(lowered=Lower("text"))
        totals = grouped.annotate(
            written=Min("text"),
            total=Sum("records"),
            books=Count("book", distinct=True),
            guess=Min("likeliest"),
        )
        page = Paginator(totals.order_by("-total", "lowered"), PER_PAGE).get_page(request.GET.get("page"))
        places = Parish.objects.in_bulk({row["guess"] for row in page})
        return self.page(
            request,
            "spellings",
            f"Unlinked spellings in {book}" if book else "Unlinked spellings",
            page=page,
            rows=[(row, places.get(row["guess"])) for row in page],
            query=query,
            book=book,
            selection=urlencode({"q": query, "book": book.pk if book else ""}),
        )

    def link(self, request: HttpRequest) -> HttpResponse:
        self.require(self.has_operate_permission(request))
        text = request.GET.get("text", "").replace("\0", "")
        rows = UnlinkedSpelling.objects.alias(lowered=Lower("text")).filter(lowered=text.lower())
        if (commonest := rows.order_by("-records").first()) is None:
            messages.info(request, f"No record is unlinked with the spelling “{text}” any more.")
            return redirect("admin:extraction_unlinkedspelling_changelist")
        form = LinkForm(request.POST or None, initial={"place": commonest.likeliest_id})
        total = rows.aggregate(total=Sum("records", default=0))["total"]
        if form.is_valid():
            place = form.cleaned_data["place"]
            books = link_spelling(commonest.text, place)
            self.log_change(request, place, f"Linked the spelling “{commonest.text}”.")
            messages.success(
                request,
                f"“{commonest.text}” is now {place}. Its {count(total, 'record')} in {count(books, 'book')} "
                "will follow as soon as a worker gets to them.",
            )
            return redirect("admin:extraction_unlinkedspelling_changelist")
        title = f"Link “{commonest.text}”: {count(total, 'record')}"
        return self.page(request, "link", title, form=form, examples=_examples(rows, text))


def _examples(rows: QuerySet[UnlinkedSpelling], text: str) -> QuerySet[Record]:
    books = list(rows.order_by("-records").values_list("book", flat=True)[:EXAMPLES])
    records = Record.objects.filter(book__in=books, place=None, place_text__iexact=text)
    return records.select_related("book")[:EXAMPLES]
