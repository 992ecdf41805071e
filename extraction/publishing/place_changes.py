"""Operators' changes to places and their names, carried through to the records."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Lower

from extraction.jobs.runs import refresh
from extraction.jobs.turns import fair_turns
from extraction.models import UnlinkedSpelling
from records.models import Parish, PlaceName, Record
from records.models.places import OPERATOR


@transaction.atomic
def link_spelling(text: str, place: Parish) -> int:
    """Make a spelling a name of the place, in every book. Returns how many books that queues."""
    others = PlaceName.objects.filter(source=OPERATOR, name__iexact=text).exclude(parish=place)
    books = {book for other in others for book in _books_with(other.parish, [text])}
    others.delete()
    PlaceName.objects.update_or_create(parish=place, name=text, defaults={"source": OPERATOR, "in_use": True})
    return _refresh(books | _books_with(place, [text]))


def names_changed(place: Parish, names: Iterable[str]) -> int:
    return _refresh(_books_with(place, names))


def place_moved(place: Parish) -> int:
    """Records hold the distance of their move."""
    records = Record.objects.filter(Q(place=place) | Q(parish=place))
    return _refresh(set(records.values_list("book", flat=True).distinct()))


def _books_with(place: Parish, names: Iterable[str]) -> set[int]:
    """Where one of the names is unlinked, or is linked to the place."""
    lowered = [name.lower() for name in names]
    unlinked = UnlinkedSpelling.objects.alias(lowered=Lower("text")).filter(lowered__in=lowered)
    linked = Record.objects.alias(lowered=Lower("place_text")).filter(place=place, lowered__in=lowered)
    return {*unlinked.values_list("book", flat=True), *linked.values_list("book", flat=True).distinct()}


def _refresh(books: set[int]) -> int:
    refresh(books, fair_turns())
    return len(books)
