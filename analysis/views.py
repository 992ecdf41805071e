"""The study pages. Unlike the API, they ignore parameters that they do not know: other sites add some."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from analysis.assets import script_urls
from analysis.models import BookSummary
from analysis.places import Places
from analysis.study import maps, page
from analysis.study.comparison import MOST_COMPARED, compare
from analysis.study.files import chart_file, downloads
from analysis.study.subject import MAP_STATE, NARROWING, TOWNS, UNITS, AreaStudy, ParishStudy, Study, View
from records.filters.parameters import BadParameters
from records.filters.provinces import AREAS, FINLAND, PROVINCES
from records.filters.records import RecordFilters
from records.filters.selection import Selection
from records.models import Parish
from records.pages.wording import alphabetical

FIELDS = RecordFilters.base_fields | View.base_fields
CARRIED = {"year_min", "year_max", "measure", "towns", *NARROWING}  # from one study to another


@require_safe
def parish(request: HttpRequest, pk: str) -> HttpResponse:
    found, places = get_object_or_404(Parish, pk=pk), Places()
    province = places[pk].province
    context = {
        "parish": found,
        "name": places[pk].name,
        "province": (province, PROVINCES[province]) if province in PROVINCES else None,
    }
    return _study(request, lambda given: ParishStudy(pk, given, request.user, places), "parish-map", context)


@require_safe
def area(request: HttpRequest, slug: str = FINLAND) -> HttpResponse:
    context = {"area": _known(slug), "name": AREAS[slug], "provinces": PROVINCES}
    return _study(request, lambda given: AreaStudy(slug, given, request.user, Places()), "area-map", context)


@require_safe
def area_map(request: HttpRequest, slug: str) -> JsonResponse:
    """One frame of the slider."""
    try:
        return JsonResponse(maps.area_map(AreaStudy(_known(slug), _given(request), request.user, Places())))
    except BadParameters as bad:
        return JsonResponse({"detail": str(bad), "errors": bad.errors}, status=400)


@require_safe
def comparison(request: HttpRequest) -> HttpResponse:
    places, parameters = Places(), _given(request)
    wanted = parameters.pop("parish", [])
    context = _form(request)
    chosen: list[str] = []
    try:
        chosen = Selection({"parish": wanted}).values.get("parish", [])
        if len(chosen) > MOST_COMPARED:
            raise BadParameters({"parish": [_("Give at most %(most)d values.") % {"most": MOST_COMPARED}]})
        studies = [ParishStudy(one, parameters, request.user, places) for one in chosen]
        context["rows"], context["charts"] = compare(studies)
    except BadParameters as bad:
        context["problems"] = _problems(bad)
    if context.get("rows"):
        if "download" in studies[0].view:
            return chart_file(request, studies[0], context["charts"])
        context |= {
            "study": studies[0],
            "made_up": any(map(page.is_made_up, studies)),
            "scripts": script_urls(),
        }
        names = ", ".join(study.name for study in studies)
        context["data"] = page.script_data(studies[0], context["charts"], names, context["made_up"])
    read = set(BookSummary.objects.exclude(parish=None).values_list("parish", flat=True)) - set(chosen)
    context["chosen"] = [places[one] for one in chosen]
    if len(chosen) < MOST_COMPARED:
        context["others"] = sorted((places[one] for one in read), key=lambda place: alphabetical(place.name))
    return render(request, "analysis/compare.html", context, status=400 if "problems" in context else 200)


def _study(
    request: HttpRequest, make: Callable[[QueryDict], Study], map_script: str, context: dict[str, Any]
) -> HttpResponse:
    context |= _form(request)
    try:
        study = make(_given(request))
        context |= page.gather(study)
    except BadParameters as bad:
        return render(request, "analysis/study.html", context | {"problems": _problems(bad)}, status=400)
    if "download" in study.view:
        return chart_file(request, study, [*context["charts"].values(), *context.get("map_tables", [])])
    context |= {
        "downloads": downloads(study),
        "scripts": script_urls(map_script if study.by_year else ""),
        "map_state": {name: study.view.get(name, "") for name in MAP_STATE},
    }
    return render(request, "analysis/study.html", context)


def _known(slug: str) -> str:
    if slug != FINLAND and slug not in PROVINCES:
        raise Http404
    return slug


def _given(request: HttpRequest, names: Any = FIELDS) -> QueryDict:
    given = QueryDict(mutable=True)
    for name, values in request.GET.lists():
        if name in names and any(values):
            given.setlist(name, values)
    return given


def _problems(bad: BadParameters) -> list[tuple[Any, list[str]]]:
    return [(FIELDS[name].label, messages) for name, messages in bad.errors.items()]


def _form(request: HttpRequest) -> dict[str, Any]:
    """Filters that the form has no field for are kept as ticked boxes."""
    kept = [
        (name, FIELDS[name].label, value)
        for name, values in _given(request, NARROWING - {"q"}).lists()
        for value in filter(None, values)
    ]
    return {
        "units": UNITS,
        "towns": TOWNS,
        "kept": kept,
        "carried": _given(request, CARRIED).urlencode(safe=","),
        "here": f"?{_given(request).urlencode(safe=',')}",
    }
