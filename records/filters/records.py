"""The one definition of the record filters, for pages, the API, downloads and charts.

`RecordFilters` reads them and `conditions` says what they mean. `Selection` applies them.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from django import forms
from django.db.models import Q
from django.db.models.lookups import Exact, GreaterThanOrEqual, LessThanOrEqual
from django.utils.translation import gettext_lazy as _

from records.filters.fields import (
    LARGEST_ID,
    FlagField,
    ListField,
    PlacesField,
    WordsField,
    choice,
    number,
    several,
)
from records.filters.moves import MoveFilters, move_conditions
from records.filters.occupations import OccupationFilters, occupation_conditions
from records.filters.parameters import SpatialForm, places_in_area
from records.models.records import YEAR_ORDER
from records.search.query import WORD_FILTERS

DIRECTIONS = {"in": _("Arrivals"), "out": _("Departures")}

UNKNOWN = {
    **{
        name: Q((f"{name}__isnull", True))
        for name in ("year", "month", "parish", "place", "age", "birth_year")
    },
    **{name: Q((name, "")) for name in ("direction", "sex", "place_text", "village")},
    "name": Q(name_text=""),
    "occupation": Q(title=""),
    "distance": Q(distance_km__isnull=True),
    "count": Q(inferred__has_key="persons"),
}


class RecordFilters(MoveFilters, OccupationFilters, SpatialForm):
    q = WordsField(
        label=_("Name"),
        help_text="Words of a name in any order, form or spelling, and of the farm, village or notes. "
        "`*` is any letters.",
    )
    given_names = WordsField(label=_("Given names"), help_text="As `q`, in one person's given names.")
    patronymic = WordsField(label=_("Patronymic"), help_text="As `q`, in that person's patronymic.")
    surname = WordsField(label=_("Surname"), help_text="As `q`, in that person's own or family's surname.")
    exact = FlagField(label=_("Exact spelling only"), help_text="Match the words only as they are typed.")
    parish = PlacesField(label=_("Parish"), help_text="Whose book: gazetteer ids.")
    place = PlacesField(label=_("Other place"), help_text="The other end of the move: gazetteer ids.")
    direction = choice(_("Direction"), "Seen from the parish that kept the book.", DIRECTIONS)
    year = number(_("Year"), "The year in which the parish entered the move.")
    year_min = number(_("From year"), "This year or later.")
    year_max = number(_("To year"), "This year or earlier.")
    month = number(_("Month"), "The month of the entry.", 1, 12)

    sex = choice(_("Sex"), "Of the named person.", {"male": _("Male"), "female": _("Female")})
    occupation = WordsField(
        label=_("Occupation"), help_text="Words of the title or occupation, in either language."
    )
    village = WordsField(
        label=_("Village or farm"), help_text="Words of the village or farm, and its number."
    )
    birth_date = forms.DateField(
        label=_("Date of birth"),
        input_formats=["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y"],
        help_text="`1861-03-24` or `24.3.1861`.",
    )
    birth_year = number(_("Year of birth"), "Born in this year.")
    birth_year_min = number(_("Born from"), "Born in this year or later.")
    birth_year_max = number(_("Born until"), "Born in this year or earlier.")
    birth_place = PlacesField(label=_("Place of birth"), help_text="Gazetteer ids.")
    age_min = number(_("Age from"), "At least this old at the move.")
    age_max = number(_("Age to"), "At most this old at the move.")

    distance_min = forms.FloatField(
        label=_("Distance from (km)"), min_value=0, help_text="At least this many kilometres."
    )
    distance_max = forms.FloatField(
        label=_("Distance under (km)"), min_value=0, help_text="Less than this many kilometres."
    )
    spatial_end = choice(
        _("Distance and box apply to"),
        "Which end `near` and `bbox` test; `parish` by default.",
        {"parish": _("Parish"), "place": _("Other place")},
    )

    book = ListField(
        forms.IntegerField(min_value=0, max_value=LARGEST_ID), label=_("Book"), help_text="Book ids."
    )
    opening = number(_("Opening"), "An opening's id.", high=LARGEST_ID)
    household = number(_("Household"), "The id of a household's first record.", high=LARGEST_ID)
    direction_known = choice(
        _("Direction known"),
        "Short for `known=direction` or `unknown=direction`.",
        {"true": _("Yes"), "false": _("No")},
    )
    known = several(_("Known"), "All of these are known.", UNKNOWN)
    unknown = several(_("Unknown"), "All of these are unknown.", UNKNOWN)
    duplicates = choice(
        _("Duplicates"),
        "Records of pages that were filmed twice are left out by default.",
        {"exclude": _("Left out"), "include": _("Included"), "only": _("Only duplicates")},
    )
    order = choice(
        _("Order"),
        "Of a list. By default best matches first, and then by id.",
        {"id": _("As in the books"), "year": _("By year"), "name": _("By surname")},
    )

    def clean(self) -> None:
        super().clean()
        for name in ("year", "birth_year", "age", "distance"):
            low, high = self.cleaned_data.get(f"{name}_min"), self.cleaned_data.get(f"{name}_max")
            if low is not None and high is not None and low > high:
                self.add_error(f"{name}_max", _("The range ends before it begins."))


LOOKUPS = {
    **{name: name for name in ("direction", "year", "month", "sex", "birth_year", "opening")},
    **{name: f"{name}__in" for name in ("parish", "place", "birth_place", "book")},
    **{f"{name}_min": f"{name}__gte" for name in ("year", "birth_year", "age")},
    **{f"{name}_max": f"{name}__lte" for name in ("year", "birth_year", "age")},
    "distance_min": "distance_km__gte",
    "distance_max": "distance_km__lt",
}
# These ask about a person. The rest ask about the move.
PERSONAL = {"sex", "birth_date", "birth_year", "birth_year_min", "birth_year_max", "age_min", "age_max"}
INDEXED_YEARS = {"year": Exact, "year_min": GreaterThanOrEqual, "year_max": LessThanOrEqual}
RULES: dict[str, Callable[[Any], Q]] = {
    "birth_date": lambda day: Q(birth_year=day.year, birth_month=day.month, birth_day=day.day),
    "household": lambda first: Q(household=first) | Q(id=first),
    "direction_known": lambda known: ~UNKNOWN["direction"] if known == "true" else UNKNOWN["direction"],
    "unknown": lambda names: Q(*(UNKNOWN[name] for name in names)),
    "known": lambda names: Q(*(~UNKNOWN[name] for name in names)),
}


def detail_conditions(values: Mapping[str, Any]) -> Iterator[Q]:
    """The filters that test columns. Those of sex, birth and age hold for persons as for records."""
    for name, value in values.items():
        if name in LOOKUPS:
            yield Q((LOOKUPS[name], value))
        elif name in RULES:
            yield RULES[name](value)


def conditions(values: Mapping[str, Any]) -> Iterator[Q]:
    """The filters as conditions. The embargo and the words of a search are added elsewhere."""
    yield from detail_conditions(values)
    for name, value in values.items():
        # Said again as the index of a parish's years has it, or the whole country's years are read.
        if name in INDEXED_YEARS and "parish" in values and WORD_FILTERS.isdisjoint(values):
            yield Q(INDEXED_YEARS[name](YEAR_ORDER, value))
    yield from move_conditions(values)
    yield from occupation_conditions(values)
    if (area := places_in_area(values)) is not None:
        yield Q((values.get("spatial_end", "parish") + "__in", list(area.values_list("id", flat=True))))
    duplicates = values.get("duplicates", "only" if values.get("stage") == "duplicate" else "exclude")
    if duplicates != "include":
        yield Q(duplicate=duplicates == "only")
