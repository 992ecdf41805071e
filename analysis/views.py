"""The study pages."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from analysis.assets import script_urls
from analysis.models import BookSummary
from analysis.places import Places
from analysis.study import maps, page
from analysis.study.comparison import MOST_COMPARED, compare
from analysis.study.subject import NARROWING, TOWNS, UNITS, AreaStudy, ParishStudy, Study, query
from records.filters.parameters import BadParameters
from records.filters.provinces import AREAS, FINLAND, PROVINCES
from records.filters.records import RecordFilters
from records.filters.selection import Selection
from records.models import Parish
from records.pages.wording import alphabetical


@require_safe
def parish(request: HttpRequest, pk: str) -> HttpResponse:
    found, places = get_object_or_404(Parish, pk=pk), Places()
    province = places[pk].province
    context = {
        "parish": found,
        "name": places[pk].name,
        "province": (province, PROVINCES[province]) if province in PROVINCES else None,
    }
    return _study(request, lambda: ParishStudy(pk, request.GET, request.user, places), "parish-map", context)


@require_safe
def area(request: HttpRequest, slug: str = FINLAND) -> HttpResponse:
    context = {"area": _known(slug), "name": AREAS[slug], "provinces": PROVINCES}
    return _study(request, lambda: AreaStudy(slug, request.GET, request.user, Places()), "area-map", context)


@require_safe
def area_map(request: HttpRequest, slug: str) -> JsonResponse:
    """One frame of the slider."""
    try:
        return JsonResponse(maps.area_map(AreaStudy(_known(slug), request.GET, request.user, Places())))
    except BadParameters as bad:
        return JsonResponse({"detail": str(bad), "errors": bad.errors}, status=400)


@require_safe
def comparison(request: HttpRequest) -> HttpResponse:
    places, parameters = Places(), request.GET.copy()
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
        context["problems"] = bad.errors
    if context.get("rows"):
        context |= {
            "study": studies[0],
            "made_up": any(map(page.is_made_up, studies)),
            "scripts": script_urls(),
        }
        subject = ", ".join(study.name for study in studies)
        context["data"] = page.script_data(studies[0], context["charts"], subject, context["made_up"])
    read = set(BookSummary.objects.exclude(parish=None).values_list("parish", flat=True)) - set(chosen)
    context["chosen"] = [places[one] for one in chosen]
    if len(chosen) < MOST_COMPARED:
        context["others"] = sorted((places[one] for one in read), key=lambda place: alphabetical(place.name))
    return render(request, "analysis/compare.html", context, status=400 if "problems" in context else 200)


def _study(
    request: HttpRequest, make: Callable[[], Study], map_script: str, context: dict[str, Any]
) -> HttpResponse:
    context |= _form(request)
    try:
        study = make()
        context |= page.gather(study)
    except BadParameters as bad:
        return render(request, "analysis/study.html", context | {"problems": bad.errors}, status=400)
    context |= {"downloads": _downloads(study), "scripts": script_urls(map_script if study.by_year else "")}
    return render(request, "analysis/study.html", context)


def _known(slug: str) -> str:
    if slug != FINLAND and slug not in PROVINCES:
        raise Http404
    return slug


def _form(request: HttpRequest) -> dict[str, Any]:
    """Filters that the form has no field for are kept as ticked boxes."""
    kept = [
        (name, RecordFilters.base_fields[name].label, value)
        for name, values in request.GET.lists()
        for value in values
        if value and name in NARROWING - {"q"}
    ]
    return {"units": UNITS, "towns": TOWNS, "kept": kept}


def _downloads(study: Study) -> list[tuple[str, list[tuple[str, str]]]]:
    given = study.narrowing | {name: study.selection.values.get(name) for name in ("year_min", "year_max")}
    own = query(given | study.own_books)
    of_area = isinstance(study, AreaStudy)
    area = {"area": study.id} if of_area and study.id != FINLAND else {}
    records = query(given | study.moves(*study.series)) if of_area else own
    routes = query(
        given | (area if of_area else study.own_books) | {"towns": "joined" if study.joined else None}
    )
    kinds = {"csv": "CSV", "geojson": "GeoJSON", "gpkg": "GeoPackage"}
    record_kinds = {"csv": "CSV", "excel.csv": "Excel", "parquet": "Parquet"}
    return [
        (
            _("The records behind this study"),
            [
                (name, f"{reverse('api:download', kwargs={'format': kind})}?{records}")
                for kind, name in record_kinds.items()
            ],
        ),
        (
            _("Entries by year, as the books have them"),
            [("CSV", f"{reverse('annual-flows-file')}?{own}"), ("JSON", f"{reverse('annual-flows')}?{own}")],
        ),
        (
            _("Moves by origin and destination"),
            [
                (name, f"{reverse('routes-file', kwargs={'kind': kind})}?{routes}")
                for kind, name in kinds.items()
            ],
        ),
    ]
