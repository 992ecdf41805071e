"""The list of records: any selection that the API's filters can make, a page at a time."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from records.filters.parameters import BadParameters
from records.filters.records import RecordFilters
from records.filters.selection import MOVERS, Count, Selection
from records.models import Book, Record
from records.pages.rows import Row, row_of
from records.pages.search_form import SearchForm, chips
from records.search.paging import Page
from records.search.ranking import LACKING
from records.search.terms import Match
from records.store.places import with_places

OWN_PARAMETERS = ("cursor",)
MOST_COUNTED_BY_INDEX = 10_000
MATCHES = {
    "exact": _("Written as you typed it"),
    "form": _("Other forms and spellings of the name"),
    "prefix": _("Names that begin the same way"),
    "similar": _("Similar names, perhaps misread or written shorter"),
}


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    given = request.GET.copy()
    for name, values in request.GET.lists():
        if not any(values) or name not in (*RecordFilters.base_fields, *OWN_PARAMETERS):
            del given[name]
    # A form sends its unused fields too, and other sites add their own. An address to keep has neither.
    if len(given) < len(request.GET):
        return redirect(f"{request.path}?{given.urlencode(safe=',')}".rstrip("?"))
    try:
        selection = Selection(given, request.user, also=OWN_PARAMETERS)
        page = selection.page(given.get("cursor", ""))
    except BadParameters as refusal:
        form = SearchForm(RecordFilters(given, OWN_PARAMETERS), refusal.errors)
        return render(request, "records/search.html", {"form": form}, status=400)
    whole = not (page.next or page.previous or "cursor" in given)
    count = Count(len(page.records), True) if whole else _count(selection)
    context = {
        "form": SearchForm(selection.form),
        "selection": selection,
        "chips": chips(selection),
        "page": page,
        "groups": _groups(selection, page),
        "count": count,
        "movers": _movers(selection, page.records if whole else None) if count.exact else None,
        "query": selection.query_string(),
        "from_other_end": _from_other_end(selection),
        "collection_is_empty": not page.records and not Book.objects.exists(),
    }
    return render(request, "records/search.html", context)


def _from_other_end(selection: Selection) -> str:
    """The same moves as the other parishes' books would have them, as a query string."""
    values = selection.values
    if not values.keys() & {"parish", "place"}:
        return ""
    direction = {"in": "out", "out": "in"}.get(values.get("direction", ""))
    return selection.query_string(parish=values.get("place"), place=values.get("parish"), direction=direction)


def _count(selection: Selection) -> Count:
    """Counts further where an index leads straight to the rows."""
    names = selection.values.keys() - {"order"}
    quick = not selection.search and (not names or names & {"parish", "place", "book", "counted"})
    return selection.count(MOST_COUNTED_BY_INDEX) if quick else selection.count()


def _movers(selection: Selection, all_records: list[Record] | None) -> dict[str, int]:
    """The totals that a chart's bar shows, where it leads here."""
    if all_records is None:
        totals = selection.movers()
    else:
        totals = [sum(getattr(record, name) or 0 for record in all_records) for name in MOVERS]
    return {f"all_{name}": total for name, total in zip(MOVERS, totals, strict=True)}


def _groups(selection: Selection, page: Page) -> list[tuple[Any, list[Row]]]:
    """The page's records under a heading for each way of matching, with the matching words highlighted."""
    wanted = selection.query.highlights if selection.query else lambda word: False
    lacking = _lacking(selection, page)
    by_match = groupby(with_places(page.records), lambda record: page.matches.get(record.pk, ""))
    return [
        (MATCHES.get(match, ""), [row_of(record, wanted, lacking.get(record.pk, ())) for record in records])
        for match, records in by_match
    ]


def _lacking(selection: Selection, page: Page) -> dict[int, list[str]]:
    """The words of the query that each record is listed without."""
    if not selection.asks_name or page.worst < Match.PARTIAL:
        return {}
    return {
        pk: [
            word.capitalize()
            for word, _, verdict in (each.rpartition(":") for each in own["match_words"].split())
            if verdict in LACKING
        ]
        for pk, own in selection.explanations(page).items()
    }
