"""The search page's form, drawn from the one definition of the filters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe
from django.utils.translation import get_language, gettext

from records.filters.fields import PlacesField
from records.filters.moves import CROSSINGS
from records.filters.records import RecordFilters
from records.filters.selection import Selection
from records.models import Book, Parish
from records.pages import wording
from records.store.editions import for_each_edition
from records.store.places import places_by_id

# The rest, which charts and scripts use, travel as hidden fields and show as chips.
CONTROLS = (
    *("q", "exact", "parish", "place", "direction", "year_min", "year_max"),
    *("given_names", "patronymic", "surname"),
    *("sex", "occupation", "village", "birth_date", "birth_year_min", "birth_year_max", "order"),
)


@dataclass(frozen=True, slots=True)
class Control:
    name: str
    label: str
    value: str
    errors: list[str]
    options: str  # as tags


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
        """The filters that have no control. Refused ones are dropped, or they could not be removed."""
        others = (name for name in self.filters.fields if name not in CONTROLS and name not in self.problems)
        return [(name, self._text(name)) for name in others if self._text(name)]

    @property
    def complaints(self) -> list[tuple[str, str]]:
        fields = self.filters.fields  # the only other parameter is the cursor
        return [
            (str(fields[name].label if name in fields else gettext("Pages")), " ".join(messages))
            for name, messages in self.problems.items()
        ]

    def _text(self, name: str) -> str:
        value = self.filters[name].data
        return "true" if value is True else str(value or "")

    def _options(self, name: str) -> str:
        field, chosen = self.filters.fields[name], self._text(name)
        if isinstance(field, forms.ChoiceField):
            tags = _tags((key, label) for key, label in _choices(field).items() if key)
        elif isinstance(field, PlacesField):
            tags = _place_tags(get_language(), name == "parish")
        else:
            return ""
        value = format_html('value="{}"', chosen)
        if chosen and value not in tags:  # several places, a parish without books, or a mistake
            named = _place_names(chosen.split(",")) if name not in self.problems else ""
            tags = _tags([(chosen, named or chosen)]) + tags
        return mark_safe(tags.replace(value, f"{value} selected", 1))


def _tags(options: Iterable[tuple[str, str]]) -> str:
    return format_html_join("", '<option value="{}">{}</option>', options)


@for_each_edition
def _place_tags(_language: str, with_books: bool) -> str:
    """The places as options. Kept, since sorting and escaping a thousand names outlasts the search."""
    places = places_by_id()
    ids = set(Book.objects.exclude(parish=None).values_list("parish", flat=True)) if with_books else places
    labels = {pk: _both_names(place) for pk, place in places.items() if pk in ids}
    return _tags(sorted(labels.items(), key=lambda option: wording.alphabetical(option[1])))


def _place_names(ids: Iterable[str]) -> str:
    places = places_by_id()
    return ", ".join(sorted({wording.place_name(places[pk]) for pk in ids if pk in places}))


def _choices(field: Any) -> dict[str, str]:
    return {key: str(label) for key, label in field.choices}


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
        return _place_names(value)
    if isinstance(bound.field, forms.ChoiceField):
        return _choices(bound.field)[value]
    if bound.name == "book":
        return ", ".join(map(str, Book.objects.filter(pk__in=value))) or str(bound.data)
    if bound.name == "crossing":
        return ", ".join(str(CROSSINGS[crossing]) for crossing in value)
    if bound.name in ("known", "unknown"):
        return ", ".join(str(wording.FIELDS.get(name) or bound.form[name].label) for name in value)
    if bound.name == "month":
        return wording.date(None, value, None)
    return str(bound.data)


def _both_names(place: Parish) -> str:
    other = wording.other_name(place)
    return f"{wording.place_name(place)} ({other})" if other else wording.place_name(place)
