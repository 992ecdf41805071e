"""Pages to browse by: parishes, their books, and each book's openings."""

from itertools import groupby

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Count, Exists, Max, Min, OuterRef, Q, QuerySet, Value, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from records.models import Book, Opening, Parish, PlaceName
from records.pages import wording
from records.pages.grid import grids
from records.pages.rows import row_of
from records.pages.scans import scan_notice
from records.quality.table import with_quality
from records.search.spelling import folded_text
from records.store import visibility
from records.store.corrections import corrected_cells

BOOKS_A_PAGE = 100
OPENINGS_A_PAGE = 200


@require_safe
def parishes(request: HttpRequest) -> HttpResponse:
    places = Parish.objects.defer("point").annotate(
        book_count=Count("books"),
        made_up_count=Count("books", filter=Q(books__made_up=True)),
        first_year=Min("books__first_year"),
        last_year=Max("books__last_year"),
    )
    if sought := request.GET.get("name", "").strip():
        places = places.filter(pk__in=_called(sought))
    listed = sorted(places, key=lambda place: wording.alphabetical(wording.place_name(place)))
    with_books = [place for place in listed if place.book_count]
    context = {
        "sought": sought,
        "letters": [
            (letter, list(group))
            for letter, group in groupby(with_books, lambda place: wording.place_name(place)[0].upper())
        ],
        "others": [place for place in listed if not place.book_count],
    }
    return render(request, "records/parishes.html", context)


def _called(sought: str) -> set[str]:
    """Places with these letters in any of their names, however it is spelled."""
    names = [
        *PlaceName.objects.values_list("parish", "name"),
        *Parish.objects.values_list("pk", "name_fi"),
        *Parish.objects.values_list("pk", "name_sv"),
    ]
    folded = folded_text(sought)
    return {pk for pk, name in names if folded and folded in folded_text(name)}


def listed_books() -> QuerySet[Book]:
    """The books, each with `has_scans`: whether the public can see any scan of it."""
    shown = visibility.with_visibility(Opening.objects.filter(book=OuterRef("pk"))).filter(
        ("scan_visible", True)
    )
    has_scans = Case(When(scans_public=True, then=Exists(shown)), default=False)
    return Book.objects.select_related("parish").annotate(has_scans=has_scans)


@require_safe
def books(request: HttpRequest) -> HttpResponse:
    listed = listed_books().order_by("title", "pk")
    page = Paginator(listed, BOOKS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "records/books.html", {"page": page})


@require_safe
def book(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(with_quality(Book.objects.select_related("parish"), request.user), slug=slug)
    page = Paginator(found.openings.order_by("number", "pk"), OPENINGS_A_PAGE).get_page(
        request.GET.get("page")
    )
    records = visibility.visible_records(request.user, duplicates=True).filter(book=found)
    summaries = {
        summary["opening"]: summary
        for summary in records.values("opening").annotate(
            count=Count("pk"),
            arrivals=Count("pk", filter=Q(direction="in")),
            departures=Count("pk", filter=Q(direction="out")),
            undirected=Count("pk", filter=Q(direction="")),
            copies=Count("pk", filter=Q(duplicate=True)),
            first_year=Min("year"),
            last_year=Max("year"),
        )
    }
    shown = visibility.with_visibility(Opening.objects.filter(pk__in=[o.pk for o in page]), request.user)
    shown = shown.order_by("number", "pk")
    context = {
        "book": found,
        "page": page,
        "openings": [(opening, summaries.get(opening.pk)) for opening in shown],
        "has_text": found.published_run_id and shown.filter(("cells_visible", True)).exists(),
        "totals": {
            "records": sum(each["count"] - each["copies"] for each in summaries.values()),
            "copies": sum(each["copies"] for each in summaries.values()),
        },
    }
    return render(request, "records/book.html", context)


@require_safe
def opening(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Opening.with_removed.select_related("book__parish"), pk=pk)
    if found.version_of_id:
        return redirect("opening", found.version_of_id)
    if found.removed:
        messages.info(request, gettext("That page has been taken out of the book."))
        return redirect("book", found.book.slug)
    visible = visibility.visible_records(request.user, duplicates=True).filter(opening=found)
    listed = visible.select_related("parish", "place").annotate(made_up=Value(found.book.made_up))
    records = list(listed.order_by("position"))
    cells_visible = visibility.can_see_cells(request.user, found)
    corrected = corrected_cells(found) if cells_visible else None
    tables = grids(corrected.cells, records) if corrected else []
    siblings = found.book.openings.all()
    before = Q(number__lt=found.number) | Q(number=found.number, pk__lt=pk)
    context = {
        "opening": found,
        "book": found.book,
        "records": records,
        "groups": [] if tables else [("", list(map(row_of, records)))],
        "cells_visible": cells_visible,
        "remark": gettext(found.remark) if found.remark and cells_visible else "",
        "cells": corrected and corrected.cells,
        "grids": tables,
        "has_understood_names": any(table.has_understood_names for table in tables),
        "scan_notice": scan_notice(request, found),
        "document": found.published_document(),
        "previous": siblings.filter(before).order_by("-number", "-pk").first(),
        "next": siblings.exclude(before | Q(pk=pk)).order_by("number", "pk").first(),
    }
    return render(request, "records/opening.html", context)
