"""Describes a table's columns once, for its model, its files, the API and the data dictionary."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args, get_origin

Kind = Literal["integer", "number", "string", "boolean", "object"]  # as in JSON Schema and Frictionless
_KINDS: dict[Any, Kind] = {int: "integer", float: "number", str: "string", bool: "boolean"}


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    description: str
    source: str = ""  # the lookup on the model, where it is not the name
    refers: str = ""  # the table whose id it holds


Columns = tuple[Column, ...]


def column(description: str, default: Any = None, refers: str = "") -> Any:
    """Declares a dataclass field as a column. A default of `dict` gives each row an empty one."""
    metadata = {"description": description, "refers": refers}
    if default is dict:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def columns_of(declared: type) -> Columns:
    """The columns of a dataclass whose fields were declared with `column`."""
    return tuple(Column(each.name, _kind(each.type), **each.metadata) for each in fields(declared))


def spliced(*columns: Column, after: dict[str, Column]) -> Columns:
    """The columns in order, with each one of `after` put behind the column that its key names."""
    ordered = list(columns)
    for name, later in after.items():
        ordered.insert([each.name for each in ordered].index(name) + 1, later)
    return tuple(ordered)


def _kind(annotation: Any) -> Kind:
    optional = type(None) in get_args(annotation)
    plain = get_args(annotation)[0] if optional else annotation
    return "object" if get_origin(plain) else _KINDS[plain]
