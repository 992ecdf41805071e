"""Tells the written years that show a page to be late from those that have a stray digit."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

from extraction.pipeline.embargo.written_years import MOVES, REACH, Kind, WrittenYear
from extraction.pipeline.facts import BookFacts
from records.domain.cells import Side

AGREEMENT = 2  # years between two witnesses that bear each other out
CENTURY_SLACK = 10  # years around the known ones, within which a title fits once its century is mended
LEAST_WITNESSES = 2
LATE_SHARE = 0.25  # of a page's dates, births or notes, for them to outrank its year
FAR_SHARE = 0.4  # the same, for those that would each be a stray


@dataclass(frozen=True, slots=True)
class Believed:
    """What one opening shows."""

    of_page: list[WrittenYear]  # these bound all its entries
    of_rows: list[WrittenYear]  # these bound only their own


def believe(
    written: Sequence[Sequence[WrittenYear]], presumed: Sequence[Mapping[Side | None, int]], facts: BookFacts
) -> list[Believed]:
    """`presumed` has, for each opening, the latest year that the entries of each page were given."""
    moves = [[y.year for y in years if y.kind in MOVES] for years in written]
    dated = [at for at, years in enumerate(moves) if years]
    believed = []
    for at, years in enumerate(written):
        earlier, later = bisect_left(dated, at), bisect_right(dated, at)
        before = moves[dated[earlier - 1]] if earlier else []
        after = moves[dated[later]] if later < len(dated) else []
        titles = [
            title
            for title in years
            if title.kind == Kind.TITLE and not _is_stray_title(title, years, before, after, facts)
        ]
        found = Believed(titles, [])
        of_opening = max(presumed[at].values(), default=facts.last_year or 0)
        groups = defaultdict(list)
        for year in years:
            if year.kind != Kind.TITLE:
                groups[year.side, year.kind].append(year)
        for (side, kind), group in groups.items():
            own_titles = (title.year for title in titles if title.side in (side, None))
            base = max([presumed[at].get(side, of_opening), *own_titles])
            # A year that is written, and that the pages beside it bear out, does not yield to one row.
            witnesses = sum(abs(year - base) <= AGREEMENT for year in (*moves[at], *before, *after))
            firm = bool(moves[at]) and witnesses > LEAST_WITNESSES
            late = _late(group, base)
            many = len(late) >= max(LEAST_WITNESSES, LATE_SHARE * len(group))
            if many or not (firm or kind == Kind.NOTE):
                found.of_page.extend(late)
            found.of_rows.extend([*late, *(year for year in group if year.year <= base)])
        believed.append(found)
    return believed


def _late(years: Sequence[WrittenYear], base: int) -> list[WrittenYear]:
    """Those after `base`, less the strays: 1958 among the births of an 1880s page is 1858."""

    def is_far(year: WrittenYear) -> bool:
        return bool(base) and year.year > base + REACH and year.year // 100 > base // 100 and not year.typed

    late = [year for year in years if year.year > base]
    if sum(map(is_far, late)) >= max(LEAST_WITNESSES, FAR_SHARE * len(years)):
        return late
    return [year for year in late if not is_far(year)]


def _is_stray_title(
    title: WrittenYear,
    on_opening: Sequence[WrittenYear],
    before: Sequence[int],
    after: Sequence[int],
    facts: BookFacts,
) -> bool:
    """Whether nothing bears the title out, and one other digit would put it where the book says it is."""
    own = [
        other.year
        for other in on_opening
        if other is not title and other.kind in MOVES and not other.two_digits
    ]
    if title.typed or any(abs(year - title.year) <= AGREEMENT for year in (*own, *before, *after)):
        return False
    births = sorted(other.year for other in on_opening if other.kind == Kind.BIRTH)
    born = births[len(births) * 3 // 4] if births else 0
    known = [median_low(years) for years in (own, before, after) if years]
    spans = [(min(known), max(known))] if known else []
    if facts.last_year:
        spans.append((facts.first_year or facts.last_year, facts.last_year))
    mended = title.year - 100
    fits = any(first - CENTURY_SLACK <= mended <= last + CENTURY_SLACK for first, last in spans)
    if fits and born <= mended and all(title.year > last + REACH for _, last in spans):
        return True
    if not after:  # a book's last pages may be any amount later
        return False
    last = median_low(after)
    first = median_low(before) if before else last - AGREEMENT
    return title.year > last and any(max(first, born) <= year <= last for year in _one_digit_off(title.year))


def _one_digit_off(year: int) -> Iterator[int]:
    for place in (1, 10, 100):
        yield from (year + (digit - year // place % 10) * place for digit in range(10))
