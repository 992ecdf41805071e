"""The catalogue's books that are still missing, by parish."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse

from extraction.admin.base import ReadOnlyAdmin
from records.api.downloads import send_table
from records.domain.tables import Column
from records.models import Book, CataloguedBook
from records.pages.wording import alphabetical

PARISHES_A_PAGE = 50
COLUMNS = (
    Column("parish", "string", "Gazetteer id.", refers="places"),
    Column("title", "string", "As the book would be called here."),
    Column("image_count", "integer", "Its images."),
    Column("archive_reference", "string", "In the parish's archive."),
    Column("url", "string", "Its page at SSHY."),
)


@dataclass
class ParishBooks:
    name: str
    catalogued: int = 0
    missing: list[dict[str, Any]] = field(default_factory=list)

    @property
    def here(self) -> int:
        return self.catalogued - len(self.missing)

    @property
    def missing_images(self) -> int:
        return sum(entry["image_count"] or 0 for entry in self.missing)


@admin.register(CataloguedBook)
class CatalogueAdmin(ReadOnlyAdmin[CataloguedBook]):
    search_fields = ["title", "parish__name_sv"]
    fields = ["title", "parish", "image_count", "archive_reference", "url"]

    def has_view_permission(self, request: HttpRequest, obj: CataloguedBook | None = None) -> bool:
        return request.user.has_perm("records.view_book") or self.has_operate_permission(request)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        self.require(self.has_view_permission(request))
        query = request.GET.get("q", "").replace("\0", "")
        entries = self.get_search_results(request, CataloguedBook.objects.all(), query)[0]
        entries = entries.annotate(here=Exists(Book.objects.filter(catalogued=OuterRef("pk"))))
        if "download" in request.GET:
            return send_table(request, entries.filter(here=False), COLUMNS, "muutto-missing-books", "csv")
        return self._by_parish(request, entries, query)

    def _by_parish(self, request: HttpRequest, entries: QuerySet[Any], query: str) -> HttpResponse:
        # A book under a name of the operator's own is tied to its entry only when they say so.
        alike = defaultdict(list)
        for book in Book.objects.filter(catalogued=None, made_up=False).exclude(parish=None):
            alike[book.parish_id, f"{book.first_year}-{book.last_year}"].append(book)
        parishes: dict[str, ParishBooks] = {}
        for entry in entries.values(
            "here", "parish__name_fi", "parish_slug", "years", *(c.name for c in COLUMNS)
        ):
            name = entry["parish__name_fi"] or entry["parish_slug"]
            parish = parishes.setdefault(name, ParishBooks(name))
            parish.catalogued += 1
            if not entry["here"]:
                parish.missing.append(entry | {"alike": alike.get((entry["parish"], entry["years"]))})
        lacking = sorted(
            (one for one in parishes.values() if one.missing), key=lambda one: alphabetical(one.name)
        )
        return self.page(
            request,
            "catalogue",
            "Missing books",
            page=Paginator(lacking, PARISHES_A_PAGE).get_page(request.GET.get("page")),
            query=query,
            catalogued=sum(parish.catalogued for parish in parishes.values()),
            missing=sum(len(parish.missing) for parish in lacking),
            complete=len(parishes) - len(lacking),
        )
