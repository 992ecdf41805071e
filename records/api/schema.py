"""Describes the API in OpenAPI from the forms and columns that it really uses."""

from typing import Any

from django import forms
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, inline_serializer
from rest_framework import serializers

from records.domain.tables import Columns
from records.filters.fields import MOST_VALUES, ListField

_FIELDS: dict[str, type[serializers.Field]] = {
    "integer": serializers.IntegerField,
    "number": serializers.FloatField,
    "string": serializers.CharField,
    "boolean": serializers.BooleanField,
    "object": serializers.DictField,
}


class ProblemSerializer(serializers.Serializer):
    detail = serializers.CharField()
    errors = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()), required=False, help_text="By parameter."
    )


PROBLEMS = {
    400: OpenApiResponse(ProblemSerializer, "An unknown parameter or a bad value."),
    404: OpenApiResponse(ProblemSerializer, "There is no such thing, or it is under embargo."),
    429: OpenApiResponse(ProblemSerializer, "Too many requests or downloads. See `Retry-After`."),
    503: OpenApiResponse(ProblemSerializer, "The query took too long."),
}


def parameters_of(*form_classes: type[forms.Form]) -> list[OpenApiParameter]:
    return [
        OpenApiParameter(
            name,
            _schema(field),
            description=str(field.help_text),
            **({"style": "form", "explode": False} if isinstance(field, ListField) else {}),  # type: ignore[arg-type]
        )
        for form_class in form_classes
        for name, field in form_class.base_fields.items()
    ]


def serializer_of(name: str, columns: Columns, **more: serializers.Field) -> serializers.Serializer:
    own = {c.name: _FIELDS[c.kind](help_text=c.description, allow_null=c.name != "id") for c in columns}
    return inline_serializer(name, own | more)


def page_of(name: str, result: serializers.Serializer, *links: str) -> serializers.Serializer:
    addresses = {link: serializers.URLField(allow_null=True) for link in ("next", *links)}
    return inline_serializer(name, {"results": serializers.ListField(child=result), **addresses})


def _schema(field: forms.Field) -> dict[str, Any]:
    if isinstance(field, ListField):
        return {"type": "array", "items": _schema(field.item), "maxItems": MOST_VALUES}
    if isinstance(field, forms.ChoiceField):
        return {"type": "string", "enum": [value for value, _ in field.choices if value]}  # type: ignore[union-attr,misc]
    if isinstance(field, forms.BooleanField):
        return {"type": "boolean"}
    if isinstance(field, forms.DateField):
        return {"type": "string", "format": "date"}
    if isinstance(field, forms.IntegerField):
        kind = "number" if isinstance(field, forms.FloatField) else "integer"
        limits = {"type": kind, "minimum": field.min_value, "maximum": field.max_value}
    else:
        limits = {"type": "string", "maxLength": getattr(field, "max_length", None)}
    return {key: value for key, value in limits.items() if value is not None}
