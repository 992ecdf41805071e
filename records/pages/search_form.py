"""The search page's form, drawn from the one definition of the filters."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef
from django.utils.html import format_html_join

from records.filter_fields import PlacesField
from records.filters import RecordFilters
from records.models import Book, Parish
from records.move_filters import CROSSINGS
from records.pages import wording
from records.selection import Selection

# The rest, which charts and scripts use, travel as hidden fields and show as chips.
CONTROLS = (
    *("q", "exact", "parish", "place", "direction", "year_min", "year_max"),
    *("sex", "occupation", "village", "birth_date", "birth_year_min", "birth_year_max", "order"),
)


@dataclass(frozen=True, slots=True)
class Control:
    name: str
    label: str
    value: str
    errors: list[str]
    options: list[tuple[str, str]]

    @property
    def option_tags(self) -> str:
        """A loop in the template would take longer over a thousand places than the search does."""
        tags = ((key, " selected" if key == self.value else "", label) for key, label in self.options)
        return format_html_join("", '<option value="{}"{}>{}</option>', tags)


@dataclass(frozen=True, slots=True)
class Chip:
    label: str
    value: str
    without: str  # the query string with this filter removed


class SearchForm:
    def __init__(self, filters: RecordFilters, problems: Mapping[str, list[str]] | None = None) -> None:
        self.filters = filters
        self.problems = problems or {}

    @cached_property
    def controls(self) -> dict[str, Control]:
        return {
            name: Control(
                name,
                str(self.filters[name].label),
                self._text(name),
                self.problems.get(name, []),
                self._options(name),
            )
            for name in CONTROLS
        }

    @property
    def hidden(self) -> list[tuple[str, str]]:
        """Refused values are dropped, or there would be no way to be rid of them."""
        others = (name for name in self.filters.fields if name not in CONTROLS and name not in self.problems)
        return [(name, self._text(name)) for name in others if self._text(name)]

    @property
    def complaints(self) -> list[tuple[str, str]]:
        return [
            (self.controls[name].label if name in CONTROLS else name, " ".join(messages))
            for name, messages in self.problems.items()
        ]

    def _text(self, name: str) -> str:
        value = self.filters[name].data
        return "true" if value is True else str(value or "")

    def _options(self, name: str) -> list[tuple[str, str]]:
        field = self.filters.fields[name]
        if isinstance(field, forms.ChoiceField):
            return [(key, str(label)) for key, label in field.choices if key]  # type: ignore[union-attr,misc]
        if not isinstance(field, PlacesField):
            return []
        places = [place for place in self._places if name != "parish" or place.has_books]
        options = [(place.pk, _both_names(place)) for place in places]
        chosen = self._text(name)
        if chosen and chosen not in dict(options):  # several places, or a parish without books
            names = {place.pk: wording.place_name(place) for place in self._places}
            options.insert(0, (chosen, ", ".join(names.get(pk, pk) for pk in chosen.split(","))))
        return options

    @cached_property
    def _places(self) -> list[Any]:
        places = Parish.objects.annotate(has_books=Exists(Book.objects.filter(parish=OuterRef("pk"))))
        rows = places.order_by().values_list("pk", "name_fi", "name_sv", "has_books", named=True)
        return sorted(rows, key=lambda place: wording.alphabetical(wording.place_name(place)))  # type: ignore[arg-type]


def chips(selection: Selection) -> list[Chip]:
    """Each filter in words, with the way to remove it."""
    found = []
    for name, value in selection.values.items():
        if name in ("q", "order"):
            continue
        together = ("near", "radius_km") if name in ("near", "radius_km") else (name,)
        bound = selection.form[name]
        found.append(
            Chip(str(bound.label), _in_words(bound, value), selection.query_string(**dict.fromkeys(together)))
        )
    return found


def _in_words(bound: forms.BoundField, value: Any) -> str:
    if value is True:
        return ""
    if isinstance(bound.field, PlacesField):
        return ", ".join(map(wording.place_name, Parish.objects.filter(pk__in=value)))
    if isinstance(bound.field, forms.ChoiceField):
        return str(dict(bound.field.choices)[value])  # type: ignore[arg-type]
    if bound.name == "book":
        return ", ".join(map(str, Book.objects.filter(pk__in=value))) or str(bound.data)
    if bound.name == "crossing":
        return ", ".join(str(CROSSINGS[crossing]) for crossing in value)
    if bound.name in ("known", "unknown"):
        return ", ".join(str(wording.FIELDS.get(name, name)) for name in value)
    if bound.name == "month":
        return wording.date(None, value, None)
    return str(bound.data)


def _both_names(place: Parish) -> str:
    other = wording.other_name(place)
    return f"{wording.place_name(place)} ({other})" if other else wording.place_name(place)
