"""Finding openings that were filmed twice, and counting one of each."""

from collections.abc import Iterable, Mapping
from functools import cache

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from extraction.models import StoredFingerprint
from extraction.models.locks import lock_records
from extraction.pipeline.duplicates.fingerprints import Fingerprint, same_opening
from extraction.pipeline.duplicates.pairs import candidates, rank
from extraction.publishing.announcing import announce
from extraction.publishing.sharing import pairs_changed
from records.models import Book, Duplicate, Opening, Record

Verdict = Duplicate.Verdict


def find(book: Book, fingerprints: Mapping[int, Fingerprint]) -> set[int]:
    """Pair this book's openings anew. Returns the openings, of any book, that were or are in a pair."""
    StoredFingerprint.objects.filter(opening__book=book).delete()
    stored = (
        StoredFingerprint(opening_id=pk, keys=list(f.keys), content=f.to_bytes(), completeness=f.completeness)
        for pk, f in fingerprints.items()
    )
    StoredFingerprint.objects.bulk_create(stored, batch_size=500)
    # By id, since a condition on both ends' books would pass over every pair in the collection.
    own = list(Opening.with_removed.filter(book=book).values_list("pk", flat=True))
    pairs = Duplicate.objects.filter(Q(copy__in=own) | Q(original__in=own))
    earlier = list(pairs.values_list("copy", "original", "verdict"))
    decided = {frozenset((copy, original)) for copy, original, verdict in earlier if verdict != Verdict.FOUND}
    others = _comparable(book).values_list("opening", "keys").iterator(chunk_size=5000)
    found = _same(candidates(fingerprints, others) - decided)
    pairs.filter(verdict=Verdict.FOUND).delete()
    ranks = _ranks({opening for pair in found for opening in pair})
    Duplicate.objects.bulk_create(
        Duplicate(copy_id=min(pair, key=ranks.__getitem__), original_id=max(pair, key=ranks.__getitem__))
        for pair in found
    )
    pairs_changed({frozenset(pair) for *pair, verdict in earlier if verdict == Verdict.FOUND} ^ set(found))
    return {*ranks, *(opening for copy, original, _ in earlier for opening in (copy, original))}


def copies_among(openings: Iterable[int]) -> set[int]:
    """A copy is counted after all for as long as its original has no records."""
    pairs = Duplicate.objects.filter(copy__in=openings, original__fingerprint__isnull=False)
    return set(pairs.exclude(verdict=Verdict.DISTINCT).values_list("copy", flat=True))


def mark(openings: set[int]) -> list[Book]:
    """Bring the flag on these openings' records up to date. Returns the books in which any changed."""
    copies = copies_among(openings)
    books: set[int] = set()
    for duplicate, group in ((True, copies), (False, openings - copies)):
        wrong = Record.objects.filter(opening__in=group, duplicate=not duplicate)
        books |= set(wrong.values_list("book", flat=True).distinct())
        wrong.update(duplicate=duplicate)
    return list(Book.objects.filter(pk__in=books))


@transaction.atomic
def overrule(pairs: QuerySet[Duplicate], verdict: Verdict, author: User, *, swap: bool = False) -> int:
    """An operator's verdict, which later runs leave alone. `swap` counts the other opening instead."""
    lock_records()
    chosen = [(pair.pk, pair.copy_id if swap else pair.original_id) for pair in pairs]
    touched = set()
    for pk, counted in chosen:
        Duplicate.objects.filter(pk=pk).update(verdict=verdict, decided_by=author)
        changed = Q(pk=pk) | Q(copy=counted) & ~Q(verdict=Verdict.DISTINCT)
        for pair in Duplicate.objects.filter(Q(pk=pk) if verdict == Verdict.DISTINCT else changed):
            touched |= {pair.copy_id, pair.original_id}
            # With three filmings, the one to count must be the original of both others, or none would be.
            if verdict == Verdict.SAME and pair.copy_id == counted:
                pair.copy_id, pair.original_id = pair.original_id, counted
                pair.verdict, pair.decided_by = verdict, author
                pair.save()
    pairs_changed(Duplicate.objects.filter(pk__in=[pk for pk, _ in chosen]).values_list("copy", "original"))
    announce(mark(touched))
    return len(chosen)


def _comparable(book: Book) -> QuerySet[StoredFingerprint]:
    """A town's books and its rural parish's are often filed as each other's."""
    if book.parish is None:
        return StoredFingerprint.objects.all()
    town = book.parish.rural_parish_of_id or book.parish_id
    books = Book.objects.filter(Q(parish=town) | Q(parish__rural_parish_of=town) | Q(parish=None))
    return StoredFingerprint.objects.filter(opening__book__in=list(books.values_list("pk", flat=True)))


def _same(pairs: set[frozenset[int]]) -> list[frozenset[int]]:
    stored = StoredFingerprint.objects.filter(pk__in={opening for pair in pairs for opening in pair})
    contents = dict(stored.values_list("opening", "content"))
    load = cache(lambda opening: Fingerprint.from_bytes(bytes(contents[opening])))
    return [pair for pair in pairs if same_opening(*map(load, sorted(pair)))]


def _ranks(openings: set[int]) -> dict[int, tuple[bool, bool, int, int]]:
    """The operator's choice comes first."""
    chosen = Duplicate.objects.filter(original=OuterRef("pk"), verdict=Verdict.SAME)
    rows = StoredFingerprint.objects.filter(pk__in=openings).annotate(chosen=Exists(chosen))
    return {
        pk: (is_chosen, *rank(pk, parish, completeness))
        for pk, is_chosen, parish, completeness in rows.values_list(
            "opening", "chosen", "opening__book__parish", "completeness"
        )
    }
