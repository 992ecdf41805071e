"""Where to look for the other half of a move that has been found in only one book."""

from dataclasses import dataclass

from django.db.models import Q
from django.urls import reverse

from records.models import Book, Parish, Record
from records.models.records import YEAR_ORDER
from records.store.visibility import Visitor, visible_records


@dataclass(frozen=True, slots=True)
class OtherBook:
    place: Parish
    year: int
    direction: str
    book: Book | None = None
    opening_id: int | None = None  # where its entries of that time are, if any are read and public
    entries_url: str = ""


def other_book(record: Record, visitor: Visitor) -> OtherBook | None:
    place, year = record.place, record.year
    if place is None or year is None or place.kind == "abroad" or place.pk == record.parish_id:
        return None
    direction = "in" if record.direction == "out" else "out"
    town = place.rural_parish_of_id or place.pk
    twins = Parish.objects.filter(Q(pk=town) | Q(rural_parish_of=town)).exclude(pk=record.parish_id or "")
    parishes = sorted(twins.values_list("pk", flat=True), key=lambda pk: pk != place.pk)
    for parish in parishes:
        entries = visible_records(visitor).alias(when=YEAR_ORDER).filter(parish=parish, when=year)
        entries = entries.filter(direction=direction).order_by("position", "pk").select_related("book")
        if first := entries.filter(month__gte=record.month or 0).first() or entries.first():
            query = {"parish": parish, "direction": direction, "year_min": year, "year_max": year}
            return OtherBook(
                place, year, direction, first.book, first.opening_id, reverse("search", query=query)
            )
    books = Book.objects.filter(parish__in=parishes, first_year__lte=year, last_year__gte=year)
    return OtherBook(place, year, direction, books.filter(direction__in=("", direction)).first())
