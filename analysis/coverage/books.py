"""Which years of a book have been read, for each direction."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Count

from records.directions import Direction
from records.models import Book

# The images at either end of a filmed book show its covers and title page.
COVER_IMAGES = 3


class State(StrEnum):
    READ = "read"
    PARTIAL = "partial"
    UNREAD = "unread"
    EMPTY = "empty"  # within the book's years, but no entry has the year
    NO_BOOK = "no_book"
    MERGED = "merged"  # its entries seem to be counted in a neighbouring year
    SWOLLEN = "swollen"  # that neighbour


WITH_ENTRIES = (State.READ, State.PARTIAL)
Coverage = dict[str, dict[int, State]]


class Page(NamedTuple):
    """The entries of one direction and year on one image."""

    image: int
    direction: str
    year: int | None


def book_coverage(book: Book) -> Coverage:
    groups = book.records.order_by().values_list("opening__number", "direction", "year", "duplicate")
    found = list(groups.annotate(Count("pk")))
    pages = [Page(image, direction, year) for image, direction, year, duplicate, _ in found if not duplicate]
    if not pages:
        return {} if found else unread_coverage(book)  # a second filming covers nothing of its own
    read = {image for image, *_ in found}
    if book.published_run_id:
        read |= set(
            book.openings.filter(documents__runs=book.published_run_id).values_list("number", flat=True)
        )
    stored = set(book.openings.values_list("number", flat=True))
    last = max(book.image_count or 0, *stored)
    absent = set(range(1 + COVER_IMAGES, last + 1 - COVER_IMAGES)) | set(range(min(stored), max(stored)))
    unread = sorted((absent | stored) - read)
    directions = {book.direction} if book.direction else {page.direction for page in pages} - {""}
    return {
        direction: years_of(direction, pages, unread, book.first_year, book.last_year)
        for direction in directions | {page.direction for page in pages} - {""} or set(Direction)
    }


def unread_coverage(book: Book) -> Coverage:
    if not (book.first_year and book.last_year):
        return {}
    years = dict.fromkeys(range(book.first_year, book.last_year + 1), State.UNREAD)
    return dict.fromkeys([book.direction] if book.direction else map(str, Direction), years)


def years_of(
    direction: str, pages: Sequence[Page], unread: Sequence[int], first: int | None, last: int | None
) -> dict[int, State]:
    """An unread image may hold any year between those of the read images on either side of it."""
    dated = sorted((page.image, page.year) for page in pages if page.direction == direction and page.year)
    if not dated:
        return dict.fromkeys(range(first, last + 1), State.EMPTY) if first and last else {}
    found = {year for _, year in dated}
    start, end = min(first or min(found), *found), max(last or max(found), *found)
    doubted: set[int] = set()
    for (image, year), (next_image, next_year) in pairwise(dated):
        if any(image < number < next_image for number in unread):
            doubted.update(range(min(year, next_year), max(year, next_year) + 1))

    # Beyond this direction's images, only as far as the first that holds other entries.
    (first_image, first_year), (last_image, last_year) = dated[0], dated[-1]
    before = max((page.image for page in pages if page.image < first_image), default=-1)
    after = min((page.image for page in pages if page.image > last_image), default=float("inf"))
    lone = len({page.image for page in pages}) == 1  # one image is a sample of a book, whatever its name
    if lone or not first or any(before < number < first_image for number in unread):
        doubted.update(range(start, first_year + 1))
    if lone or not last or max(found) < last or any(last_image < number < after for number in unread):
        doubted.update(range(last_year, end + 1))

    def state(year: int) -> State:
        if year in found:
            return State.PARTIAL if year in doubted else State.READ
        return State.UNREAD if year in doubted else State.EMPTY

    return {year: state(year) for year in range(start, end + 1)}
