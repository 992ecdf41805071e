"""Filters that take a record as a move between two places. They name what lies behind each chart."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from django.db.models import Exists, F, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from records.filters.counting import BOTH_READ, OUTRANKED
from records.filters.fields import FlagField, PlacesField, choice, several
from records.filters.lives import LifeFilters, life_conditions, seen_along
from records.filters.provinces import AREAS, FINLAND, PROVINCES, in_area
from records.models import Link, Parish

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
REPEATS = {"exclude": _("Left out"), "only": _("Only those")}
YES_NO = {"true": _("Yes"), "false": _("No")}
MOVERS = {"male": _("Males"), "female": _("Females"), "unknown": _("Sex not given")}


def starting_at(places: Iterable[Any]) -> Q:
    return Q(direction="out", parish__in=places) | Q(direction="in", place__in=places)


def ending_at(places: Iterable[Any]) -> Q:
    return Q(direction="in", parish__in=places) | Q(direction="out", place__in=places)


def _ids(condition: Q) -> list[str]:
    return list(Parish.objects.filter(condition).order_by().values_list("pk", flat=True))


class MoveFilters(LifeFilters):
    province = choice(_("Province"), "The province of the parish that kept the book.", PROVINCES)
    origin = PlacesField(label=_("From"), help_text="Where the move starts, whichever parish entered it.")
    destination = PlacesField(label=_("To"), help_text="Where the move ends, whichever parish entered it.")
    either_end = PlacesField(label=_("From or to"), help_text="Where the move starts or ends.")
    origin_area = choice(_("From"), "The area where the move starts.", AREAS)
    destination_area = choice(_("To"), "The area where the move ends.", AREAS)
    area = choice(_("Area"), "The move starts or ends in this area.", AREAS)
    crossing = several(
        _("Moves"), "How the move relates to `area`, which is Finland unless given.", CROSSINGS
    )
    place_kind = choice(_("Kind of place"), "What the other end is.", PLACE_KINDS)
    destination_kind = choice(_("To"), "What the move ends at.", PLACE_KINDS)
    stage = choice(
        _("Completeness"),
        "The first thing that keeps a record off the map, or `usable`.",
        {name: label for name, (label, _q) in STAGES.items()},
    )
    counted = choice(
        _("In the book that is counted"),
        "`true` counts each move once: it keeps, of each route and year, the better read of the two books.",
        YES_NO,
    )
    both_read = FlagField(
        label=_("Both books read in full"), help_text="The books of both ends are read in full for the year."
    )
    within_parish = choice(_("Within one parish"), "The other end is the book's own parish.", YES_NO)
    repeats = choice(
        _("Arrivals linked to a departure"),
        "Arrivals that are linked to a departure in the other parish's book.",
        REPEATS,
    )
    movers = choice(_("Movers"), "The entry counts males, females, or neither.", MOVERS)


def _either_end(places: list[str]) -> Q:
    return Q(parish__in=places) | Q(place__in=places)


def _crossing(crossings: list[str], area: str) -> Q:
    inside, outside = _ids(in_area(area)), _ids(~in_area(area))
    ends = {"in": (outside, inside), "out": (inside, outside), "within": (inside, inside)}
    condition = Q()
    for origins, destinations in (ends[crossing] for crossing in crossings):
        condition |= starting_at(origins) & ending_at(destinations)
    return condition


def _place_is(kind: str) -> Q:
    if kind == "undecided":
        return Q(place__isnull=False, place_undecided=True)
    return Q(place__in=_ids(Q(kind=kind)), place_undecided=False)


def _destination_is(kind: str) -> Q:
    return Q(direction="in", parish__in=_ids(Q(kind=kind))) | Q(_place_is(kind), direction="out")


def _at_stage(stage: str) -> Q:
    earlier = list(STAGES)[: list(STAGES).index(stage)]
    return Q(*(~STAGES[name][1] for name in earlier), STAGES[stage][1])


def _is_repeat() -> Q:
    return Q(Exists(Link.objects.filter(arrival=OuterRef("pk"), latest_year__lte=seen_along())))


def _movers(movers: str) -> Q:
    male, female = Q(males__gt=0), Q(females__gt=0)
    return {"male": male, "female": female, "unknown": ~male & ~female}[movers]


_RULES: dict[str, Callable[[Any], Q]] = {
    "province": lambda province: Q(parish__in=_ids(in_area(province))),
    "origin": starting_at,
    "destination": ending_at,
    "either_end": _either_end,
    "origin_area": lambda area: starting_at(_ids(in_area(area))),
    "destination_area": lambda area: ending_at(_ids(in_area(area))),
    "area": lambda area: _either_end(_ids(in_area(area))),
    "place_kind": _place_is,
    "destination_kind": _destination_is,
    "stage": _at_stage,
    "counted": lambda counted: ~OUTRANKED if counted == "true" else OUTRANKED,
    "both_read": lambda _yes: BOTH_READ,
    "within_parish": lambda within: Q(place=F("parish"), _negated=within == "false"),
    "repeats": lambda repeats: _is_repeat() if repeats == "only" else ~_is_repeat(),
    "movers": _movers,
}


def move_conditions(values: Mapping[str, Any]) -> Iterator[Q]:
    yield from (_RULES[name](value) for name, value in values.items() if name in _RULES)
    yield from life_conditions(values)
    if "crossing" in values:
        yield _crossing(values["crossing"], values.get("area", FINLAND))
