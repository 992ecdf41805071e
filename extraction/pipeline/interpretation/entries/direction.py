"""Finds which way the moves of each page and entry go, and which pages make one series."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.families import DIRECTED
from extraction.pipeline.interpretation.columns.headings import HEADINGS
from extraction.pipeline.interpretation.dates.parsing import parse_date
from extraction.pipeline.interpretation.decoding.spotting import direction_spotted
from extraction.pipeline.interpretation.entries.dittos import NOTHING, Meant
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Page, Series, Total
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.people.households import Member
from extraction.pipeline.interpretation.places.choosing import Link
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.places.matching import Written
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
_CATALOGUE = {"in": (IN, IN), "out": (OUT, OUT), "abroad": (OUT, OUT)}  # the left page's and the right's
_CATALOGUE |= {"in/out": (IN, OUT), "out/in": (OUT, IN)}
_COLUMNS = {IN: [roles[1] for roles in DIRECTED], OUT: [roles[2] for roles in DIRECTED]}  # the place's last


class Way(NamedTuple):
    """A page's direction, and what tells it."""

    direction: Direction | None = None
    reason: Reason | None = None


Ways = Mapping[Page, Way]


def lists_both(sheet: Sheet) -> bool:
    return any(role in sheet.roles for roles in _COLUMNS.values() for role in roles)


def direct_pages(pages: Sequence[Page], facts: BookFacts, linker: Linker) -> tuple[Ways, list[Series]]:
    """Each page's direction where anything tells it, and the book's series of pages."""
    pairs = [
        (left, right, _continues(left, right))
        for left, right in itertools.pairwise(pages)
        if left.sheet.opening == right.sheet.opening
        and (left.sheet.side, right.sheet.side) == (Side.LEFT, Side.RIGHT)
    ]
    votes = Counter(continues for _, _, continues in pairs)
    one_list = votes[True] > votes[False]
    ways = {page: Way() if lists_both(page.sheet) else _told(page, facts, linker) for page in pages}
    for left, right, continues in pairs:
        # Two lists' months may meet by chance, and a title stands at its list's start: on the left.
        sure = votes[True] > 1 or (one_list and (ways[left].direction or _counted_on(left, right)))
        if continues and sure:
            ways |= _shared({left: ways[left], right: ways[right]})
    ways |= _from_like_pages(ways, lambda sheet: sheet.layout)
    ways |= _from_like_pages(ways, lambda sheet: sheet.side)
    for left, right, continues in pairs:
        if votes[False] > 2 * votes[True] and not continues:
            ways |= _from_side(left, right, ways, facts)
    series: dict[object, list[Page]] = defaultdict(list)
    for page, way in ways.items():
        series[way.direction or (None if one_list or not pairs else page.sheet.side)].append(page)
    return ways, list(series.values())


def _told(page: Page, facts: BookFacts, linker: Linker) -> Way:
    sheet = page.sheet
    if facts.direction:
        return Way(facts.direction, Reason.OPERATOR)
    titles = page.drafts[0].titles
    texts = [*(title.text for title in titles), *sheet.headings]
    titled = _typed(titles) or direction_named(texts, sheet.scanned)
    if titled := titled or _by_place_heading(sheet) or _spotted(titles):
        return Way(titled, Reason.HEADING)
    listed = {_CATALOGUE.get(one.direction) for one in facts.layouts_of(sheet.image_number) if one.direction}
    if len(listed) == 1 and (sides := listed.pop()) and (sheet.side or sides[0] == sides[1]):
        return Way(sides[sheet.side == Side.RIGHT], Reason.CATALOGUE)
    if sheet.form_direction and sheet.form_named:
        return Way(sheet.form_direction, Reason.FORM)
    places = [text for draft in page.drafts if (text := draft.texts.get(Role.PLACE, "")) not in SILENT]
    motions = Counter(linker.motion(text) for text in places[:WORDING_SAMPLE])
    for motion, direction in MOTIONS.items():
        least = max(2, LEAST_WORDING * motions.total())
        if motions[motion] >= least and motions[-motion] <= motions[motion] // 5:
            return Way(direction, Reason.WORDING)
    if loosely := direction_named(texts):
        # A badly read title is believed if the side or the form bears it out.
        usual = {Side.LEFT: IN, Side.RIGHT: OUT, None: None}[sheet.side]
        return Way(loosely, Reason.HEADING) if loosely in (usual, sheet.form_direction) else Way()
    return Way(sheet.form_direction, Reason.FORM if sheet.form_direction else None)


def _typed(titles: Sequence[Line]) -> Direction | None:
    """The direction that typed titles plainly name, which outranks the readings of the others."""
    return direction_named((title.text for title in titles if title.typed), scanned=True)


def _spotted(titles: Sequence[Line]) -> Direction | None:
    """The direction spotted in the titles' frames, unless their plain reading leans the other way."""
    spotted = direction_spotted(titles)
    return spotted if direction_named(title.text for title in titles) in (None, spotted) else None


def _by_place_heading(sheet: Sheet) -> Direction | None:
    """The direction by the heading over the parishes: `Mistä` there means arrivals."""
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
    carried = left.totals and right.totals and right.totals[0].position == 0
    return bool(carried and _figures(left.totals[-1]) & _figures(right.totals[0]))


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
    read = sum(bool(draft.number) and not draft.number_inferred for draft in page.drafts)
    return read > max(1, sum(bool(draft.number) for draft in page.drafts) / 2)


def _months(page: Page) -> list[int]:
    texts = (draft.texts.get(Role.MONTH) or draft.texts.get(Role.DATE, "") for draft in page.drafts)
    return [
        month for text in texts if (month := month_named(text) or ((date := parse_date(text)) and date.month))
    ]


def _shared(facing: Ways) -> Ways:
    """One direction for two pages of one list. A form that was merely recognised gives way."""
    weak = [page for page, way in facing.items() if way.reason == Reason.FORM and not page.sheet.form_named]
    firm = [page for page, way in facing.items() if way.direction and page not in weak]
    directions = {facing[page].direction for page in firm or facing}
    shared = next(iter(directions)) if len(directions) == 1 else None
    return {
        page: Way(shared, Reason.NEIGHBOURS if shared else None)
        for page, way in facing.items()
        if page not in firm and not lists_both(page.sheet) and {way.direction} != directions
    }


def _from_like_pages(ways: Ways, kind_of: Callable[[Sheet], object]) -> Ways:
    """Directions for the pages without one, where nearly all pages of their kind go one way."""
    votes: dict[object, Counter[Direction]] = defaultdict(Counter)
    for page, way in ways.items():
        if way.direction:
            votes[kind_of(page.sheet)][way.direction] += 1
    return {
        page: Way(direction, Reason.NEIGHBOURS)
        for page, way in ways.items()
        if way.direction is None and not lists_both(page.sheet)
        for direction, count in votes[kind_of(page.sheet)].most_common(1)
        if count >= AGREEING * votes[kind_of(page.sheet)].total()
    }


def _from_side(left: Page, right: Page, ways: Ways, facts: BookFacts) -> Ways:
    """Opposite directions for two lists side by side: arrivals on the left, as in 92% of the catalogue."""
    mixed = any(layout.direction == "misc" for layout in facts.layouts_of(left.sheet.image_number))
    if mixed or lists_both(left.sheet) or lists_both(right.sheet):
        return {}
    reversed_ = ways[left].direction == OUT or ways[right].direction == IN
    sides = {left: OUT, right: IN} if reversed_ else {left: IN, right: OUT}
    return {page: Way(way, Reason.SIDE) for page, way in sides.items() if ways[page].direction is None}


def direct_entries(
    ways: Ways, meant: Findings[Meant], members: Findings[Member], facts: BookFacts, linker: Linker
) -> tuple[Findings[Direction | None], dict[Draft, Written]]:
    """Each entry's direction, and the cell that names the other end of its move."""
    found: dict[Draft, Found[Direction | None]] = {}
    other_ends = {}
    for page, (direction, reason) in ways.items():
        both = lists_both(page.sheet)
        for index, draft in enumerate(page.drafts):
            own, head, role = meant[draft].value, members[draft].value.head, Role.PLACE
            if both:
                direction = _by_columns(own, linker) or (found[head].value if head else None)
                reason, role = Reason.COLUMNS, _place_role(own, direction)
            elif index and (titled := _titled(draft)):
                direction, reason = titled, Reason.HEADING
            why = Reason.OPERATOR if facts.direction else reason if direction else None
            doubtful = {"direction": Reason.WEAK_EVIDENCE} if reason == Reason.SIDE else {}
            found[draft] = Found(facts.direction or direction, {"direction": why} if why else {}, doubtful)
            other_ends[draft] = own.cells.get(role, NOTHING)
    return found, other_ends


def settle_directions(
    directions: Findings[Direction | None], unused: Set[Draft], places: Mapping[Draft, Link]
) -> Findings[Direction | None]:
    """The directions, with none for an unused certificate, and a missing one from its place's case ending."""
    worded = {
        draft: Found[Direction | None](MOTIONS[link.motion], {"direction": Reason.WORDING})
        for draft, link in places.items()
        if link.motion and directions[draft].value is None
    }
    return {**directions, **dict.fromkeys(unused, Found(None)), **worded}


def _titled(draft: Draft) -> Direction | None:
    if not draft.titles:
        return None
    texts = (title.text for title in draft.titles)
    return _typed(draft.titles) or direction_named(texts, draft.sheet.scanned) or _spotted(draft.titles)


def _by_columns(meant: Meant, linker: Linker) -> Direction | None:
    weights = dict.fromkeys(_COLUMNS, 0.0)
    for direction, roles in _COLUMNS.items():
        for role in roles:
            text = meant.texts.get(role, "")
            weights[direction] += 0.3 if text == DITTO else 1.0 if text else 0.0
        if linker.is_home(meant.texts.get(roles[-1], "")):
            weights[direction] -= 1.5
    return None if weights[IN] == weights[OUT] else max(weights, key=weights.__getitem__)


def _place_role(meant: Meant, direction: Direction | None) -> Role:
    """The column that names the other end of the move, which may be the wrong direction's."""
    own, other = (Role.PLACE_OUT, Role.PLACE_IN) if direction == OUT else (Role.PLACE_IN, Role.PLACE_OUT)
    if Role.PLACE in meant.cells and own not in meant.cells:
        return Role.PLACE
    return other if own not in meant.cells and meant.texts.get(other, "") not in SILENT else own
