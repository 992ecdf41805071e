"""Which years of a book have been read, for each direction."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from math import inf
from typing import NamedTuple

from django.db.models import Count

from records.domain.directions import Direction
from records.domain.reasons import CONTINUED
from records.models import Book

# The images at either end of a filmed book show its covers and title page.
COVER_IMAGES = 3
# A direction with less of a book's entries than this is taken for misreadings, and covers no year.
STRAY_SHARE = 0.02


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
    year: int
    direction: str


@dataclass(frozen=True)
class Images:
    pages: list[Page]  # in order
    unread: set[int]  # missing, not read, or read with no year or direction
    blank: set[int]  # read, and no entries found
    ends_early: bool  # more images may follow the last one


def book_coverage(book: Book) -> Coverage:
    groups = book.records.order_by().values_list("opening__number", "year", "direction", "duplicate")
    found = list(groups.annotate(Count("pk")))
    if found and all(duplicate for *_page, duplicate, _records in found):
        return {}  # a second filming covers nothing of its own
    sizes: Counter[str] = Counter()
    pages = []
    for image, year, direction, duplicate, records in found:
        if year and direction and not duplicate:
            pages.append(Page(image, year, direction))
            sizes[direction] += records
    if not pages:
        return unread_coverage(book)
    placed = {
        image for image, year, direction, duplicate, _records in found if duplicate or (year and direction)
    }
    images = _images(book, sorted(pages), placed, unplaced={image for image, *_rest in found} - placed)
    directions = [way for way, records in sizes.items() if records >= STRAY_SHARE * sizes.total()]
    return {way: _years(way, images, book.first_year, book.last_year) for way in directions}


def unread_coverage(book: Book) -> Coverage:
    if not (book.first_year and book.last_year):
        return {}
    years = dict.fromkeys(range(book.first_year, book.last_year + 1), State.UNREAD)
    return dict.fromkeys([book.direction] if book.direction else map(str, Direction), years)


def _images(book: Book, pages: list[Page], placed: set[int], unplaced: set[int]) -> Images:
    numbers = book.openings.values_list("number", flat=True)
    stored = set(numbers)
    placed = placed | set(numbers.filter(remark=CONTINUED))  # its entries are those of the image before
    read = set(numbers.filter(documents__runs=book.published_run_id)) if book.published_run_id else set()
    blank = read - placed - unplaced
    # Only the first of a run of missing images, since a file's number can be any size.
    last = max((book.image_count or 0) - COVER_IMAGES, *stored)
    missing = {number + 1 for number in stored if number < last} - stored
    if min(stored) > 1 + COVER_IMAGES:
        missing.add(min(stored) - 1)
    reaches_last_year = book.last_year and max(page.year for page in pages) >= book.last_year
    return Images(
        pages, missing | (stored - placed - blank), blank, not (book.image_count or reaches_last_year)
    )


def _years(direction: str, images: Images, first: int | None, last: int | None) -> dict[int, State]:
    """An unread image may hold any year between those of the read images on either side of it."""
    own = [page for page in images.pages if page.direction == direction]
    found = {page.year for page in own}
    start, end = min(first or min(found), *found), max(last or max(found), *found)
    doubted: set[int] = set()
    for page, following in pairwise(own):
        # A clerk may leave pages blank between two years, but hardly in the middle of one.
        lost = images.unread | images.blank if page.year == following.year else images.unread
        if _any_between(lost, page.image, following.image):
            doubted.update(range(min(page.year, following.year), max(page.year, following.year) + 1))

    # Beyond this direction's images, only as far as the first that holds other entries.
    numbers = {page.image for page in images.pages}
    before = max((number for number in numbers if number < own[0].image), default=-inf)
    after = min((number for number in numbers if number > own[-1].image), default=inf)
    lone = len(numbers) == 1  # one image is a sample of a book, whatever its name
    if lone or not first or _any_between(images.unread, before, own[0].image):
        doubted.update(range(start, own[0].year + 1))
    if lone or images.ends_early or _any_between(images.unread, own[-1].image, after):
        doubted.update(range(own[-1].year, end + 1))

    def state(year: int) -> State:
        if year in found:
            return State.PARTIAL if year in doubted else State.READ
        return State.UNREAD if year in doubted else State.EMPTY

    return {year: state(year) for year in range(start, end + 1)}


def _any_between(numbers: set[int], low: float, high: float) -> bool:
    return high - low > 1 and any(low < number < high for number in numbers)
