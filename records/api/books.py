"""Books and their openings."""

from typing import Any

import msgspec
from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from records.api.base import IdPaging, PublicView, page_by_id
from records.api.downloads import FILES, send_table
from records.api.schema import PROBLEMS, page_of, parameters_of
from records.exports import iiif
from records.filters.parameters import SpatialForm, StrictForm, places_in_area
from records.filters.records import RecordFilters
from records.models import Book, Opening
from records.quality.table import BOOK_COLUMNS, OPENING_COUNT, with_quality
from records.store.corrections import corrected_cells
from records.store.visibility import with_visibility

CELL_FIELDS = ("row", "column", "row_span", "column_span", "kind", "text",
               "confidence", "corrected", "outline")  # fmt: skip


class BookSelection(SpatialForm):
    parish = RecordFilters.base_fields["parish"]
    year_min = RecordFilters.base_fields["year_min"]
    year_max = RecordFilters.base_fields["year_max"]


class BookFilters(IdPaging, BookSelection):
    pass


class OpeningFilters(IdPaging, SpatialForm):
    parish = RecordFilters.base_fields["parish"]
    book = RecordFilters.base_fields["book"]


class BookSerializer(serializers.ModelSerializer):
    openings = serializers.SerializerMethodField()
    records = serializers.SerializerMethodField()
    opening_count = serializers.IntegerField(help_text="Openings in this portal.")

    class Meta:
        model = Book
        fields = (
            *("id", "slug", "title", "parish", "first_year", "last_year", "direction", "image_count"),
            *("opening_count", "scans_public", "made_up", "archive_reference", "openings", "records"),
        )

    def get_openings(self, book: Book) -> str:
        return self.context["request"].build_absolute_uri(f"{reverse('api:openings')}?book={book.pk}")

    def get_records(self, book: Book) -> str:
        return self.context["request"].build_absolute_uri(f"{reverse('api:records')}?book={book.pk}")


class OpeningSerializer(serializers.ModelSerializer):
    scan = serializers.SerializerMethodField(help_text="Null unless the scan is public.")
    records = serializers.SerializerMethodField()

    class Meta:
        model = Opening
        fields: Any = ("id", "book", "number", "image", "width", "height", "sshy_url", "scan", "records")

    def get_scan(self, opening: Any) -> str | None:
        address = reverse("opening-scan", args=[opening.pk]) if opening.scan_visible else None
        return address and self.context["request"].build_absolute_uri(address)

    def get_records(self, opening: Opening) -> str:
        return self.context["request"].build_absolute_uri(f"{reverse('api:records')}?opening={opening.pk}")


class OpeningInFullSerializer(OpeningSerializer):
    tables = serializers.SerializerMethodField(
        help_text="The cells as read, with people's corrections; null if unread or under embargo."
    )

    class Meta(OpeningSerializer.Meta):
        fields = (*OpeningSerializer.Meta.fields, "tables")

    def get_tables(self, opening: Any) -> list[dict] | None:
        if not (opening.cells_visible and (corrected := corrected_cells(opening))):
            return None
        tables = [
            {
                "side": table.side,
                "cells": [{name: getattr(cell, name) for name in CELL_FIELDS} for cell in table.cells],
            }
            for table in corrected.cells.tables
        ]
        return msgspec.to_builtins(tables)


def _books() -> QuerySet[Book]:
    return Book.objects.annotate(opening_count=OPENING_COUNT)


def _in_parishes(rows: QuerySet[Any], given: dict[str, Any], field: str) -> QuerySet[Any]:
    for parishes in (given.get("parish"), places_in_area(given)):
        if parishes is not None:
            rows = rows.filter((f"{field}__in", parishes))
    return rows


def _selected(books: QuerySet[Book], given: dict[str, Any]) -> QuerySet[Book]:
    if "year_min" in given:
        books = books.filter(last_year__gte=given["year_min"])
    if "year_max" in given:
        books = books.filter(first_year__lte=given["year_max"])
    return _in_parishes(books, given, "parish")


class BookList(PublicView):
    @extend_schema(
        operation_id="books_list",
        summary="List books. Years select those that overlap them",
        parameters=parameters_of(BookFilters),
        responses={200: page_of("BookPage", BookSerializer()), **PROBLEMS},
    )
    def get(self, request: Request) -> Response:
        given = BookFilters(request.GET).given()
        return page_by_id(request, _selected(_books(), given), given, BookSerializer)


class BookDetail(PublicView):
    @extend_schema(summary="One book", responses={200: BookSerializer, **PROBLEMS})
    def get(self, request: Request, pk: int) -> Response:
        StrictForm(request.GET).given()
        return Response(BookSerializer(get_object_or_404(_books(), pk=pk), context={"request": request}).data)


class BookDownload(PublicView):
    @extend_schema(
        summary="Download the books, each with how well it was read",
        tags=["books"],
        parameters=parameters_of(BookSelection),
        responses=FILES,
    )
    def get(self, request: Request, format: str) -> StreamingHttpResponse:
        books = _selected(Book.objects.order_by("pk"), BookSelection(request.GET).given())
        return send_table(request, with_quality(books, request.user), BOOK_COLUMNS, "muutto-books", format)


class BookManifest(PublicView):
    @extend_schema(
        summary="A book as a IIIF Presentation 3 manifest, with its text",
        responses={(200, "application/ld+json"): OpenApiTypes.OBJECT, **PROBLEMS},
    )
    def get(self, request: Request, pk: int) -> HttpResponse:
        StrictForm(request.GET).given()
        book = get_object_or_404(Book.objects.select_related("parish"), pk=pk)
        found = iiif.manifest(book, request.user, settings.PUBLIC_URL or request.build_absolute_uri("/")[:-1])
        if not found["items"]:
            raise Http404("The book has no openings.")
        content_type = f'application/ld+json;profile="{iiif.CONTEXT}"'
        return HttpResponse(msgspec.json.encode(found), content_type=content_type)


class OpeningList(PublicView):
    @extend_schema(
        operation_id="openings_list",
        summary="List openings",
        parameters=parameters_of(OpeningFilters),
        responses={200: page_of("OpeningPage", OpeningSerializer()), **PROBLEMS},
    )
    def get(self, request: Request) -> Response:
        given = OpeningFilters(request.GET).given()
        openings = _in_parishes(Opening.objects.all(), given, "book__parish")
        if "book" in given:
            openings = openings.filter(book__in=given["book"])
        return page_by_id(request, with_visibility(openings, request.user), given, OpeningSerializer)


class OpeningDetail(PublicView):
    @extend_schema(
        summary="One opening, with its cells", responses={200: OpeningInFullSerializer, **PROBLEMS}
    )
    def get(self, request: Request, pk: int) -> Response:
        StrictForm(request.GET).given()
        opening = get_object_or_404(with_visibility(Opening.objects.all(), request.user), pk=pk)
        return Response(OpeningInFullSerializer(opening, context={"request": request}).data)
