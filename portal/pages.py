"""The pages that belong to the whole site."""

from collections import Counter
from typing import Any

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from django.views.generic import TemplateView
from django.views.i18n import set_language

from analysis.summaries.counts import AreaCounts, Window
from analysis.summaries.moves import NO_YEAR
from analysis.summaries.topics import Topic
from records.filters.provinces import FINLAND
from records.models import Book
from records.store.visibility import Visitor


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    books = Book.objects.aggregate(books=Count("pk"), parishes=Count("parish", distinct=True))
    return render(request, "portal/home.html", books | _holdings(request.user))


def _holdings(visitor: Visitor) -> dict[str, Any]:
    """The home page's counts, from the summaries: counting the records would take seconds."""
    by_year: Counter[int] = Counter()
    for (_direction, stage, year), count in (
        AreaCounts(FINLAND, Window.of(visitor)).yearly(Topic.STAGE).items()
    ):
        if stage != "duplicate":
            by_year[year] += count[0]
    years = [year for year in +by_year if year != NO_YEAR]
    if not years:
        return {"records": by_year.total()}
    decades = {
        first: sum(by_year[year] for year in range(first, first + 10))
        for first in range(min(years) // 10 * 10, max(years) + 1, 10)
    }
    return {
        "records": by_year.total(),
        "first_year": min(years),
        "last_year": max(years),
        "decades": decades.items(),
        "fullest_decade": max(decades.values()),
    }


urlpatterns = [
    path("", home, name="home"),
    path("about/", TemplateView.as_view(template_name="portal/about.html"), name="about"),
    path("robots.txt", TemplateView.as_view(template_name="portal/robots.txt", content_type="text/plain")),
    # A token would put a cookie on every visitor, to guard nothing but the choice of language.
    path("language/", csrf_exempt(set_language), name="set-language"),
]
