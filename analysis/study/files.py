"""The files that a study offers: each chart's numbers, and the tables behind the whole page."""

from collections.abc import Iterable

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from analysis.api.tables import as_csv
from analysis.study.charts import BY_YEAR, Chart
from analysis.study.subject import AreaStudy, Study, query
from records.filters.provinces import FINLAND


def chart_file(request: HttpRequest, study: Study, charts: Iterable[Chart]) -> HttpResponse:
    """The chart that `download` names, with a row for each mark. A gap has no value."""
    chart = next((chart for chart in charts if chart.id == study.view["download"]), None)
    if chart is None:
        raise Http404
    columns = (
        "year" if chart.kind in BY_YEAR else "category",
        "series",
        "value",
        "unit",
        "state",
        "note",
        "records_url",
    )
    rows = (
        (category, series.name, mark.value, chart.unit, mark.state, mark.note, url)
        for series in chart.series
        for category, mark in zip(chart.categories, series.marks, strict=True)
        for url in [mark.url and request.build_absolute_uri(mark.url)]
    )
    return HttpResponse(
        as_csv(columns, (dict(zip(columns, row, strict=True)) for row in rows)),
        content_type="text/csv; charset=utf-8",
        headers={
            "Content-Disposition": content_disposition_header(True, f"muutto-{study.id}-{chart.id}.csv")
        },
    )


def downloads(study: Study) -> list[tuple[str, list[tuple[str, str]]]]:
    """What each table is, and its formats with their addresses."""
    years = {name: study.selection.values.get(name) for name in ("year_min", "year_max")}
    given = study.narrowing | years
    of_area = isinstance(study, AreaStudy)
    area = {"area": study.id} if of_area and study.id != FINLAND else {}
    own = query(given | study.own_books)
    records = query(given | study.moves(*study.series)) if of_area else own
    routes = given | (area if of_area else study.own_books) | {"towns": "joined" if study.joined else None}
    kinds = {"csv": "CSV", "geojson": "GeoJSON", "gpkg": "GeoPackage"}
    record_kinds = {"csv": "CSV", "excel.csv": "Excel", "parquet": "Parquet"}

    def csv(address: str, filters: dict) -> list[tuple[str, str]]:
        return [("CSV", f"{address}?{query(filters)}")]

    def routes_file(kind: str) -> str:
        return reverse("routes-file", kwargs={"kind": kind})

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
            [(name, f"{routes_file(kind)}?{query(routes)}") for kind, name in kinds.items()],
        ),
        (_("Moves by origin, destination and year"), csv(routes_file("csv"), routes | {"by": "year"})),
        (_("Coverage and rates by parish and year"), csv(reverse("coverage-file"), years | study.own_books)),
        (
            _("The two books of each route"),
            csv(reverse("agreement-file"), years | (area if of_area else {"either_end": study.id})),
        ),
    ]
