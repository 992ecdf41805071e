"""A record's own page."""

from itertools import pairwise

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from records.filters.fields import LARGEST_ID
from records.linking.links import counterpart
from records.models import Record, RetiredRecord
from records.models.prepared import Slot, prepared
from records.pages import crops
from records.pages.citation import citation, permanent_address
from records.pages.fields import fields
from records.pages.household import household_of
from records.pages.life_course import course_sizes
from records.pages.scans import scan_notice
from records.store import visibility
from records.store.corrections import Corrections, corrected_cells
from records.store.places import with_places
from records.store.visibility import Audience, audience_of


@require_safe
def record(request: HttpRequest, pk: int) -> HttpResponse:
    audience = audience_of(request.user)
    if not (records := with_places(_record(audience, pk=pk) if pk <= LARGEST_ID else ())):
        return _follow_retired(request, pk)
    (found,) = records
    opening = found.opening
    opening.book = found.book
    notice = scan_notice(request, opening)
    address = permanent_address(request, found)
    neighbours = list(pairwise(_on_opening(audience, opening=opening.pk)))
    checked = _checked_roles(found)
    context = {
        "record": found,
        "opening": opening,
        "book": found.book,
        "scan_notice": notice,
        "cuts": [] if notice else crops.cuts_of(found),
        "fields": [(field, bool(field.roles) and checked.issuperset(field.roles)) for field in fields(found)],
        "household": household_of(found, request.user, duplicates=True),
        "counterpart": counterpart(found, request.user),
        "courses": course_sizes(found, request.user),
        "previous": next((above for above, below in neighbours if below == pk), None),
        "next": next((below for above, below in neighbours if above == pk), None),
        "document": opening.published_document(),
        "address": address,
        "citation": citation(found, address),
    }
    return render(request, "records/record.html", context)


@prepared
def _record(audience: Audience, *, pk: Slot) -> QuerySet[Record]:
    visible = visibility.visible_records(audience, duplicates=True)
    return visible.select_related("book", "opening").filter(pk=pk)


@prepared
def _on_opening(audience: Audience, *, opening: Slot) -> QuerySet[Record, int]:
    visible = visibility.visible_records(audience, duplicates=True)
    return visible.filter(opening=opening).order_by("position").values_list("pk", flat=True)


def _checked_roles(found: Record) -> set[str]:
    """The columns in which a person has typed or confirmed all of this entry's cells."""
    corrected = corrected_cells(found.opening) if Corrections([found.opening_id]) else None
    if corrected is None:
        return set()
    checked = corrected.in_force
    return {
        role
        for role, addresses in found.cells.items()
        if addresses and all(tuple(address) in checked for address in addresses)
    }


def _follow_retired(request: HttpRequest, pk: int) -> HttpResponse:
    """Redirects a retired id, never permanently: going back to an earlier run revives it."""
    retired = RetiredRecord.objects.filter(pk=pk).first()
    if retired is None:
        raise Http404
    if visibility.visible_records(request.user, duplicates=True).filter(pk=retired.successor or 0).exists():
        return redirect(reverse("record", args=[retired.successor], query={"retired": pk}))
    return redirect(reverse("opening", args=[retired.opening_id], query={"retired": pk}))
