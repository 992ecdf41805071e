"""`/api/v1/flows/`."""

from collections.abc import Callable
from importlib import import_module

import pyarrow as pa
from django.conf import settings
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from analysis.api import tables
from analysis.coverage.states import State
from analysis.flows.annual import annual
from analysis.flows.coverage import SelectedCoverage
from analysis.flows.matrix import agreement, yearly_routes
from analysis.flows.routes import Routes
from analysis.flows.sources import YEAR_FILTERS
from analysis.places import Places, Shown
from analysis.study.subject import TOWNS
from analysis.summaries.topics import MEASURES
from records.api.base import DEFAULT_LIMIT, MOST_RESULTS, PublicView
from records.api.downloads import send_text
from records.api.limits import download_slot, limit_statements
from records.api.schema import PROBLEMS, page_of, parameters_of
from records.filters.fields import choice, number
from records.filters.parameters import BadParameters, StrictForm
from records.filters.records import RecordFilters
from records.filters.selection import Selection

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "geojson": "application/geo+json",
    "gpkg": "application/geopackage+sqlite3",
}
MOST_ROUTES = 10**6  # more than there are pairs of places


class Joining(StrictForm):
    towns = choice("Towns", "`joined` counts a rural parish under its town. `apart` by default.", TOWNS)


class Grouping(Joining):
    by = choice("By", "`year` gives a row for each route and year. For CSV only.", {"year": "Year"})


def _some_filters(name: str, *fields: str) -> type[StrictForm]:
    return type(name, (StrictForm,), {field: RecordFilters.base_fields[field] for field in fields})


CoverageFilters = _some_filters("CoverageFilters", "parish", "province", "direction", *sorted(YEAR_FILTERS))
AgreementFilters = _some_filters("AgreementFilters", "either_end", "area", *sorted(YEAR_FILTERS))


class RoutePaging(Joining):
    limit = number("Limit", f"Results on a page; {DEFAULT_LIMIT} by default.", 1, MOST_RESULTS)
    offset = number("Offset", "From a page's `next`.", high=MOST_ROUTES)


def _year_and_direction() -> dict[str, serializers.Field]:
    return {
        "year": serializers.IntegerField(allow_null=True),
        "direction": serializers.CharField(allow_blank=True),
    }


def _integers(*names: str) -> dict[str, serializers.Field]:
    return {name: serializers.IntegerField() for name in names}


_ANNUAL = inline_serializer(
    "AnnualFlows",
    {
        "results": inline_serializer(
            "AnnualFlow", _year_and_direction() | _integers("records", "persons"), many=True
        ),
        "coverage": inline_serializer(
            "YearCoverage",
            _year_and_direction() | {"state": serializers.ChoiceField([str(state) for state in State])},
            many=True,
            help_text="For a parish, a province or the country: the years that its books cover. "
            "Any other year has no book.",
        ),
    },
)
_ROUTE = inline_serializer(
    "Route",
    {name: serializers.CharField() for name, kind in tables.ROUTES.items() if kind == "str"}
    | _integers(*MEASURES, "years_covered")
    | {"distance_km": serializers.FloatField(allow_null=True), "records_url": serializers.URLField()},
)


class AnnualFlows(PublicView):
    @extend_schema(
        tags=["flows"], parameters=parameters_of(RecordFilters), responses={200: _ANNUAL, **PROBLEMS}
    )
    def get(self, request: Request) -> Response:
        """Records and persons by year and direction: exactly the records that `records/` lists."""
        selection = Selection(request.query_params, request.user)
        results = [
            {"year": year, "direction": direction, "records": count[0], "persons": count[1]}
            for year, direction, count in annual(selection)
        ]
        coverage = [
            {"year": year, "direction": direction, "state": state}
            for (year, direction), state in SelectedCoverage(selection, Places()).by_year().items()
        ]
        return Response({"results": results, "coverage": coverage})


class AnnualFile(PublicView):
    @extend_schema(
        tags=["flows"],
        parameters=parameters_of(RecordFilters),
        responses={(200, "text/csv"): OpenApiTypes.BINARY, **PROBLEMS},
    )
    def get(self, request: Request) -> HttpResponse:
        """The same as CSV, with the sexes."""
        rows = tables.annual_rows(Selection(request.query_params, request.user))
        return _attachment(tables.as_csv(tables.ANNUAL, rows), "annual", "csv")


class RouteList(PublicView):
    @extend_schema(
        tags=["flows"],
        operation_id="flows_routes_list",
        parameters=parameters_of(RecordFilters, RoutePaging),
        responses={200: page_of("Routes", _ROUTE), **PROBLEMS},
    )
    def get(self, request: Request) -> Response:
        """Moves by origin and destination, largest first. A move seen in two selected books counts once."""
        routes, given = _routes(request, RoutePaging)
        start = given.get("offset", 0)
        end = start + given.get("limit", DEFAULT_LIMIT)
        found = routes.largest(end + 1)
        records = request.build_absolute_uri(reverse("api:records"))
        coverage = SelectedCoverage(routes.selection, routes.shown.places)
        results = tables.route_rows(found[start:end], routes.shown, coverage)
        for row in results:
            filters = routes.filters(row["origin"], row["destination"])
            row["records_url"] = f"{records}?{routes.selection.query_string(**filters)}"
        following = replace_query_param(request.build_absolute_uri(), "offset", end) if found[end:] else None
        return Response({"results": results, "next": following})


class RouteFile(PublicView):
    @extend_schema(
        tags=["flows"],
        parameters=parameters_of(RecordFilters, Grouping),
        responses={
            (200, "text/csv"): OpenApiTypes.BINARY,
            (200, CONTENT_TYPES["geojson"]): OpenApiTypes.OBJECT,
            (200, CONTENT_TYPES["gpkg"]): OpenApiTypes.BINARY,
            **PROBLEMS,
        },
    )
    def get(self, request: Request, kind: str) -> HttpResponseBase:
        """Every route of the selection. The GeoPackage also has layers of places and parish areas."""
        routes, given = _routes(request, Grouping)
        if "by" in given:
            if kind != "csv":
                raise BadParameters({"by": ["Routes by year are given as routes.csv."]})
            return _table_file(request, lambda: yearly_routes(routes), "routes-by-year")
        with download_slot(request):  # the whole country's takes seconds
            return _attachment(_route_file(routes, kind), "routes", kind)


class CoverageFile(PublicView):
    @extend_schema(
        tags=["flows"],
        parameters=parameters_of(CoverageFilters),
        responses={(200, "text/csv"): OpenApiTypes.BINARY, **PROBLEMS},
    )
    def get(self, request: Request) -> HttpResponseBase:
        """One row a parish, year and direction: its state, its entries and their rate."""
        CoverageFilters(request.query_params).given()
        coverage = SelectedCoverage(Selection(request.query_params, request.user), Places())
        return _table_file(request, coverage.by_parish, "coverage")


class AgreementFile(PublicView):
    @extend_schema(
        tags=["flows"],
        parameters=parameters_of(AgreementFilters),
        responses={(200, "text/csv"): OpenApiTypes.BINARY, **PROBLEMS},
    )
    def get(self, request: Request) -> HttpResponseBase:
        """What each of a route's two books says of it, in the years when both are read in full."""
        AgreementFilters(request.query_params).given()
        selection = Selection(request.query_params, request.user)
        return _table_file(request, lambda: agreement(selection, Places()), "agreement")


def _table_file(request: Request, table: Callable[[], pa.Table], name: str) -> HttpResponseBase:
    """The table is made before the first byte is sent, so that a query that fails is an error page."""
    with download_slot(request):
        limit_statements(60 * settings.MUUTTO_DOWNLOAD_MINUTES)
        try:
            made = table()
        finally:
            limit_statements(None)
    return send_text(request, tables.csv_pieces(made), CONTENT_TYPES["csv"], f"muutto-{name}.csv")


def _route_file(routes: Routes, kind: str) -> bytes:
    coverage = SelectedCoverage(routes.selection, routes.shown.places)
    rows = tables.route_rows(routes.largest(), routes.shown, coverage)
    if kind == "csv":
        return tables.as_csv(tables.ROUTES, rows)
    lines = tables.route_features(rows, routes.shown)
    if kind == "geojson":
        return tables.as_geojson(lines)
    places = tables.place_features(rows, routes.shown, coverage)
    areas = tables.area_features(places, routes.shown)
    return import_module("analysis.api.geopackage").as_geopackage(lines, places, areas)


def _routes(request: Request, form: type[StrictForm]) -> tuple[Routes, dict]:
    selection = Selection(request.query_params, request.user, also=form.base_fields)
    given = form(request.query_params, also=RecordFilters.base_fields).given()
    parishes = selection.values.get("parish", [])
    shown = Shown(Places(), given.get("towns") == "joined", home=parishes[0] if len(parishes) == 1 else "")
    return Routes(selection, shown), given


def _attachment(content: bytes, name: str, kind: str) -> HttpResponse:
    disposition = f'attachment; filename="muutto-{name}.{kind}"'
    return HttpResponse(
        content, content_type=CONTENT_TYPES[kind], headers={"Content-Disposition": disposition}
    )
