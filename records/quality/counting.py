"""Counting a book's quality, in the transaction that changed its records."""

from collections import Counter, defaultdict
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Any

from django.db.models import Count, Q

from records.filters.moves import STAGES
from records.models import Book, Link, PageCheck, Quality
from records.models.quality import EVERY_YEAR

NAME_FIELDS = ["name_text", "given_names", "patronymic", "surname"]
COUNTED = ~STAGES["duplicate"][1]
CONDITIONS = {
    "copies": ~COUNTED,
    "records": COUNTED,
    "with_year": COUNTED & ~STAGES["no_year"][1],
    "with_direction": COUNTED & ~STAGES["no_direction"][1],
    "with_place_text": COUNTED & ~STAGES["no_place"][1],
    "with_place": COUNTED & ~STAGES["unlinked"][1],
    "usable": ~reduce(or_, (condition for _, condition in STAGES.values())),
    "names_in_doubt": COUNTED & Q(doubtful__has_any_keys=NAME_FIELDS),
}
COUNTS = (*CONDITIONS, "openings", "openings_with_records", "pages_checked", "pages_disagreeing")


def recount_book(*, sender: type, book: Book, **_: Any) -> None:
    """For `records_changed`. Links do not bear on quality."""
    if sender is not Link and Book.objects.filter(pk=book.pk).exists():
        count_quality(book)


def count_quality(book: Book) -> None:
    by_year = _counts_by_latest_year(book)
    so_far, rows = Counter(openings=book.openings.count()), []
    for since, until in pairwise([*sorted(by_year), EVERY_YEAR + 1]):
        so_far.update(by_year[since])
        rows.append(Quality(book=book, since=since, until=until, **{name: so_far[name] for name in COUNTS}))
    Quality.objects.filter(book=book).delete()
    Quality.objects.bulk_create(rows)


def _counts_by_latest_year(book: Book) -> dict[int, Counter[str]]:
    """What is said of a whole page waits for the youngest thing on it."""
    by_year: dict[int, Counter[str]] = defaultdict(Counter)
    youngest = defaultdict(
        int, {pk: year or 0 for pk, year in book.openings.values_list("pk", "latest_year")}
    )
    counts = [Count("pk", filter=condition) for condition in CONDITIONS.values()]
    groups = book.records.order_by().values_list("opening", "latest_year")
    written = set()
    for opening, latest, *numbers in groups.annotate(**{f"n{at}": one for at, one in enumerate(counts)}):
        year = min(latest or EVERY_YEAR, EVERY_YEAR)
        by_year[year].update(dict(zip(CONDITIONS, numbers, strict=True)))
        youngest[opening] = min(max(youngest[opening], year), EVERY_YEAR)
        written.add(opening)
    for opening in written:
        by_year[youngest[opening]]["openings_with_records"] += 1
    checks = PageCheck.objects.filter(opening__in=written).exclude(
        males_off=None, females_off=None, rows_off=None
    )
    for opening, disagreement in checks.values_list("opening", "disagreement"):
        by_year[youngest[opening]].update(pages_checked=1, pages_disagreeing=int(disagreement > 0))
    return by_year
