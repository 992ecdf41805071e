"""Which way the moves of a page go, and which pages make one series."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.headings import HEADINGS
from extraction.pipeline.interpretation.dates.parsing import parse_date
from extraction.pipeline.interpretation.decoding.spotting import direction_spotted
from extraction.pipeline.interpretation.entries.drafts import Draft, Page, Total
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.places.spellings import FROM, TO
from extraction.pipeline.interpretation.tables.sheets import Sheet
from extraction.pipeline.interpretation.tables.titles import direction_named
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from extraction.pipeline.interpretation.words.lexicon import month_named
from records.domain.cells import DITTO, Line, Side
from records.domain.directions import Direction
from records.domain.reasons import Reason
from records.domain.roles import Role

IN, OUT = Direction.IN, Direction.OUT
MOTIONS = {FROM: IN, TO: OUT}
WORDING_SAMPLE = 12
LEAST_WORDING = 0.2  # of a page's places must have a case ending, all but one the same way
LEAST_HEADING = 4
ENDS = 6  # entries
AGREEING = 0.85  # of like pages
_CATALOGUE = {
    "in": (IN, IN),
    "out": (OUT, OUT),
    "abroad": (OUT, OUT),
    "in/out": (IN, OUT),
    "out/in": (OUT, IN),
}
_COLUMNS = {
    IN: (Role.NUMBER_IN, Role.MALES_IN, Role.FEMALES_IN, Role.PLACE_IN),
    OUT: (Role.NUMBER_OUT, Role.MALES_OUT, Role.FEMALES_OUT, Role.PLACE_OUT),
}


def lists_both(sheet: Sheet) -> bool:
    return any(role in sheet.roles for roles in _COLUMNS.values() for role in roles)


def direct_pages(pages: Sequence[Page], facts: BookFacts, linker: Linker) -> list[list[Page]]:
    """Gives each page its direction where anything tells it, and returns the book's series of pages."""
    pairs = [
        (left, right, _continues(left, right))
        for left, right in itertools.pairwise(pages)
        if left.sheet.opening == right.sheet.opening
        and (left.sheet.side, right.sheet.side) == (Side.LEFT, Side.RIGHT)
    ]
    votes = Counter(continues for _, _, continues in pairs)
    one_list = votes[True] > votes[False]
    for page in pages:
        sheet = page.sheet
        sheet.direction, sheet.direction_reason = (
            (None, None) if lists_both(sheet) else _told(page, facts, linker)
        )
    for left, right, continues in pairs:
        # Two lists' months may meet by chance, and a title stands at its list's start: on the left.
        sure = votes[True] > 1 or (one_list and (left.sheet.direction or _counted_on(left, right)))
        if continues and sure:
            _share(left.sheet, right.sheet)
    _from_like_pages([page.sheet for page in pages if not lists_both(page.sheet)])
    if votes[False] > 2 * votes[True]:
        _from_side(pairs, facts)
    series: dict[object, list[Page]] = defaultdict(list)
    for page in pages:
        sheet = page.sheet
        series[sheet.direction or (None if one_list or not pairs else sheet.side)].append(page)
    return list(series.values())


def _told(page: Page, facts: BookFacts, linker: Linker) -> tuple[Direction | None, Reason | None]:
    sheet = page.sheet
    if facts.direction:
        return facts.direction, Reason.OPERATOR
    titles = page.drafts[0].titles
    texts = [*(title.text for title in titles), *sheet.headings]
    titled = _typed(titles) or direction_named(texts, sheet.scanned)
    if titled := titled or _by_place_heading(sheet) or _spotted(titles):
        return titled, Reason.HEADING
    listed = {
        _CATALOGUE.get(layout.direction)
        for layout in facts.layouts_of(sheet.image_number)
        if layout.direction
    }
    if len(listed) == 1 and (sides := listed.pop()) and (sheet.side or sides[0] == sides[1]):
        return sides[sheet.side == Side.RIGHT], Reason.CATALOGUE
    if sheet.form_direction and sheet.form_named:
        return sheet.form_direction, Reason.FORM
    places = [text for draft in page.drafts if (text := draft.texts.get(Role.PLACE, "")) not in SILENT]
    motions = Counter(linker.motion(text) for text in places[:WORDING_SAMPLE])
    for motion, direction in MOTIONS.items():
        if (
            motions[motion] >= max(2, LEAST_WORDING * motions.total())
            and motions[-motion] <= motions[motion] // 5
        ):
            return direction, Reason.WORDING
    if loosely := direction_named(texts):
        # A badly read title is believed if the side or the form bears it out.
        usual = {Side.LEFT: IN, Side.RIGHT: OUT, None: None}[sheet.side]
        return (loosely, Reason.HEADING) if loosely in (usual, sheet.form_direction) else (None, None)
    return sheet.form_direction, Reason.FORM if sheet.form_direction else None


def _typed(titles: Sequence[Line]) -> Direction | None:
    """What a person typed outranks the readings of the other titles, unless it is only like such a word."""
    return direction_named((title.text for title in titles if title.typed), scanned=True)


def _spotted(titles: Sequence[Line]) -> Direction | None:
    """Unless the plain reading leans the other way."""
    spotted = direction_spotted(titles)
    return spotted if direction_named(title.text for title in titles) in (None, spotted) else None


def _by_place_heading(sheet: Sheet) -> Direction | None:
    """`Mistä` over the parishes means arrivals; over the villages it would mean departures."""
    column = sheet.column(Role.PLACE)
    found = {} if column is None else HEADINGS.find(sheet.headings[column])
    said = [direction for direction, roles in _COLUMNS.items() if found.get(roles[-1], 0) >= LEAST_HEADING]
    return said[0] if len(said) == 1 else None


def _counted_on(left: Page, right: Page) -> bool:
    """Whether the right page's numbers or totals go on from the left one's."""
    before, after = _numbers(left), _numbers(right)
    # The numbers at a page's ends are the likeliest to be lost.
    unnumbered = sum(not draft.number for draft in (*left.drafts[-ENDS:], *right.drafts[:ENDS]))
    if before and after and 0 <= after[0] - before[-1] <= 3 + unnumbered * left.sheet.scanned:
        return True
    if before and after and left.sheet.scanned and (after[0] - before[-1]) % 100 == 1 and before[-1] > 100:
        return True  # a page's hundreds are all misread alike, or lost in the gutter
    return bool(
        left.totals
        and right.totals
        and right.totals[0].position == 0
        and _figures(left.totals[-1]) & _figures(right.totals[0])
    )


def _continues(left: Page, right: Page) -> bool | None:
    """Whether the right page goes on from the left one; None where nothing shows it."""
    if _counted_on(left, right):
        return True
    before, after = _numbers(left), _numbers(right)
    months, later = _months(left), _months(right)
    new_year = bool(months and later and months[-1] - later[0] >= 8 and months[0] > later[0] + 2)
    if _plainly_numbered(left) and _plainly_numbered(right):
        return None if after[0] == 1 and before[0] != 1 and (new_year or not months) else False
    if not (months and later) or new_year:
        return None
    return (
        False if later[0] < months[-1] - 1 else True if months[0] < months[-1] <= min(later[:ENDS]) else None
    )


def _numbers(page: Page) -> list[int]:
    return [draft.number for draft in page.drafts if draft.number]


def _figures(total: Total) -> set[int]:
    return {number for text in total.row.texts if (number := integer(text)) and number > 9}


def _plainly_numbered(page: Page) -> bool:
    read = sum(bool(draft.number) and "number" not in draft.inferred for draft in page.drafts)
    return read > max(1, sum(bool(draft.number) for draft in page.drafts) / 2)


def _months(page: Page) -> list[int]:
    texts = (draft.texts.get(Role.MONTH) or draft.texts.get(Role.DATE, "") for draft in page.drafts)
    return [
        month for text in texts if (month := month_named(text) or ((date := parse_date(text)) and date.month))
    ]


def _share(left: Sheet, right: Sheet) -> None:
    """Two pages of one list go one way. A form that was merely recognised gives way."""
    firm = [
        sheet
        for sheet in (left, right)
        if sheet.direction and (sheet.direction_reason != Reason.FORM or sheet.form_named)
    ]
    directions = {sheet.direction for sheet in firm or (left, right)}
    for sheet in (left, right):
        if sheet not in firm and not lists_both(sheet) and {sheet.direction} != directions:
            shared = next(iter(directions)) if len(directions) == 1 else None
            sheet.direction, sheet.direction_reason = shared, Reason.NEIGHBOURS if shared else None


def _from_like_pages(sheets: list[Sheet]) -> None:
    """Pages on the same side, of the same layout or else of any, that nearly all go one way."""
    for key in (lambda sheet: sheet.layout, lambda sheet: sheet.side):
        votes: dict[object, Counter[Direction]] = defaultdict(Counter)
        for sheet in sheets:
            if sheet.direction:
                votes[key(sheet)][sheet.direction] += 1
        for sheet in sheets:
            if sheet.direction is None and (like := votes[key(sheet)]):
                direction, count = like.most_common(1)[0]
                if count >= AGREEING * like.total():
                    sheet.direction, sheet.direction_reason = direction, Reason.NEIGHBOURS


def _from_side(pairs: list[tuple[Page, Page, bool | None]], facts: BookFacts) -> None:
    """Two lists side by side go opposite ways: arrivals on the left, in 92% of the catalogue's books."""
    for left, right, continues in pairs:
        sheets = left.sheet, right.sheet
        mixed = any(layout.direction == "misc" for layout in facts.layouts_of(left.sheet.image_number))
        if continues or mixed or any(map(lists_both, sheets)):
            continue
        reversed_ = left.sheet.direction == OUT or right.sheet.direction == IN
        for sheet, direction in zip(sheets, (OUT, IN) if reversed_ else (IN, OUT), strict=True):
            if sheet.direction is None:
                sheet.direction, sheet.direction_reason = direction, Reason.SIDE


def direct_entries(page: Page, facts: BookFacts, linker: Linker) -> None:
    """Needs the dittos resolved and the households tied."""
    sheet = page.sheet
    direction, reason = sheet.direction, sheet.direction_reason
    both = lists_both(sheet)
    for index, draft in enumerate(page.drafts):
        if both:
            direction, reason = _by_columns(draft, linker), Reason.COLUMNS
            draft.place_role = _place_role(draft, direction)
        elif index and (titled := _titled(draft)):
            direction, reason = titled, Reason.HEADING
        draft.direction = facts.direction or direction
        if draft.direction and (facts.direction or reason):
            draft.inferred["direction"] = Reason.OPERATOR if facts.direction else reason or ""
            if reason == Reason.SIDE:
                draft.doubtful["direction"] = Reason.WEAK_EVIDENCE


def _titled(draft: Draft) -> Direction | None:
    if not draft.titles:
        return None
    texts = (title.text for title in draft.titles)
    return _typed(draft.titles) or direction_named(texts, draft.sheet.scanned) or _spotted(draft.titles)


def _by_columns(draft: Draft, linker: Linker) -> Direction | None:
    weights = dict.fromkeys(_COLUMNS, 0.0)
    for direction, roles in _COLUMNS.items():
        for role in roles:
            text = draft.texts.get(role, "")
            weights[direction] += 0.3 if text == DITTO else 1.0 if text else 0.0
        if linker.is_home(draft.texts.get(roles[-1], "")):
            weights[direction] -= 1.5
    if weights[IN] == weights[OUT]:
        return draft.head.direction if draft.head else None
    return max(weights, key=weights.__getitem__)


def _place_role(draft: Draft, direction: Direction | None) -> Role:
    """A place written in the wrong direction's column is still the other end of the move."""
    own, other = (Role.PLACE_OUT, Role.PLACE_IN) if direction == OUT else (Role.PLACE_IN, Role.PLACE_OUT)
    if Role.PLACE in draft.meant and own not in draft.meant:
        return Role.PLACE
    return other if own not in draft.meant and draft.texts.get(other, "") not in SILENT else own
