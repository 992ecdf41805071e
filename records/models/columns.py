"""Makes a model's fields from declared columns, and reads those columns back."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

from django.db import models

from records.domain.tables import Columns, columns_of

Model = TypeVar("Model", bound=type[models.Model])

_FIELDS: dict[str, Callable[[Any], models.Field]] = {
    "integer": lambda default: models.PositiveSmallIntegerField(**_null_or(default)),
    "number": lambda default: models.FloatField(**_null_or(default)),
    "boolean": lambda default: models.BooleanField(**_null_or(default)),
    "string": lambda _: models.TextField(blank=True),
    "object": lambda _: models.JSONField(default=dict),
}


def storing(declared: type, **special: models.Field) -> Callable[[Model], Model]:
    """Gives a model a field for each column of a dataclass: the usual one of its kind, or a `special` one.

    The model declares its foreign keys itself.
    """

    def add_fields(model: Model) -> Model:
        for column, field in zip(columns_of(declared), fields(declared), strict=True):
            if not column.refers:
                stored = special.get(column.name) or _FIELDS[column.kind](field.default)
                stored.contribute_to_class(model, column.name)
        return model

    return add_fields


def column_values(rows: models.QuerySet, columns: Columns) -> models.QuerySet:
    return rows.values_list(*(column.source or column.name for column in columns))


def as_dicts(rows: models.QuerySet, columns: Columns) -> list[dict[str, Any]]:
    names = [column.name for column in columns]
    return [dict(zip(names, row, strict=True)) for row in column_values(rows, columns)]


def _null_or(default: Any) -> dict[str, Any]:
    return {"null": True} if default is None else {"default": default}
