"""The template library for the admin's front page: the state of the archive, and what to do next."""

from collections import Counter
from typing import Any

from django import template
from django.db.models import Count, Exists, OuterRef, QuerySet, Sum
from django.http import HttpRequest

from extraction.admin.base import operator
from extraction.admin.troubles import TROUBLES, with_troubles
from records.models import Book, CataloguedBook, Correction, Opening
from records.models.prepared import prepared
from records.store.visibility import Audience, audience_of

SUMMED = ("n_records", "n_usable", "n_names_in_doubt", "closed")

register = template.Library()


@register.inclusion_tag("admin/operating/overview.html")
def archive_overview(request: HttpRequest) -> dict[str, Any]:
    rows = _books(audience_of(operator(request)))
    totals = {name: sum(getattr(row, name) for row in rows) for name in SUMMED}
    counts, one = Counter(row.trouble for row in rows), {row.trouble: row for row in rows}
    missing = CataloguedBook.objects.exclude(Exists(Book.objects.filter(catalogued=OuterRef("pk"))))
    return totals | {
        "books": len(rows),
        "opening_count": Opening.objects.count(),
        "usable_share": totals["n_usable"] / totals["n_records"] if totals["n_records"] else None,
        "unusable": sum(
            bool(row.published_run and not row.n_usable and (row.n_records or not row.n_copies))
            for row in rows
        ),
        "troubles": [
            (trouble, counts[place], one[place].title, trouble.address(one[place]))
            for place, trouble in enumerate(TROUBLES)
            if counts[place]
        ],
        "suggestions": Correction.objects.filter(state=Correction.State.SUGGESTED).count(),
        "has_catalogue": CataloguedBook.objects.exists(),
        "missing": missing.aggregate(books=Count("pk"), images=Sum("image_count", default=0)),
    }


@prepared
def _books(audience: Audience) -> QuerySet[Book, Any]:
    books = with_troubles(Book.objects.order_by(), audience)
    return books.values_list(
        "trouble", "pk", "slug", "title", "published_run", "n_copies", *SUMMED, named=True
    )
