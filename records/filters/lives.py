"""Filters on how a person moved: with whom, and whether they had moved before."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import Case, Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.expressions import Expression
from django.db.models.functions import Cast, Coalesce, Greatest
from django.utils.translation import gettext_lazy as _

from records.domain.company import Company
from records.filters.fields import choice
from records.filters.parameters import StrictForm
from records.models import Person, Record
from records.store.visibility import last_public_year

COMPANIES = {
    Company.ALONE.value: _("Alone"),
    Company.COUPLE.value: _("As a couple"),
    Company.CHILDREN.value: _("With children"),
    Company.GROUP.value: _("Others, or not told"),
}
HISTORIES = {
    "return": _("Back to a place they had left"),
    "repeat": _("Onward, after an earlier move"),
    "first": _("No earlier move found"),
}
YEARS_LATE = 1  # an arrival may be entered in the year after its departure


class LifeFilters(StrictForm):
    company = choice(_("Moved with"), "What the household was: alone, a couple or with children.", COMPANIES)
    history = choice(
        _("Earlier moves"), "What the named person's life course has before this move.", HISTORIES
    )


def life_conditions(values: Mapping[str, Any]) -> Iterator[Q]:
    if "company" in values:
        yield Q(company=values["company"])
    if "history" in values:
        moved, returned = _earlier_moves()
        yield {"return": returned, "repeat": moved & ~returned, "first": ~moved}[values["history"]]


def history() -> Case:
    """A record's key in HISTORIES."""
    moved, returned = _earlier_moves()
    return Case(
        When(~moved, then=Value("first")), When(returned, then=Value("return")), default=Value("repeat")
    )


def seen_along() -> Greatest:
    """The latest year of other records that everybody who sees the outer record may see."""
    return Greatest(OuterRef("latest_year"), last_public_year(), output_field=IntegerField())


def _earlier_moves() -> tuple[Q, Q]:
    """Conditions on a record: its person had moved before, and had left the place where this move ends."""
    same_move = (
        ~Q(direction=OuterRef("direction"))
        & ~Q(parish=OuterRef("parish"))
        & (Q(place=OuterRef("parish")) | Q(parish=OuterRef("place")))
        & Q(year__gte=OuterRef("year") - YEARS_LATE)
    )
    courses = Person.objects.filter(record=OuterRef(OuterRef("pk")), position=0).values("life_course")
    earlier: QuerySet[Record] = (
        Record.objects.filter(
            people__life_course=Subquery(courses[:1]), duplicate=False, direction__in=("in", "out")
        )
        .filter(latest_year__lte=seen_along())
        .alias(date=_date(F), origin=Case(When(direction="out", then=F("parish")), default=F("place")))
        .filter(~same_move, date__lt=_date(OuterRef))
    )
    arrives, leaves = (
        Q(Exists(earlier.filter(Q(origin=OuterRef(end)))), direction=direction)
        for end, direction in (("parish", "in"), ("place", "out"))
    )
    return Q(Exists(earlier)), arrives | leaves


def _date(field: type[F]) -> Expression:
    """As a number. A date without a month is taken for the first of its year."""
    year = Cast(field("year"), IntegerField())
    month, day = (Coalesce(field(name), 0, output_field=IntegerField()) for name in ("month", "day"))
    return (year * 100 + month) * 100 + day
