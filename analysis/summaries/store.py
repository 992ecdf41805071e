"""Keeps the summaries in step with the records, inside the transaction that changes them.

The tallies are always the sum of the stored moves, each judged by the stored ranks. So a book
changes them twice: by its own moves, and by the other books' moves that its ranks now decide.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

import msgspec
import numpy as np
from django.db import connection, transaction
from django.db.models import Q, QuerySet

from analysis.coverage.books import book_coverage
from analysis.coverage.parishes import YEARS, town_years
from analysis.models import BookMoves, BookSummary, ParishCoverage, Tally
from analysis.places import Places
from analysis.summaries.moves import Move, read_moves
from analysis.summaries.precedence import Ranks, judge, judged, ranks_for, ranks_of, stored_ranks
from analysis.summaries.topics import MEASURES, count_for_areas, count_for_parish
from records.models import Book, Precedence
from records.models.arrays import array_of

KEY = "area, topic, series, key, year, latest_year"
TALLY_LOCK = 0x6D75_7461  # any number that no other advisory lock uses
MOVES_A_BATCH = 100_000  # bounds a rebuild's memory

_stored_moves = msgspec.msgpack.Decoder(list[tuple[Move, int]])


@transaction.atomic
def refresh(book: Book) -> None:
    """Summarise a book again, and change the tallies by what differs from last time."""
    _lock()
    places, parishes = Places(), _parish_of(book)
    change = _store_moves(book, _summarise(book, places))
    _count(change, parishes | _parish_of(book), places)


@transaction.atomic
def withdraw(book: Book) -> None:
    _lock()
    parishes = _parish_of(book)
    BookSummary.objects.filter(book=book).delete()
    _count(_store_moves(book, Counter()), parishes, Places())


@transaction.atomic
def rank_again(parishes: Collection[str]) -> None:
    """For when a rural parish has been given another town."""
    _lock()
    _count(Counter(), parishes, Places())


@transaction.atomic
def rebuild(progress: Callable[[list[Book]], Iterable[Book]] = iter) -> None:
    """Summarise everything from nothing. Visitors see the old figures until it is done."""
    _lock()
    places = Places()
    for model in (BookMoves, ParishCoverage, Precedence, Tally):
        model.objects.all().delete()
    # Books of one province and period share most of their keys.
    books = list(Book.objects.order_by("parish__region", "first_year"))
    for book in progress(books):
        _store_moves(book, _summarise(book, places))
    parishes = BookSummary.objects.exclude(parish=None).values_list("parish", flat=True)
    _before, ranks = _store_coverage(set(parishes), places)
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE parts (LIKE analysis_tally)")

        def set_aside(moves: Counter[Move]) -> None:
            with cursor.copy(f"COPY parts ({KEY}, {', '.join(MEASURES)}) FROM STDIN (FORMAT binary)") as copy:
                copy.set_types(["text"] * 4 + ["int2"] * 2 + ["int4"] * 4)
                for key, count in count_for_areas(judged(moves, ranks)).items():
                    copy.write_row((*key, *count))
            moves.clear()

        batch: Counter[Move] = Counter()
        for book in progress(books):
            batch.update(_moves(BookMoves.objects.filter(book=book)))
            if len(batch) > MOVES_A_BATCH:
                set_aside(batch)
        set_aside(batch)
        cursor.execute(
            f"""INSERT INTO analysis_tally ({KEY}, records, persons, males, females)
                SELECT {KEY}, sum(records), sum(persons), sum(males), sum(females)
                FROM parts GROUP BY {KEY} ORDER BY area, topic, series, year, key"""
        )
        cursor.execute("DROP TABLE parts")
        cursor.execute("ANALYZE analysis_tally, analysis_bookmoves, records_precedence")


def _lock() -> None:
    """One writer at a time: any two books share the country's rows, and would deadlock on them."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [TALLY_LOCK])


def _parish_of(book: Book) -> set[str]:
    return set(BookSummary.objects.filter(book=book).exclude(parish=None).values_list("parish", flat=True))


def _summarise(book: Book, places: Places) -> Counter[Move]:
    moves = read_moves(book.records.all(), places)
    BookSummary(
        book=book,
        # The records keep their parish until a book that was moved to another is interpreted again.
        parish_id=next((move.parish and move.parish.id for move in moves), book.parish_id),
        counts=msgspec.msgpack.encode(count_for_parish(moves)),
        coverage=book_coverage(book),
    ).save()
    return moves


def _moves(stored: QuerySet[BookMoves]) -> Counter[Move]:
    moves: Counter[Move] = Counter()
    for packed in stored.values_list("moves", flat=True):
        for move, times in _stored_moves.decode(zlib.decompress(packed)):
            moves[move] += times
    return moves


def _store_moves(book: Book, moves: Counter[Move]) -> Counter[Move]:
    """Gives what differs from last time."""
    stored = BookMoves.objects.filter(book=book)
    difference = moves.copy()
    difference.subtract(_moves(stored))
    change = Counter({move: times for move, times in difference.items() if times})
    changed = {move.place.id if move.place else "" for move in change}
    by_place = defaultdict(list)
    for move, times in moves.items():
        by_place[move.place.id if move.place else ""].append((move, times))
    stored.filter(place__in=changed).delete()
    BookMoves.objects.bulk_create(
        BookMoves(
            book=book,
            place=place,
            first_year=min(move.year for move, _times in each),
            last_year=max(move.year for move, _times in each),
            moves=zlib.compress(msgspec.msgpack.encode(each), level=1),
        )
        for place, each in by_place.items()
        if place in changed
    )
    return change


def _count(change: Counter[Move], parishes: Collection[str], places: Places) -> None:
    """Add the change to the tallies, rank the parishes anew, and recount the moves that this affects."""
    counted = judged(change, ranks_for(change))
    before, after = _store_coverage(parishes, places)
    if changed := {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}:
        ends, years = {key[0] for key in changed}, {key[1] for key in changed}
        books = list(BookSummary.objects.filter(parish__in=ends).values_list("book", flat=True))
        stored = BookMoves.objects.filter(
            Q(place__in=ends) | Q(book__in=books), first_year__lte=max(years), last_year__gte=min(years)
        )
        moves = {move: times for move, times in _moves(stored).items() if move.year in years}
        new = ranks_for(moves)
        old = {key: rank for key, rank in new.items() if key not in changed} | before
        for move, times in moves.items():
            if (was := judge(move, old)) != (now := judge(move, new)):
                counted[was] -= times
                counted[now] += times
    _change_tallies({move: times for move, times in counted.items() if times})


def _store_coverage(parishes: Collection[str], places: Places) -> tuple[Ranks, Ranks]:
    """Of these parishes and their towns or rural parishes. Gives their ranks before and after."""
    after: Ranks = {}
    groups = [places.by_town[town] for town in {places[parish].town for parish in parishes}]
    for group in groups:
        ParishCoverage.objects.filter(parish__in=group).delete()
        for parish, years in town_years(group).items():
            if len(covered := np.flatnonzero(years["state"].any(axis=0))):
                kept = years[:, covered[0] : covered[-1] + 1].tobytes()
                ParishCoverage.objects.create(parish_id=parish, first_year=YEARS[covered[0]], years=kept)
            after |= ranks_of(parish, years)
    before = stored_ranks([parish for group in groups for parish in group])
    for parish, year, direction in before.keys() - after.keys():
        Precedence.objects.filter(parish=parish, year=year, direction=direction).delete()
    Precedence.objects.bulk_create(
        [
            Precedence(parish_id=parish, year=year, direction=direction, **rank._asdict())
            for (parish, year, direction), rank in after.items()
            if before.get((parish, year, direction)) != rank
        ],
        batch_size=5000,
        update_conflicts=True,
        unique_fields=["parish", "year", "direction"],
        update_fields=["rank", "rank_within", "whole"],
    )
    return before, after


def _change_tallies(change: Mapping[Move, int]) -> None:
    # In the index's order, so that its pages are visited once each.
    rows = sorted([(*key, *count) for key, count in count_for_areas(change).items()])
    if not rows:
        return
    columns = ", ".join(["%s::text[]"] * 4 + ["%s::int[]"] * 6)
    sums = ", ".join(f"{name} = tally.{name} + excluded.{name}" for name in MEASURES)
    with connection.cursor() as cursor:
        cursor.execute(
            f"""WITH changed AS (
                    INSERT INTO analysis_tally AS tally ({KEY}, records, persons, males, females)
                    SELECT * FROM unnest({columns})
                    ON CONFLICT ({KEY}) DO UPDATE SET {sums} RETURNING ctid, records)
                SELECT array_agg(ctid::text) FROM changed WHERE records = 0""",
            list(map(array_of, zip(*rows, strict=True))),
        )
        if emptied := cursor.fetchone()[0]:
            cursor.execute("DELETE FROM analysis_tally WHERE ctid = ANY(%s::tid[])", [emptied])
