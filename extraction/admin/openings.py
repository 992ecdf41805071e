"""Openings: what each gave, and reading some of them again."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from extraction.admin.base import ReadOnlyAdmin, link
from extraction.admin.reprocessing import reprocess_view
from records.models import Book, Opening, PageCheck, Record


@admin.register(Opening)
class OpeningAdmin(ReadOnlyAdmin[Opening]):
    list_display = ["book", "number", "image", "record_count", "disagreement", "remark", "public_page"]
    list_display_links = ["image"]
    list_select_related = ["book"]
    search_fields = ["image", "book__title", "=number"]
    ordering = ["book_id", "number", "id"]
    fields = ["book", "number", "image", "frame", "width", "height", "sha256", "sshy_url", "remark"]
    actions = ["reprocess"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Opening]:
        records = Record.objects.filter(opening=OuterRef("pk")).order_by().values("opening")
        checks = PageCheck.objects.filter(opening=OuterRef("pk")).values("opening")
        return Opening.objects.select_related("book").annotate(
            record_count=Subquery(records.annotate(number=Count("pk")).values("number")),
            disagreement=Subquery(checks.annotate(total=Sum("disagreement")).values("total")),
        )

    def view_on_site(self, obj: Opening) -> str:  # type: ignore[override]
        return reverse("opening", args=[obj.pk])

    @admin.display(description="records")
    def record_count(self, opening: Any) -> int:
        return opening.record_count or 0

    @admin.display(description="off totals by", ordering="disagreement")
    def disagreement(self, opening: Any) -> int | None:
        return opening.disagreement

    @admin.display(description="cells")
    def public_page(self, opening: Opening) -> str:
        return link(self.view_on_site(opening), "See and correct")

    @admin.action(description="Reprocess…", permissions=["operate"])
    def reprocess(self, request: HttpRequest, queryset: QuerySet[Opening]) -> HttpResponse | None:
        return reprocess_view(self, request, Book.objects.filter(pk__in=queryset.values("book")), queryset)
