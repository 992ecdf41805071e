"""A record's own page."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from records.linking.links import counterpart
from records.models import Record, RetiredRecord
from records.pages import crops
from records.pages.citation import citation, permanent_address
from records.pages.fields import fields
from records.pages.household import household_of
from records.pages.scans import scan_notice
from records.pages.wording import place_name
from records.store import visibility
from records.store.corrections import Corrections, corrected_cells

YEARS_APART = 2  # between one move's two entries, allowing for a late certificate or a misread year


@require_safe
def record(request: HttpRequest, pk: int) -> HttpResponse:
    visible = visibility.visible_records(request.user, duplicates=True).select_related(
        "book", "parish", "place"
    )
    found = visible.select_related("opening", "birth_place").filter(pk=pk).first()
    if found is None:
        return _follow_retired(request, pk)
    opening = found.opening
    notice = scan_notice(request, opening)
    address = permanent_address(request, found)
    neighbours = visible.filter(opening=opening)
    checked = _checked_roles(found)
    context = {
        "record": found,
        "opening": opening,
        "book": found.book,
        "scan_notice": notice,
        "cuts": [] if notice else _cuts(found),
        "fields": [(field, bool(field.roles) and checked.issuperset(field.roles)) for field in fields(found)],
        "household": household_of(found, visible),
        "counterpart": counterpart(found, request.user),
        "onward": _onward(found),
        "previous": neighbours.filter(position__lt=found.position).order_by("-position").first(),
        "next": neighbours.filter(position__gt=found.position).order_by("position").first(),
        "document": opening.published_document(),
        "address": address,
        "citation": citation(found, address),
    }
    return render(request, "records/record.html", context)


def _onward(found: Record) -> list[tuple[str, str]]:
    """The searches that a family historian would make next."""
    name = " ".join(filter(None, (found.given_names.partition(" ")[0], found.surname or found.patronymic)))
    if not name:
        return []
    searches: list[tuple[str, dict[str, Any]]] = []
    if found.place and found.year and found.place.books.exists():
        label = _("%(name)s in the books of %(parish)s") % {"name": name, "parish": place_name(found.place)}
        years = {"year_min": found.year - YEARS_APART, "year_max": found.year + YEARS_APART}
        searches.append((label, {"q": name, "parish": found.place_id, **years}))
    searches.append((_("%(name)s in all the books") % {"name": name}, {"q": name}))
    if found.surname and found.parish:
        label = _("%(name)s in the books of %(parish)s") % {
            "name": found.surname,
            "parish": place_name(found.parish),
        }
        searches.append((label, {"q": found.surname, "parish": found.parish_id}))
    return [(label, reverse("search", query=query)) for label, query in searches]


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


def _cuts(found: Record) -> list[dict[str, int]]:
    frames = (crops.with_margin(found.opening, box) for box in found.boxes)
    return [
        {"part": part, "width": frame[2] - frame[0], "height": frame[3] - frame[1]}
        for part, frame in enumerate(frames, start=1)
        if frame
    ]


def _follow_retired(request: HttpRequest, pk: int) -> HttpResponse:
    """Redirects a retired id, never permanently: going back to an earlier run revives it."""
    retired = RetiredRecord.objects.filter(pk=pk).first()
    if retired is None:
        raise Http404
    if visibility.visible_records(request.user, duplicates=True).filter(pk=retired.successor or 0).exists():
        return redirect(reverse("record", args=[retired.successor], query={"retired": pk}))
    return redirect(reverse("opening", args=[retired.opening_id], query={"retired": pk}))
