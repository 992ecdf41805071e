"""Keeps the table of links between a departure and its arrival."""

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from records.linking.pairing import YEARS_LATE, Move, Pair, clear_winners, pairs_of
from records.models import Book, Link, Parish, Record
from records.signals import records_changed
from records.store.visibility import Visitor, visible_records

LINKING_LOCK = 0x6C696E6B


def counterpart(record: Record, visitor: Visitor = None) -> Record | None:
    """The suggested entry in the other parish's book, if the visitor may see it."""
    link = Link.objects.filter(Q(departure=record.pk) | Q(arrival=record.pk)).first()
    if link is None:
        return None
    other = link.arrival_id if link.departure_id == record.pk else link.departure_id
    return visible_records(visitor).select_related("parish", "place", "book").filter(pk=other).first()


@transaction.atomic
def relink(book: Book) -> None:
    """Link anew after a book's records changed or were removed.

    Sends `records_changed` for each other book whose arrivals gained or lost a link.
    """
    with connection.cursor() as cursor:  # else two books published at once would miss each other
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [LINKING_LOCK])
    pairs = _pairs_around(book)
    # This book's entries may be new rivals to the links that their partners already have.
    involved = {e.id for _, *ends in pairs if book.pk in (ends[0].book_id, ends[1].book_id) for e in ends}
    found = [
        Link(
            departure_id=departure.id,
            arrival_id=arrival.id,
            departure_book_id=departure.book_id,
            arrival_book_id=arrival.book_id,
            score=round(score, 2),
        )
        for score, departure, arrival in clear_winners(pairs)
        if involved & {departure.id, arrival.id}
    ]
    ends = [*involved, *(pk for link in found for pk in (link.departure_id, link.arrival_id))]
    stale = Link.objects.filter(
        Q(departure_book=book) | Q(arrival_book=book) | Q(departure__in=ends) | Q(arrival__in=ends)
    )
    changed = set(stale.values_list("arrival", "arrival_book"))
    changed ^= {(link.arrival_id, link.arrival_book_id) for link in found}
    stale.delete()
    Link.objects.bulk_create(found)
    for other in Book.objects.filter(pk__in={book_id for _, book_id in changed} - {book.pk}).order_by("pk"):
        records_changed.send(sender=Link, book=other)


def _linkable() -> QuerySet[Record]:
    return Record.objects.filter(
        duplicate=False,
        direction__in=("in", "out"),
        year__isnull=False,
        parish__isnull=False,
        place__isnull=False,
    )


def _entries(records: QuerySet[Record]) -> list[Move]:
    return [Move(*row) for row in records.values_list(*Move.__dataclass_fields__)]


def _pairs_around(book: Book) -> list[Pair]:
    mine = _entries(_linkable().filter(book=book))
    if not mine:
        return []
    town_of = dict(Parish.objects.filter(rural_parish_of__isnull=False).values_list("id", "rural_parish_of"))

    def with_twins(ids: set[str]) -> set[str]:
        towns = {town_of.get(place, place) for place in ids}
        return towns | {rural for rural, town in town_of.items() if town in towns}

    here, there = with_twins({e.parish_id for e in mine}), with_twins({e.place_id for e in mine})
    margin = 3 * YEARS_LATE  # to a partner, to its other partners, and to their rivals
    years = (min(e.year for e in mine) - margin, max(e.year for e in mine) + margin)
    between = Q(parish__in=here, place__in=there) | Q(parish__in=there, place__in=here)
    entries = _entries(_linkable().filter(between, year__range=years))
    return list(pairs_of(entries, town_of))
