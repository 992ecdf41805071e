"""Who may see what. Every public route takes its records and its scans through here.

The embargo is applied when a query runs, so a year opens by itself at New Year.
"""

from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q, QuerySet, Value
from django.utils import timezone

from records.models import Opening, Person, Record, Word
from records.models.prepared import Slot, prepared


class Audience(NamedTuple):
    """All visitors who see the same today. It stands for them in a `prepared` query."""

    is_staff: bool
    last_public_year: int
    is_active: bool = True


Visitor = AbstractBaseUser | AnonymousUser | Audience | None  # None is the public


def audience_of(visitor: Visitor) -> Audience:
    return Audience(sees_everything(visitor), last_public_year())


def sees_everything(visitor: Visitor) -> bool:
    return bool(visitor and visitor.is_active and getattr(visitor, "is_staff", False))


def last_public_year() -> int:
    """The latest year of which every day is as old as the embargo asks."""
    return timezone.localdate().year - settings.MUUTTO_EMBARGO_YEARS - 1


def opens_in(latest_year: int) -> int:
    """The year on whose first day a record becomes public."""
    return latest_year + settings.MUUTTO_EMBARGO_YEARS + 1


def past_embargo(visitor: Visitor = None, prefix: str = "") -> Q:
    """The embargo as a condition on anything with a `latest_year`. A null year never passes."""
    return Q() if sees_everything(visitor) else Q((f"{prefix}latest_year__lte", last_public_year()))


def visible_records(visitor: Visitor = None, *, duplicates: bool = False) -> QuerySet[Record]:
    """What a visitor may see. A record's own page passes `duplicates`, so that its address still works."""
    records = Record.objects.filter(past_embargo(visitor)).defer("words")
    return records if duplicates else records.filter(duplicate=False)


def visible_persons(visitor: Visitor = None, *, duplicates: bool = False) -> QuerySet[Person]:
    """The persons of the `visible_records`."""
    persons = Person.objects.filter(past_embargo(visitor, "record__"))
    return persons if duplicates else persons.filter(record__duplicate=False)


def visible_words(visitor: Visitor = None) -> QuerySet[Word]:
    """The vocabulary, without the words that only closed records hold."""
    return Word.objects.filter(past_embargo(visitor))


def with_visibility(openings: QuerySet[Opening], visitor: Visitor = None) -> QuerySet[Opening]:
    """Annotate `cells_visible` and `scan_visible`.

    A page shows all its rows at once, so one embargoed record closes it, and so does young
    writing that gave no record. An opening with no records is closed until a run has bounded it.
    """
    has_scan = ~Q(scan="")
    if sees_everything(visitor):
        return openings.annotate(cells_visible=Value(True), scan_visible=_flag(has_scan))
    records = Record.objects.filter(opening=OuterRef("pk"))
    bounded = (Q(latest_year__isnull=False) & past_embargo()) | (Q(latest_year=None) & Q(Exists(records)))
    old = ~Q(Exists(records.exclude(past_embargo()))) & bounded
    return openings.annotate(
        cells_visible=_flag(old), scan_visible=_flag(old & has_scan & Q(book__scans_public=True))
    )


def can_see_cells(visitor: Visitor, opening: Opening) -> bool:
    """Whether the opening's raw cells may be shown. If not, show only its `visible_records`."""
    return _opening_is(visitor, opening, "cells_visible")


def can_see_scan(visitor: Visitor, opening: Opening) -> bool:
    """Whether the scan, or any crop of it, may be shown: a crop takes in parts of its neighbours."""
    return bool(opening.scan) and _opening_is(visitor, opening, "scan_visible")


def _opening_is(visitor: Visitor, opening: Opening, flag: str) -> bool:
    return bool(_flagged(audience_of(visitor), flag, pk=opening.pk))


@prepared
def _flagged(audience: Audience, flag: str, *, pk: Slot) -> QuerySet[Opening, int]:
    openings = with_visibility(Opening.objects.filter(pk=pk), audience)
    return openings.filter((flag, True)).order_by().values_list("pk", flat=True)


def _flag(condition: Q) -> ExpressionWrapper:
    return ExpressionWrapper(condition, output_field=BooleanField())
