"""The features of a book's pages, from which a fitted model tells their directions.

A page's own features are positive for arrivals, negative for departures, and 0 where they say nothing.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.headings import HEADINGS
from extraction.pipeline.interpretation.dates.parsing import parse_date
from extraction.pipeline.interpretation.decoding.spotting import prefix_read, spot_directions
from extraction.pipeline.interpretation.entries.drafts import Page, Total
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.places.spellings import FROM, TO
from extraction.pipeline.interpretation.sequence_model import saturated
from extraction.pipeline.interpretation.tables.sheets import Sheet
from extraction.pipeline.interpretation.tables.titles import DIRECTIONS
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from extraction.pipeline.interpretation.words.lexicon import WORDS, month_named
from extraction.pipeline.interpretation.words.phrases import Phrases
from records.domain.cells import Line, Side
from records.domain.directions import Direction
from records.domain.reasons import Reason
from records.domain.roles import Role

T = TypeVar("T")

SIGNS = {Direction.IN: 1, Direction.OUT: -1, None: 0}
WORDING_SAMPLE = 12  # places
ENDS = 6  # entries
LOST_NUMBERS = 3  # between the pages of one list
HIGH_NUMBER = 50  # the middle of a scale
YEAR_TURNS = 8  # months, by which the next page's first is earlier at the least
BY_CHANCE = 84  # the likeness, out of 100, that other words have to some phrase
_BOTH = Phrases(WORDS["both_directions"])
_CATALOGUE = {"in": (1, 1), "out": (-1, -1), "abroad": (-1, -1), "in/out": (1, -1), "out/in": (-1, 1)}


class TitleFeatures(NamedTuple):
    """A phrase for a direction, in a text alone or in a reader's frames."""

    title_in_full: float = 0
    title_read_in_full: float = 0
    title_nearly: float = 0
    title_read_nearly: float = 0
    title_prefix: float = 0
    title_prefix_read: float = 0
    title_spotted: float = 0


class Tie(NamedTuple):
    """How a page stands to an earlier one."""

    at_all: bool
    counted_on: bool
    counted_on_exactly: bool
    counted_on_high: float  # two lists' numbers seldom meet late in the year
    numbered_from_one: bool
    numbered_otherwise: bool
    months_go_on: bool
    months_go_back: bool
    new_year: bool
    other_columns: bool
    pages_missing: bool
    titled: bool
    both_titled: bool
    two_lists: float = 0  # how plainly the whole book keeps one on each side


# Where these are wrong, they are wrong for a whole book. So each also comes divided among the book's pages.
_OF_BOOK = {"catalogue": Reason.CATALOGUE, "form_named": Reason.FORM, "form_recognised": Reason.FORM}
_OF_BOOK |= {"side": Reason.SIDE, "side_of_two_lists": Reason.SIDE}
OWN_FEATURES = {
    **dict.fromkeys((*TitleFeatures._fields, "place_heading"), Reason.HEADING),
    **dict.fromkeys(("endings", "endings_agreed"), Reason.WORDING),
    **_OF_BOOK,
    **{f"{name}_divided": reason for name, reason in _OF_BOOK.items()},
}
KINDS = FACING, OVERLEAF, SAME_SIDE, BELOW = "facing", "overleaf", "same_side", "below"
TIE_FEATURES = tuple(f"{kind} {name}" for kind in KINDS for name in Tie._fields)

Weighing = Callable[[Line], TitleFeatures]


def title_read(line: Line) -> TitleFeatures:
    nearly = _nearer(DIRECTIONS.likeness(line.text), Direction.IN, Direction.OUT)
    if not line.frames:
        return TitleFeatures(title_nearly=nearly)
    if nearly:
        return TitleFeatures(title_read_nearly=nearly, title_prefix_read=prefix_read(line))
    prefix, spotted = spot_directions(line)
    return TitleFeatures(title_prefix=prefix, title_prefix_read=prefix_read(line), title_spotted=spotted)


def _nearer(likeness: Mapping[T, float], arrivals: T, departures: T) -> float:
    one, other = (max(likeness.get(meaning, 0), BY_CHANCE) for meaning in (arrivals, departures))
    return (one - other) / (100 - BY_CHANCE)


def _in_full(text: str) -> int:
    return sum(SIGNS[way] for way, likeness in DIRECTIONS.likeness(text).items() if likeness == 100)


def title_features(titles: Sequence[Line], scanned: bool, weigh: Weighing = title_read) -> TitleFeatures:
    """Weighing a reader's frames is slow, and needless beside a phrase that is there letter for letter."""
    titles = [title for title in titles if _BOTH.likeness(title.text).get("both", 0) <= BY_CHANCE]
    if sign := _strongest([_in_full(title.text) for title in titles]):
        return TitleFeatures(title_read_in_full=sign) if scanned else TitleFeatures(title_in_full=sign)
    return TitleFeatures(*map(_strongest, zip(*map(weigh, titles), strict=True)))


def _strongest(values: Sequence[float]) -> float:
    """The strongest for arrivals, less the strongest for departures."""
    return max([0, *values]) + min([0, *values])


class BookFeatures(NamedTuple):
    own: np.ndarray  # pages x OWN_FEATURES
    ties: np.ndarray  # pages x (to the other side's last page, to its own side's) x TIE_FEATURES
    tied: np.ndarray  # pages x how many pages back each of those is, or 0

    @property
    def same_side(self) -> np.ndarray:
        return np.asarray(self.tied[:, 1] == 1)


def book_features(
    pages: Sequence[Page], facts: BookFacts, linker: Linker, weigh: Weighing = title_read
) -> BookFeatures:
    titles = [_titles(page, weigh) for page in pages]
    own = [
        (*titled, _place_heading(page.sheet), *_endings(page, linker))
        for page, titled in zip(pages, titles, strict=True)
    ]
    ends = [_ends(page, titled) for page, titled in zip(pages, titles, strict=True)]
    two_lists = _two_lists(ends)
    facing = {page for pair in facing_pairs(pages) for page in pair}
    of_book = np.array([_of_book(page.sheet, page in facing, facts) for page in pages], float)
    divided = of_book / np.maximum(np.abs(of_book).sum(axis=0), 1)
    of_book, divided = (np.column_stack([own, own[:, -1] * two_lists]) for own in (of_book, divided))

    ties = np.zeros((len(pages), 2, len(KINDS), len(Tie._fields)))
    tied, last = np.zeros((len(pages), 2), int), dict[bool, int]()
    for at, later in enumerate(ends):
        right = later.page.sheet.side == Side.RIGHT
        for side, before in last.items():
            kind, which = _kind(pages[before].sheet, later.page.sheet), int(side == right)
            if which or before == at - 1:
                ties[at, which, KINDS.index(kind)] = _tie(ends[before], later)._replace(two_lists=two_lists)
                tied[at, which] = at - before
        last[right] = at
    return BookFeatures(np.hstack([own, of_book, divided]), ties.reshape(len(pages), 2, -1), tied)


def _two_lists(ends: Sequence["_Ends"]) -> float:
    """From 0 to 1, by the facing pages that each have running numbers of their own."""
    numbered = [
        _tie(left, right)
        for left, right in pairwise(ends)
        if left.plainly_numbered
        and right.plainly_numbered
        and _kind(left.page.sheet, right.page.sheet) == FACING
    ]
    return saturated(max(sum(1 - 2 * tie.counted_on_exactly for tie in numbered), 0), 2)


def facing_pairs(pages: Sequence[Page]) -> list[tuple[Page, Page]]:
    return [(left, right) for left, right in pairwise(pages) if _kind(left.sheet, right.sheet) == FACING]


def _kind(earlier: Sheet, later: Sheet) -> str:
    if earlier.opening == later.opening:
        return FACING if (earlier.side, later.side) == (Side.LEFT, Side.RIGHT) else BELOW
    return SAME_SIDE if earlier.side == later.side else OVERLEAF


def _titles(page: Page, weigh: Weighing) -> TitleFeatures:
    # On a scan the headings are among the titles too, with their frames.
    headings = [Line(text) for text in page.sheet.headings if text and not page.sheet.scanned]
    return title_features([*page.drafts[0].titles, *headings], page.sheet.scanned, weigh)


def _place_heading(sheet: Sheet) -> float:
    """`Mistä` over the parishes means arrivals."""
    column = sheet.column(Role.PLACE)
    found = {} if column is None else HEADINGS.likeness(sheet.headings[column])
    return _nearer(found, Role.PLACE_IN, Role.PLACE_OUT)


def _endings(page: Page, linker: Linker) -> tuple[float, float]:
    """Of the places, such as `Kuopiosta` and `till Åbo`."""
    places = [text for draft in page.drafts if (text := draft.texts.get(Role.PLACE, "")) not in SILENT]
    motions = Counter(map(linker.motion, places[:WORDING_SAMPLE]))
    lead = motions[FROM] - motions[TO]
    agreed = 0 if motions[FROM] and motions[TO] else np.sign(lead) * saturated(max(abs(lead) - 1, 0), 1)
    return lead / (motions.total() + 1), agreed


def _of_book(sheet: Sheet, facing: bool, facts: BookFacts) -> tuple[int, ...]:
    said = {layout.direction for layout in facts.layouts_of(sheet.image_number)} - {""}
    listed = {_CATALOGUE.get(direction, (0, 0)) for direction in said}
    left, right = listed.pop() if len(listed) == 1 else (0, 0)
    catalogue = right if sheet.side == Side.RIGHT else left if sheet.side or left == right else 0
    form = SIGNS[sheet.form_direction]
    side = (1 if sheet.side == Side.LEFT else -1) * (facing and "misc" not in said)
    return catalogue, form * sheet.form_named, form * (not sheet.form_named), side


class _Ends(NamedTuple):
    page: Page
    numbers: list[int]
    plainly_numbered: bool
    months: list[int]
    titled: bool


def _ends(page: Page, titles: TitleFeatures) -> _Ends:
    numbers = [draft.number for draft in page.drafts if draft.number]
    read = sum(bool(draft.number) and not draft.number_inferred for draft in page.drafts)
    texts = (draft.texts.get(Role.MONTH) or draft.texts.get(Role.DATE, "") for draft in page.drafts)
    months = [
        month for text in texts if (month := month_named(text) or ((date := parse_date(text)) and date.month))
    ]
    titled = bool(titles.title_in_full or titles.title_read_in_full)
    return _Ends(page, numbers, read > max(1, len(numbers) / 2), months, titled)


def _tie(earlier: _Ends, later: _Ends) -> Tie:
    counted_on, before, after = _counted_on(earlier, later), earlier.months, later.months
    numbered = earlier.plainly_numbered and later.plainly_numbered and not counted_on
    dated, last = bool(before and after), earlier.numbers[-1] if earlier.numbers else 0
    new_year = dated and before[-1] - after[0] >= YEAR_TURNS and before[0] > after[0] + 2
    return Tie(
        at_all=True,
        counted_on=counted_on,
        counted_on_exactly=bool(last) and later.numbers[:1] == [last + 1],
        counted_on_high=counted_on * saturated(last, HIGH_NUMBER),
        numbered_from_one=numbered and later.numbers[0] == 1,
        numbered_otherwise=numbered and later.numbers[0] != 1,
        months_go_on=dated and before[0] < before[-1] <= min(after[:ENDS]),
        months_go_back=dated and not new_year and after[0] < before[-1] - 1,
        new_year=new_year,
        other_columns=earlier.page.sheet.width != later.page.sheet.width,
        pages_missing=not later.page.sheet.follows(earlier.page.sheet),
        titled=later.titled and not earlier.titled,
        both_titled=later.titled and earlier.titled,
    )


def _counted_on(earlier: _Ends, later: _Ends) -> bool:
    """Whether the later page's numbers or totals go on from the earlier one's."""
    left, right = earlier.page, later.page
    if earlier.numbers and later.numbers:
        last, first = earlier.numbers[-1], later.numbers[0]
        # The numbers at a page's ends are the likeliest to be lost.
        unnumbered = sum(not draft.number for draft in (*left.drafts[-ENDS:], *right.drafts[:ENDS]))
        if 0 <= first - last <= LOST_NUMBERS + unnumbered * left.sheet.scanned:
            return True
        if left.sheet.scanned and (first - last) % 100 == 1 and last > 100:
            return True  # a page's hundreds are all misread alike, or lost in the gutter
    carried = left.totals and right.totals and right.totals[0].position == 0
    return bool(carried and _figures(left.totals[-1]) & _figures(right.totals[0]))


def _figures(total: Total) -> set[int]:
    """Those of one digit are equal by chance."""
    return {number for text in total.row.texts if (number := integer(text)) and len(str(number)) > 1}
