"""Keeps the summaries in step with the records, inside the transaction that changes them."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

import msgspec
from django.db import connection, transaction

from analysis.coverage.books import WITH_ENTRIES, book_coverage
from analysis.models import BookSummary, Tally
from analysis.places import Places
from analysis.summaries.moves import Move, read_moves
from analysis.summaries.topics import MEASURES, count_for_areas, count_for_parish
from records.models import Book

KEY = "area, topic, series, key, year, latest_year"
TALLY_LOCK = 0x6D75_7461  # any number that no other advisory lock uses
MOVES_A_BATCH = 100_000  # bounds a rebuild's memory

_stored_moves = msgspec.msgpack.Decoder(list[tuple[Move, int]])


@transaction.atomic
def refresh(book: Book) -> None:
    """Summarise a book again, and change the tallies by what differs from last time."""
    _lock()
    before = _counted(book)
    change = _summarise(book, Places())
    change.subtract(before)
    _change_tallies({move: times for move, times in change.items() if times})


@transaction.atomic
def withdraw(book: Book) -> None:
    _lock()
    _change_tallies({move: -times for move, times in _counted(book).items()})
    BookSummary.objects.filter(book=book).delete()


@transaction.atomic
def rebuild(progress: Callable[[list[Book]], Iterable[Book]] = iter) -> None:
    """Summarise everything from nothing. Visitors see the old figures until it is done."""
    _lock()
    places = Places()
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE parts (LIKE analysis_tally)")

        def set_aside(moves: Counter[Move]) -> None:
            with cursor.copy(f"COPY parts ({KEY}, {', '.join(MEASURES)}) FROM STDIN (FORMAT binary)") as copy:
                copy.set_types(["text"] * 4 + ["int2"] * 2 + ["int4"] * 4)
                for key, count in count_for_areas(moves).items():
                    copy.write_row((*key, *count))
            moves.clear()

        batch: Counter[Move] = Counter()
        # Books of one province and period share most of their keys.
        for book in progress(list(Book.objects.order_by("parish__region", "first_year"))):
            batch.update(_summarise(book, places))
            if len(batch) > MOVES_A_BATCH:
                set_aside(batch)
        set_aside(batch)
        Tally.objects.all().delete()
        cursor.execute(
            f"""INSERT INTO analysis_tally ({KEY}, records, persons, males, females)
                SELECT {KEY}, sum(records), sum(persons), sum(males), sum(females)
                FROM parts GROUP BY {KEY} ORDER BY area, topic, series, year, key"""
        )
        cursor.execute("DROP TABLE parts")
        cursor.execute("ANALYZE analysis_tally")


def _lock() -> None:
    """One writer at a time: any two books share the country's rows, and would deadlock on them."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [TALLY_LOCK])


def _counted(book: Book) -> dict[Move, int]:
    stored = BookSummary.objects.filter(book=book).values_list("moves", flat=True).first()
    return dict(_stored_moves.decode(zlib.decompress(stored))) if stored else {}


def _summarise(book: Book, places: Places) -> Counter[Move]:
    moves = read_moves(book.records.all(), places)
    coverage = book_coverage(book)
    years = {year for states in coverage.values() for year, state in states.items() if state in WITH_ENTRIES}
    BookSummary(
        book=book,
        # The records keep their parish until a book that was moved to another is interpreted again.
        parish_id=next((move.parish and move.parish.id for move in moves), book.parish_id),
        counts=msgspec.msgpack.encode(count_for_parish(moves)),
        moves=zlib.compress(msgspec.msgpack.encode(list(moves.items())), level=1),
        coverage=coverage,
        years_read=sorted(years),
    ).save()
    return moves


def _change_tallies(change: Mapping[Move, int]) -> None:
    rows = [[*map(str, key[:4]), *key[4:], *count] for key, count in count_for_areas(change).items()]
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
            [list(column) for column in zip(*rows, strict=True)],
        )
        if emptied := cursor.fetchone()[0]:
            cursor.execute("DELETE FROM analysis_tally WHERE ctid = ANY(%s::tid[])", [emptied])
