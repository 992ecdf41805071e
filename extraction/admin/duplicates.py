"""Openings that were filmed twice, and the operator's last word on them."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from extraction.admin.base import ReadOnlyAdmin, link, operator
from extraction.pipeline.inputs.listing import count
from extraction.publishing.duplicates import overrule
from records.models import Book, Duplicate, Opening


class BookFilter(admin.SimpleListFilter):
    title = "book"
    parameter_name = "book"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[Any, str]]:
        asked = request.GET.get("book", "")
        books = Q(pk__in=Duplicate.objects.values("copy__book")) | Q(pk=asked if asked.isdecimal() else 0)
        return list(Book.objects.filter(books).values_list("pk", "title"))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Duplicate]) -> QuerySet[Duplicate]:
        book = self.value() or ""
        return queryset.filter(Q(copy__book=book) | Q(original__book=book)) if book.isdecimal() else queryset


@admin.register(Duplicate)
class DuplicateAdmin(ReadOnlyAdmin[Duplicate]):
    list_display = ["id", "left_out", "counted", "verdict", "decided_by"]
    list_filter = ["verdict", BookFilter]
    list_select_related = ["copy__book", "original__book", "decided_by"]
    search_fields = ["copy__image", "original__image", "copy__book__title", "original__book__title"]
    ordering = ["copy_id"]
    autocomplete_fields = ["copy", "original"]
    fields = ["copy", "original"]
    actions = ["distinct", "confirm", "swap"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        """Let operators add a pair that Muutto missed."""
        return self.has_operate_permission(request)

    def save_model(self, request: HttpRequest, obj: Duplicate, form: Any, change: bool) -> None:
        obj.save()
        overrule(Duplicate.objects.filter(pk=obj.pk), Duplicate.Verdict.SAME, operator(request))

    @admin.display(description="copy, left out")
    def left_out(self, pair: Duplicate) -> str:
        return _opening_link(pair.copy)

    @admin.display(description="original, counted")
    def counted(self, pair: Duplicate) -> str:
        return _opening_link(pair.original)

    @admin.action(description="Not the same: count both", permissions=["operate"])
    def distinct(self, request: HttpRequest, queryset: QuerySet[Duplicate]) -> None:
        _tell(request, overrule(queryset, Duplicate.Verdict.DISTINCT, operator(request)))

    @admin.action(description="The same: count the original", permissions=["operate"])
    def confirm(self, request: HttpRequest, queryset: QuerySet[Duplicate]) -> None:
        _tell(request, overrule(queryset, Duplicate.Verdict.SAME, operator(request)))

    @admin.action(description="The same: count the copy instead", permissions=["operate"])
    def swap(self, request: HttpRequest, queryset: QuerySet[Duplicate]) -> None:
        _tell(request, overrule(queryset, Duplicate.Verdict.SAME, operator(request), swap=True))


def _opening_link(opening: Opening) -> str:
    return link(reverse("opening", args=[opening.pk]), f"{opening.book}, {opening.number}")


def _tell(request: HttpRequest, pairs: int) -> None:
    messages.success(request, f"Settled {count(pairs, 'pair')}. Reprocessing leaves that as it is.")
