"""Openings that were filmed twice, and the operator's last word on them."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.contrib.admin.widgets import AutocompleteSelect
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse

from extraction.admin.base import ReadOnlyAdmin, in_book, operator, picture
from extraction.pipeline.inputs.listing import count
from extraction.publishing.duplicates import overrule
from records.models import Book, Duplicate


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


class OpeningChoices(AutocompleteJsonView):
    """Two books may each have an IMG_0001, so openings are offered by book and number."""

    def serialize_result(self, obj: Any, to_field_name: str) -> dict[str, str]:
        return {"id": str(obj.pk), "text": f"{in_book(obj)} ({obj.image})"}


class OpeningSelect(AutocompleteSelect):
    """`operating.js` shows the picture of the one that is chosen."""

    url_name = "%s:records_duplicate_openings"

    def build_attrs(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return super().build_attrs(*args, **kwargs) | {"data-picture": reverse("opening-thumbnail", args=[0])}


@admin.register(Duplicate)
class DuplicateAdmin(ReadOnlyAdmin[Duplicate]):
    list_display = ["id", "left_out", "counted", "verdict", "decided_by"]
    list_filter = ["verdict", BookFilter]
    list_select_related = ["copy__book", "original__book", "decided_by"]
    search_fields = ["copy__image", "original__image", "copy__book__title", "original__book__title"]
    ordering = ["copy_id"]
    list_per_page = 20
    fields = ["copy", "original"]
    actions = ["distinct", "confirm", "swap"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(OpeningChoices.as_view(admin_site=self.admin_site))
        return [path("openings/", view, name="records_duplicate_openings"), *super().get_urls()]

    def get_fields(self, request: HttpRequest, obj: Duplicate | None = None) -> Any:
        return [("left_out", "counted"), "verdict", "decided_by"] if obj else self.fields

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_foreignkey(
            db_field, request, widget=OpeningSelect(db_field, self.admin_site), **kwargs
        )
        vars(field)["label_from_instance"] = in_book
        return field

    def has_add_permission(self, request: HttpRequest) -> bool:
        """Let operators add a pair that Muutto missed."""
        return self.has_operate_permission(request)

    def save_model(self, request: HttpRequest, obj: Duplicate, form: Any, change: bool) -> None:
        obj.save()
        overrule(Duplicate.objects.filter(pk=obj.pk), Duplicate.Verdict.SAME, operator(request))

    @admin.display(description="copy, left out")
    def left_out(self, pair: Duplicate) -> str:
        return picture(pair.copy)

    @admin.display(description="original, counted")
    def counted(self, pair: Duplicate) -> str:
        return picture(pair.original)

    @admin.action(description="Not the same: count both", permissions=["operate"])
    def distinct(self, request: HttpRequest, queryset: QuerySet[Duplicate]) -> None:
        _tell(request, overrule(queryset, Duplicate.Verdict.DISTINCT, operator(request)))

    @admin.action(description="The same: count the original", permissions=["operate"])
    def confirm(self, request: HttpRequest, queryset: QuerySet[Duplicate]) -> None:
        _tell(request, overrule(queryset, Duplicate.Verdict.SAME, operator(request)))

    @admin.action(description="The same: count the copy instead", permissions=["operate"])
    def swap(self, request: HttpRequest, queryset: QuerySet[Duplicate]) -> None:
        _tell(request, overrule(queryset, Duplicate.Verdict.SAME, operator(request), swap=True))


def _tell(request: HttpRequest, pairs: int) -> None:
    messages.success(request, f"Settled {count(pairs, 'pair')}. Reprocessing leaves that as it is.")
