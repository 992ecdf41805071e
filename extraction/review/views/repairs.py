"""The screen on which a reviewer repairs a page's entries and columns."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.postgres.forms import SimpleArrayField
from django.core.exceptions import BadRequest
from django.db.models.functions import Now
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from extraction.models import PUBLISH, READ_REPAIR, Job
from extraction.review import correcting, repairing
from extraction.review.access import ReviewerRequest, for_reviewers
from extraction.review.entries import WrittenPage
from records.domain.repairs.columns import positions
from records.domain.repairs.geometry import column_edges, is_outlined, row_edges, rows_of
from records.models import Correction, Opening
from records.store.visibility import can_see_cells, can_see_scan

LISTED_CHANGES = 30
FURTHEST = 2**20  # pixels
OF_AN_ENTRY = {"join": repairing.join, "strike": repairing.strike, "keep": repairing.keep}


class Action(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in ("add", "split", "columns", *OF_AN_ENTRY)])
    version = forms.IntegerField()  # of the page as the reviewer saw it
    entry = forms.CharField(required=False)
    table = forms.IntegerField(required=False, min_value=0)
    # A box to add, a point to split at, or each column edge.
    at = SimpleArrayField(
        forms.IntegerField(min_value=-FURTHEST, max_value=FURTHEST), required=False, max_length=200
    )
    carry = forms.BooleanField(required=False)


def page_in_sight(request: HttpRequest, pk: int) -> WrittenPage:
    opening = get_object_or_404(Opening.objects.select_related("book"), pk=pk)
    if not (can_see_cells(request.user, opening) and (document := opening.published_document())):
        raise Http404
    return WrittenPage(document)


def is_pending(opening: Opening) -> bool:
    """Whether a worker has yet to bring the records up to date with the corrections."""
    jobs = Job.objects.filter(book=opening.book_id, run=None).unfinished()
    return (
        jobs.filter(function=PUBLISH, not_before__lte=Now()).exists()
        or jobs.filter(function=READ_REPAIR, opening=opening).exists()
    )


@for_reviewers
def repair(request: ReviewerRequest, pk: int) -> HttpResponse:
    if "pending" in request.GET:
        opening = get_object_or_404(Opening, pk=pk)
        return JsonResponse({"pending": can_see_cells(request.user, opening) and is_pending(opening)})
    page = page_in_sight(request, pk)
    if request.method == "POST":
        return HttpResponseRedirect(_act(request, page))
    changes = page.opening.corrections.exclude(state=Correction.State.SUGGESTED).select_related(
        "author", "closed_by"
    )
    own = changes.filter(author=request.user, state=Correction.State.STANDING)
    context = {
        "opening": page.opening,
        "page": page,
        "has_scan": can_see_scan(request.user, page.opening),
        "drawable": all(is_outlined(table) for table in page.cells.tables if table.cells),
        "entries": sum(item.is_entry for item in page.items),
        "tables": _tables(page),
        "pending": is_pending(page.opening),
        "changes": changes[:LISTED_CHANGES],
        "last": max(own, key=lambda correction: correction.turn, default=None),
    }
    return render(request, "review/repair.html", context)


def _act(request: ReviewerRequest, page: WrittenPage) -> str:
    """Do what was asked, and give the address to go on from."""
    form = Action(request.POST)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    asked, here = form.cleaned_data, reverse("review:repair", args=[page.opening.pk])
    try:
        made = correcting.repair(
            lambda: _drafts(request, page.opening, asked), page.opening, author=request.user
        )
    except correcting.CorrectionError as error:
        messages.error(request, str(error))
        return f"{here}#{asked['entry']}" if page.find(asked["entry"]) else here
    if others := sum(correction.opening_id != page.opening.pk for correction in made):
        messages.success(
            request,
            ngettext("%d other page got these columns.", "%d other pages got these columns.", others)
            % others,
        )
    elif asked["carry"]:
        messages.info(request, _("No other page of this form needed them."))
    bands = made[0].repair.bands
    key = (
        f"{bands[0].table}-{bands[0].first_row}"
        if bands
        else asked["entry"]
        if page.find(asked["entry"])
        else ""
    )
    if bands and bands[0].top:
        after = WrittenPage(page.document)
        key = next((item.key for item in after.items if item.fills(bands[0])), "")
    if key and asked["action"] == "add":
        return reverse("review:entry", args=[page.opening.pk, key], query={"next": f"{here}#{key}"})
    return f"{here}#{key}"


def _drafts(request: ReviewerRequest, opening: Opening, asked: dict[str, Any]) -> list[Correction]:
    page = page_in_sight(request, opening.pk)  # anew, now that it is locked
    if asked["version"] != page.version:
        raise correcting.ConflictError(_("The page has changed meanwhile. Look at it, and try again."))
    action, at = asked["action"], tuple(asked["at"])
    if (at or action in ("add", "columns")) and not can_see_scan(request.user, opening):
        raise correcting.CorrectionError(_("That needs the scan, which you may not see."))
    if action == "columns":
        return repairing.columns(page, asked["table"] or 0, at, request.user, carry=asked["carry"])
    if action == "add" and len(at) == 4:
        return [repairing.add(page, at)]
    if (item := page.find(asked["entry"])) is None or action == "add" or len(at) not in (0, 2):
        raise correcting.CorrectionError(_("Choose an entry first."))
    return [repairing.split(page, item, at or None) if action == "split" else OF_AN_ENTRY[action](page, item)]


def _tables(page: WrittenPage) -> list[dict[str, Any]]:
    """What the script needs to draw on each table."""
    return [
        {
            "index": index,
            "rows": sorted(
                {edge for row in rows_of(table).values() for edge in row_edges(row)},
                key=lambda edge: edge[0][1],
            ),
            "edges": (edges := column_edges(table)),
            "xs": positions(edges),
        }
        for index, table in enumerate(page.cells.tables)
        if is_outlined(table)
    ]
