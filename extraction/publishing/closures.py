"""Storing a book's embargo bounds, and telling the operator what they close and why."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from extraction.pipeline.embargo.bounds import Bounds, Ground
from extraction.pipeline.inputs.listing import count
from records.exports.withdrawing import withdraw_holding
from records.models import Book, Opening, Record
from records.models.books import INTERPRETER_VERSION
from records.store.visibility import last_public_year, opens_in, past_embargo

# Why records are closed, and what would open them sooner.
EXPLANATIONS = {
    Ground.DATED: ("dated so on the page", "If a year is misread, correct it."),
    Ground.WRITTEN: ("a later year is written on the page", "If it is misread, correct it."),
    Ground.BIRTH: ("a year of birth on the page is later than the move", "If either is misread, correct it."),
    Ground.CENTURY: (
        "the year has two digits, and may be of the 1900s",
        "If the book is older, give it its years (--years, or in the admin).",
    ),
    Ground.UNSURE: (
        "the year is not sure, and the book may reach that far",
        "Give the book its years (--years, or in the admin), or correct the year on the page.",
    ),
    Ground.UNBOUNDED: ("nothing dates them", "If the book is old enough, give it its years (--years)."),
}


def public_ids(book: Book) -> dict[int, int]:
    """The book's public records, each with its opening. Take them before the records are replaced."""
    return dict(book.records.filter(past_embargo()).values_list("pk", "opening"))


def store_bounds(
    book: Book,
    openings: Sequence[Opening],
    records: Sequence[Record],
    bounds: Bounds,
    was_public: dict[int, int],
) -> None:
    """Call it in the transaction that stored the records. It withdraws the releases that they outdate."""
    years = {opening.pk: year for opening, year in zip(openings, bounds.openings, strict=True)}
    changed = defaultdict(list)
    for pk, stored in book.openings.values_list("pk", "latest_year"):
        if (year := years.get(pk)) != stored:  # one that was never read may hold anything
            changed[year].append(pk)
    for year, pks in changed.items():
        Opening.objects.filter(pk__in=pks).update(latest_year=year)

    last = last_public_year()
    closed = {record.pk for record in records if (record.latest_year or last + 1) > last}
    # A row that is no longer found is still in the release, and its opening tells how young it is.
    gone = set(was_public).difference(record.pk for record in records)
    closed |= {pk for pk in gone if (years.get(was_public[pk]) or last) > last}
    newly = closed & was_public.keys()
    # An earlier version may have closed records and left their releases standing.
    withdraw_holding(closed if book.interpreter_version < INTERPRETER_VERSION else newly, newly, book)

    images = {opening.pk: opening.image for opening in openings}
    first_image = {
        bound: images[record.opening_id]
        for record, bound in zip(reversed(records), reversed(bounds.entries), strict=True)
    }
    book.embargo = {
        "past_range": bounds.past_range,
        "bounds": [[*bound, number, first_image[bound]] for bound, number in Counter(bounds.entries).items()],
    }
    book.interpreter_version = INTERPRETER_VERSION
    book.save(update_fields=["embargo", "interpreter_version"])


def closure_notices(book: Book) -> list[str]:
    """Whether the pages disagree with the book's years; how many records are closed, why, and until when."""
    notices = []
    if (written := book.embargo.get("past_range")) and written > (book.last_year or written):
        notices.append(
            f"The book's years end in {book.last_year}, but its pages run to {written}. The range is wrong, "
            "or a year is misread. The embargo goes by the pages: correct the range, or the page."
        )
    groups = defaultdict(list)
    for year, ground, number, image in book.embargo.get("bounds", ()):
        if year is None or year > last_public_year():
            groups[Ground(ground)].append((year, number, image))
    if total := sum(number for group in groups.values() for _, number, _ in group):
        notices.append(
            f"{count(total, 'record')} closed: they are, or may be, too young for the public to see."
        )
    for ground, group in groups.items():
        years, numbers, images = zip(*group, strict=True)
        why, remedy = EXPLANATIONS[ground]
        notices.append(f"{sum(numbers):,} closed, from {images[0]} on: {why}.{_opening_time(years)} {remedy}")
    return notices


def _opening_time(years: Sequence[int | None]) -> str:
    known = sorted({year for year in years if year})
    if not known:
        return ""
    if len(known) == 1:
        return f" They count as from {known[0]}, and open in {opens_in(known[0])}."
    return f" They count as from {known[0]} to {known[-1]}, and open from {opens_in(known[0])} on."
