"""Which years of a book have been read, for each direction, judged page by page."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from django.db.models import Count, Q

from analysis.coverage.states import State
from records.domain.directions import Direction
from records.domain.reasons import CONTINUED
from records.models import Book
from records.store.visibility import last_public_year

# The images at either end of a filmed book show its covers and title page.
COVER_IMAGES = 3
# A direction with less of a book's entries than this is taken for misreadings, and covers no year.
STRAY_SHARE = 0.02
# A page is not read in full when this share of its entries lack a year or a direction. Fewer are stray
# rows, which nearly every book has, and the funnel counts them.
LOST_PAGE_SHARE = 0.5
# A direction is written on a side of the opening if at least this share of its pages are there.
USUAL_SIDE = 0.2
LEFT, RIGHT = 0, 1


class Covered(NamedTuple):
    state: State
    share: float  # of the year's pages, roughly


BookCoverage = dict[str, dict[int, Covered]]  # by direction and year


class Page(NamedTuple):
    image: int
    side: int


class Entries(NamedTuple):
    """Those of one direction and year on one page."""

    page: Page
    year: int
    direction: str


class Hole(NamedTuple):
    """A page whose entries are not all counted, or a run of such pages."""

    page: Page
    pages: int = 1
    blank: bool = False  # read, and no entries found
    years: frozenset[int] = frozenset()  # empty where it may hold any
    directions: frozenset[str] = frozenset()  # likewise


def book_coverage(book: Book) -> BookCoverage:
    public = last_public_year()
    # Such a record's year is on the public's axis, but the record itself is not in their counts.
    withheld = Q(year__lte=public) & ~Q(latest_year__lte=public)
    groups = (
        book.records.order_by()
        .values_list("opening__number", "side", "year", "direction", "duplicate", "unused_certificate")
        .annotate(records=Count("pk"), hidden=Count("pk", filter=withheld))
    )
    found: Counter[Entries] = Counter()
    unplaced: dict[Page, Counter[tuple[int | None, str]]] = defaultdict(Counter)
    sizes: Counter[Page] = Counter()
    all_copies = True
    for image, side, year, direction, duplicate, unused, records, hidden in groups:
        page = Page(image, RIGHT if side == "right" else LEFT)
        is_move = not (duplicate or unused)
        sizes[page] += records if is_move else 0
        all_copies &= duplicate
        if not is_move:
            continue
        lost = hidden if year and direction else records
        if lost:
            unplaced[page][year, direction] += lost
        if records > lost:
            found[Entries(page, year, direction)] += records - lost
    if sizes and all_copies:
        return {}  # a second filming covers nothing of its own
    if not found:
        return unread_coverage(book)
    holes = [*_unplaced_pages(unplaced, sizes), *_pages_without_entries(book, set(sizes))]
    by_direction: Counter[str] = Counter()
    for entries, records in found.items():
        by_direction[entries.direction] += records
    return {
        direction: _years(direction, sorted(found), holes, book)
        for direction, records in by_direction.items()
        if records >= STRAY_SHARE * found.total()
    }


def unread_coverage(book: Book) -> BookCoverage:
    if not (book.first_year and book.last_year):
        return {}
    years = dict.fromkeys(range(book.first_year, book.last_year + 1), Covered(State.UNREAD, 0))
    return dict.fromkeys([book.direction] if book.direction else map(str, Direction), years)


def _unplaced_pages(unplaced: dict[Page, Counter], sizes: Counter[Page]) -> Iterator[Hole]:
    for page, groups in unplaced.items():
        years, directions = (frozenset(each if all(each) else ()) for each in zip(*groups, strict=True))
        is_stray = sizes[page] == 1 and years and not directions  # such as a remark under the year's list
        if groups.total() >= LOST_PAGE_SHARE * sizes[page] and not is_stray:
            yield Hole(page, years=years, directions=directions)


def _pages_without_entries(book: Book, written: set[Page]) -> Iterator[Hole]:
    numbers = book.openings.values_list("number", flat=True)
    stored = set(numbers)
    continued = set(numbers.filter(remark=CONTINUED))  # their entries are those of the image before
    read = {page.image for page in written}
    if book.published_run_id:
        read.update(numbers.filter(documents__runs=book.published_run_id))
    missing = {number + 1: following - number - 1 for number, following in pairwise(sorted(stored))}
    missing[min(stored) - 1] = min(stored) - 1 - COVER_IMAGES
    missing[max(stored) + 1] = (book.image_count or 0) - COVER_IMAGES - max(stored)
    for side in (LEFT, RIGHT):
        yield from (Hole(Page(image, side), run) for image, run in missing.items() if run > 0)
        for image in stored - continued:
            if Page(image, side) not in written:
                yield Hole(Page(image, side), blank=image in read)


def _years(direction: str, found: list[Entries], holes: list[Hole], book: Book) -> dict[int, Covered]:
    """A hole may hold any year between those of the read pages on either side of it."""
    own = [entries for entries in found if entries.direction == direction]
    read = Counter(entries.year for entries in own)
    start, end = min(book.first_year or min(read), *read), max(book.last_year or max(read), *read)
    on_side = Counter(entries.page.side for entries in own)
    sides = {side for side, pages in on_side.items() if pages >= USUAL_SIDE * len(own)}
    holes = [h for h in holes if h.page.side in sides and direction in (h.directions or [direction])]
    lost: dict[int, float] = defaultdict(float)

    def doubt(first: int, last: int, hole: Hole) -> None:
        doubted = [year for year in range(first, last + 1) if not hole.years or year in hole.years]
        for year in doubted:
            lost[year] += hole.pages / len(doubted)

    # Beyond this direction's pages, only as far as the first that holds other entries.
    others = {entries.page for entries in found if entries.page.side in sides}
    before = max((page for page in others if page < own[0].page), default=(-inf, 0))
    after = min((page for page in others if page > own[-1].page), default=(inf, 0))
    pages, years = [entries.page for entries in own], [start, *(entries.year for entries in own), end]
    for hole in holes:
        around = years[bisect_left(pages, hole.page) : bisect_right(pages, hole.page) + 2]
        # A clerk may leave pages blank between two years, but hardly in the middle of one.
        amid_a_year = pages[0] < hole.page < pages[-1] and len(set(around)) == 1
        if before < hole.page < after and (amid_a_year or not hole.blank):
            doubt(min(around), max(around), hole)

    lone = len({entries.page.image for entries in found}) == 1  # a sample of a book, whatever its name
    reaches_last_year = book.last_year and max(entries.year for entries in found) >= book.last_year
    if lone or not book.first_year:
        doubt(start, own[0].year, Hole(own[0].page))
    if lone or not (book.image_count or reaches_last_year):
        doubt(own[-1].year, end, Hole(own[-1].page))

    def covered(year: int) -> Covered:
        if year not in read:
            return Covered(State.UNREAD if year in lost else State.EMPTY, 0)
        share = read[year] / (read[year] + lost.get(year, 0))
        return Covered(State.PARTIAL if year in lost else State.READ, round(share, 2))

    return {year: covered(year) for year in range(start, end + 1)}
