"""Filters that take a record as a move between two places. They name what lies behind each chart."""

from collections.abc import Iterable
from typing import Any

import django_filters as filters
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.db.models.lookups import Exact
from django.utils.translation import gettext_lazy as _

from records.models import Link, Parish, Record
from records.provinces import AREAS, FINLAND, PROVINCES, in_area

Records = QuerySet[Record]

# A record is at the first stage whose condition it meets.
STAGES = {
    "duplicate": (_("Filmed twice"), Q(duplicate=True)),
    "no_year": (_("No year"), Q(year=None)),
    "no_direction": (_("No direction"), Q(direction="")),
    "no_place": (_("No place written"), Q(place=None, place_text="")),
    "unlinked": (_("Place not recognised"), Q(place=None)),
    "no_parish": (_("Book’s parish unknown"), Q(parish=None)),
    "usable": (_("Usable"), Q()),
}
PLACE_KINDS = {
    "parish": _("Rural parish"),
    "undecided": _("Town or its rural parish"),
    "town": _("Town"),
    "abroad": _("Abroad"),
}
CROSSINGS = {"in": _("Into the area"), "out": _("Out of the area"), "within": _("Within the area")}
REPEATS = {"exclude": _("Counted once"), "only": _("Only the second sighting")}
MOVERS = {"male": _("Males"), "female": _("Females"), "unknown": _("Sex not given")}

IS_REPEAT = Exists(Link.objects.filter(arrival=OuterRef("pk")))


def starting_at(places: Iterable[Any]) -> Q:
    return Q(direction="out", parish__in=places) | Q(direction="in", place__in=places)


def ending_at(places: Iterable[Any]) -> Q:
    return Q(direction="in", parish__in=places) | Q(direction="out", place__in=places)


def _ids(condition: Q) -> list[str]:
    return list(Parish.objects.filter(condition).order_by().values_list("pk", flat=True))


def _choice(label: Any, choices: dict[str, Any], help_text: str, method: str) -> filters.ChoiceFilter:
    return filters.ChoiceFilter(
        label=label, choices=list(choices.items()), help_text=help_text, method=method
    )


def _places(label: Any, help_text: str) -> filters.ModelMultipleChoiceFilter:
    return filters.ModelMultipleChoiceFilter(
        label=label, queryset=Parish.objects.all(), help_text=help_text, method="by_end"
    )


class MoveFilters(filters.FilterSet):
    province = _choice(
        _("Province"), PROVINCES, "The province of the parish that kept the book.", "by_province"
    )
    origin = _places(_("From"), "Where the move starts, whichever parish entered it.")
    destination = _places(_("To"), "Where the move ends, whichever parish entered it.")
    either_end = _places(_("From or to"), "Where the move starts or ends.")
    origin_area = _choice(_("From"), AREAS, "The area where the move starts.", "by_end")
    destination_area = _choice(_("To"), AREAS, "The area where the move ends.", "by_end")
    area = _choice(_("Area"), AREAS, "The move starts or ends in this area.", "by_end")
    crossing = filters.MultipleChoiceFilter(
        label=_("Moves"),
        choices=list(CROSSINGS.items()),
        help_text="How the move relates to `area`, which is Finland unless given.",
        method="by_crossing",
    )
    place_kind = _choice(_("Kind of place"), PLACE_KINDS, "What the other end is.", "by_place_kind")
    destination_kind = _choice(_("To"), PLACE_KINDS, "What the move ends at.", "by_destination_kind")
    stage = _choice(
        _("Completeness"),
        {name: label for name, (label, _q) in STAGES.items()},
        "The first thing that keeps a record off the map, or `usable`.",
        "by_stage",
    )
    repeats = _choice(
        _("Moves seen in both books"),
        REPEATS,
        "Arrivals that are linked to a departure in the other parish's book.",
        "by_repeats",
    )
    movers = _choice(_("Movers"), MOVERS, "The entry counts males, females, or neither.", "by_movers")
    direction_known = filters.BooleanFilter(
        label=_("Direction known"), field_name="direction", method="by_direction_known"
    )
    title = filters.CharFilter(
        label=_("Title or occupation"),
        max_length=200,
        help_text="The whole title, in any case.",
        method="by_title",
    )

    def by_province(self, records: Records, _name: str, province: str) -> Records:
        return records.filter(parish__in=_ids(in_area(province)))

    def by_end(self, records: Records, name: str, value: Any) -> Records:
        if not value:
            return records
        places = _ids(in_area(value)) if isinstance(value, str) else [place.pk for place in value]
        if name.startswith("origin"):
            return records.filter(starting_at(places))
        if name.startswith("destination"):
            return records.filter(ending_at(places))
        return records.filter(Q(parish__in=places) | Q(place__in=places))

    def by_crossing(self, records: Records, _name: str, crossings: list[str]) -> Records:
        area = in_area(self.form.cleaned_data.get("area") or FINLAND)
        inside, outside = _ids(area), _ids(~area)
        ends = {"in": (outside, inside), "out": (inside, outside), "within": (inside, inside)}
        condition = Q()
        for origins, destinations in (ends[crossing] for crossing in crossings):
            condition |= starting_at(origins) & ending_at(destinations)
        return records.filter(condition)

    def by_place_kind(self, records: Records, _name: str, kind: str) -> Records:
        return records.filter(_place_is(kind))

    def by_destination_kind(self, records: Records, _name: str, kind: str) -> Records:
        arrived = Q(direction="in", parish__in=_ids(Q(kind=kind)))
        return records.filter(arrived | Q(_place_is(kind), direction="out"))

    def by_stage(self, records: Records, _name: str, stage: str) -> Records:
        for earlier in list(STAGES)[: list(STAGES).index(stage)]:
            records = records.exclude(STAGES[earlier][1])
        return records.filter(STAGES[stage][1])

    def by_repeats(self, records: Records, _name: str, repeats: str) -> Records:
        return records.filter(IS_REPEAT if repeats == "only" else ~IS_REPEAT)

    def by_movers(self, records: Records, _name: str, movers: str) -> Records:
        male, female = Q(males__gt=0), Q(females__gt=0)
        return records.filter({"male": male, "female": female, "unknown": ~male & ~female}[movers])

    def by_direction_known(self, records: Records, _name: str, known: bool) -> Records:
        return records.exclude(direction="") if known else records.filter(direction="")

    def by_title(self, records: Records, _name: str, title: str) -> Records:
        return records.filter(Exact(Lower("title"), title.lower()))


def _place_is(kind: str) -> Q:
    if kind == "undecided":
        return Q(place__isnull=False, place_undecided=True)
    return Q(place__in=_ids(Q(kind=kind)), place_undecided=False)
