"""The gazetteer as GeoJSON."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from records.api.base import PublicView
from records.api.schema import PROBLEMS, parameters_of
from records.filters.fields import LONGEST_QUERY, FlagField, choice, several
from records.filters.parameters import SpatialForm, StrictForm, places_in_area
from records.filters.provinces import AREAS, in_area
from records.models import Book, Parish, PlaceName
from records.models.places import LATITUDE, LONGITUDE

GEOJSON = "application/geo+json"
PROPERTIES = ("id", "name_fi", "name_sv", "kind", "region", "symbolic", "rural_parish_of", "has_books")

FEATURE = inline_serializer(
    "ParishFeature",
    {
        "type": serializers.CharField(),
        "id": serializers.CharField(),
        "geometry": serializers.DictField(help_text="A point: today's centre, not the church."),
        "properties": serializers.DictField(help_text=", ".join(PROPERTIES)),
    },
)
COLLECTION = inline_serializer(
    "Parishes", {"type": serializers.CharField(), "features": serializers.ListField(child=FEATURE)}
)


class ParishFilters(SpatialForm):
    q = forms.CharField(max_length=LONGEST_QUERY, help_text="A part of any name that the place goes by.")
    kind = several("Kind", "What the place is.", ("parish", "town", "abroad"))
    area = choice("Area", "A province, Finland or abroad.", AREAS)
    has_books = FlagField(help_text="Only parishes that have books in this portal.")


class ParishList(PublicView):
    @extend_schema(
        operation_id="parishes_list",
        summary="Parishes, towns and places abroad, all on one page",
        parameters=parameters_of(ParishFilters),
        responses={(200, GEOJSON): COLLECTION, **PROBLEMS},
    )
    def get(self, request: Request) -> Response:
        given = ParishFilters(request.GET).given()
        area = places_in_area(given)
        places = Parish.objects.all() if area is None else area
        if q := given.get("q"):
            known_as = PlaceName.objects.filter(name__icontains=q).values("parish")
            places = places.filter(Q(name_fi__icontains=q) | Q(name_sv__icontains=q) | Q(id__in=known_as))
        if "kind" in given:
            places = places.filter(kind__in=given["kind"])
        if "area" in given:
            places = places.filter(in_area(given["area"]))
        if "has_books" in given:
            places = places.filter(id__in=Book.objects.values("parish"))
        return Response({"type": "FeatureCollection", "features": features(places)}, content_type=GEOJSON)


class ParishDetail(PublicView):
    @extend_schema(summary="One place", responses={(200, GEOJSON): FEATURE, **PROBLEMS})
    def get(self, request: Request, pk: str) -> Response:
        StrictForm(request.GET).given()
        if not (found := features(Parish.objects.filter(pk=pk))):
            raise NotFound
        return Response(found[0], content_type=GEOJSON)


def features(places: QuerySet[Parish]) -> list[dict[str, Any]]:
    places = places.annotate(has_books=Exists(Book.objects.filter(parish=OuterRef("pk"))))
    return [
        {
            "type": "Feature",
            "id": properties[0],
            "geometry": {"type": "Point", "coordinates": [x, y]},
            "properties": dict(zip(PROPERTIES, properties, strict=True)),
        }
        for x, y, *properties in places.order_by("id").values_list(LONGITUDE, LATITUDE, *PROPERTIES)
    ]
