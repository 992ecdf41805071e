"""Groups a sheet's rows into entries, and sets apart its totals and titles."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from extraction.pipeline.interpretation.columns.families import COUNTS, DATES, NUMBERS
from extraction.pipeline.interpretation.columns.shapes import WORDY, Shape, shape_of
from extraction.pipeline.interpretation.dates.parsing import Date, parse_date
from extraction.pipeline.interpretation.entries.drafts import Draft, Page, Total
from extraction.pipeline.interpretation.entries.row_features import SILENT, as_titles, tally
from extraction.pipeline.interpretation.entries.row_kinds import RowKind, ToldRow, tell_rows
from extraction.pipeline.interpretation.entries.running_numbers import NumberCell, decode_numbers
from extraction.pipeline.interpretation.people.names import parse_names
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet, framed
from extraction.pipeline.interpretation.words.dittos_and_numbers import misread_integer
from extraction.pipeline.interpretation.words.text import join_lines
from records.domain.cells import DITTO, Cell, Line, bounds
from records.domain.roles import Role

SURNAME_FIRST, SURNAME_LAST = 0.5, 0.25  # shares of a page's names that lead with the surname
FEW_NAMES = 3  # show no order
SUREST = 0.98  # that a row leads a household: the model has seen its number, which is weighed again
# Most entries have none, and share these.
_NO_LINES: Mapping[Role, tuple[Line, ...]] = {}
_NO_ROLES = frozenset[Role]()


@dataclass(slots=True)
class _Entry:
    """The rows of an entry, as they are gathered."""

    told: list[ToldRow]
    titles: list[Line] = field(default_factory=list)
    after_gap: bool = False

    @property
    def rows(self) -> list[Row]:
        return [own.row for own in self.told]


def group_rows(sheets: Sequence[Sheet], prose: Mapping[Sheet, Sequence[ToldRow]] | None = None) -> list[Page]:
    """A page for each sheet that has entries. The lines of `prose` have been told already."""
    pages: list[Page] = []
    # Tagging is much quicker for the whole book at once, and its answers are remembered.
    parse_names([row.texts[sheet.roles.index(Role.NAME)] for sheet in sheets for row in sheet.rows])
    rows = [*zip(sheets, tell_rows(sheets), strict=True), *(prose or {}).items()]
    for sheet, told in sorted(rows, key=lambda pair: pair[0].position):
        before = [page for page in pages[-2:] if sheet.follows(page.sheet)]
        last_numbers = (next((d.number for d in reversed(page.drafts) if d.number), 0) for page in before)
        if (page := _page(sheet, told, frozenset(last_numbers) - {0})).drafts:
            pages.append(page)
    return pages


def _page(sheet: Sheet, rows: Sequence[ToldRow], numbers_before: frozenset[int]) -> Page:
    entries: list[_Entry] = []
    titles: list[Line] = []
    totals, gap, above = [], False, None
    for told, below in zip(rows, [*rows[1:], None], strict=False):
        gap |= told.after_gap
        if told.kind is RowKind.TOTAL:
            totals.append(Total(told.row, len(entries)))
            above = None
        elif told.kind is RowKind.HEADING or _is_title(sheet, told, at_top=not entries):
            titles += as_titles(sheet, told.row)
            above = None
        elif told.kind is RowKind.CONTINUATION or (
            above and not gap and _counted_in(sheet, above, told, below)
        ):
            entries[-1].told.append(told)
        elif told.kind is not RowKind.STRAY:
            entries.append(above := _Entry([told], titles, gap))
            titles, gap = [], False
    for line in (title.line for title in sheet.titles):
        own = next((entry.titles for entry in entries if not _is_above(entry.told[0].row, line)), None)
        if own is not None and (line.typed or all(line.text != other.text for other in own)):
            own.append(line)
    numbers, surname_first = _numbers(sheet, entries, numbers_before), _surname_first(sheet, entries)
    drafts = [_draft(sheet, *numbered, surname_first) for numbered in zip(entries, numbers, strict=True)]
    return Page(sheet, drafts, totals)


def _is_title(sheet: Sheet, told: ToldRow, at_top: bool) -> bool:
    """Whether stray writing is a month, or above a scan's entries its headings, badly read."""
    if told.kind is not RowKind.STRAY:
        return False
    shapes = {shape_of(text) for text in told.row.texts} - {Shape.NONE}
    return shapes == {Shape.MONTH} or (sheet.scanned and at_top and not shapes.isdisjoint(WORDY))


def _counted_in(sheet: Sheet, entry: _Entry, member: ToldRow, below: ToldRow | None) -> bool:
    """Whether the entry above has counted this member, whom a record of their own would count again."""
    if member.kind is not RowKind.MEMBER or member.row.mark or entry.told[0].row.mark:
        return False
    own = [member.row, *([below.row] if below and below.kind is RowKind.CONTINUATION else [])]
    named = sum(told.kind is not RowKind.CONTINUATION for told in entry.told)
    return not _persons(sheet, own) and _persons(sheet, entry.rows) > named


def _persons(sheet: Sheet, rows: Sequence[Row]) -> int:
    return sum(tally(row.texts[column], sheet.scanned) for row in rows for column in sheet.columns(COUNTS))


def _is_above(row: Row, line: Line) -> bool:
    span = row.span() if line.outline else None
    return span is not None and span[1] < sum(bounds(line.outline)[1::2]) / 2


def _numbers(sheet: Sheet, entries: Sequence[_Entry], before: frozenset[int]) -> list[int | None]:
    """Each entry's running number. `before` has the last ones of pages that this may go on from."""
    numbers: list[int | None] = [None] * len(entries)
    for column in sheet.columns(NUMBERS):
        # Where each direction has its own numbers, a blank is the other direction's entry.
        cells = {
            at: cell
            for at, entry in enumerate(entries)
            if (cell := _number_cell(entry, column)).text or sheet.roles[column] == Role.NUMBER
        }
        decoded = decode_numbers(list(cells.values()), sheet.scanned, before)
        for (at, cell), number in zip(cells.items(), decoded, strict=True):
            if cell.typed:
                number = None if cell.blank else misread_integer(cell.text) or number
            numbers[at] = number or numbers[at]
    return numbers


def _number_cell(entry: _Entry, column: int) -> NumberCell:
    """A number may stand level with any line of its entry."""
    row = entry.told[0].row
    if len(entry.told) > 1:
        row = max(entry.rows, key=lambda own: _worth_as_number(own, column))
    leads = min(max(entry.told[0].leads, 1 - SUREST), SUREST)
    return NumberCell(
        row.texts[column], framed(row.cells[column]), math.log(leads / (1 - leads)), row.typed(column)
    )


def _worth_as_number(row: Row, column: int) -> tuple[bool, ...]:
    text = row.texts[column]
    return bool(text) and row.typed(column), bool(misread_integer(text)), text not in ("", DITTO)


def _surname_first(sheet: Sheet, entries: Sequence[_Entry]) -> bool | None:
    column = sheet.roles.index(Role.NAME)
    names = parse_names([entry.told[0].row.texts[column] for entry in entries])
    orders = [name.surname_first for name in names if name.sex and name.surname]
    if len(orders) <= FEW_NAMES or SURNAME_LAST < sum(orders) / len(orders) < SURNAME_FIRST:
        return None
    return sum(orders) / len(orders) >= SURNAME_FIRST


def _pieces(sheet: Sheet, rows: Sequence[Row]) -> dict[Role, list[tuple[str, Cell]]]:
    """Each role's cells that have writing, or that a person says have none."""
    pieces: dict[Role, list[tuple[str, Cell]]] = {}
    for row in rows:
        specks = sheet.scanned and row is not rows[0]
        for role, text, cell in zip(sheet.roles, row.texts, row.cells, strict=True):
            speck = specks and role == Role.NAME and len(text) <= 2 and not text.isalpha()
            if cell and (cell.corrected or (text and not speck)):
                pieces.setdefault(role, []).append((text, cell))
    return pieces


def _telling(role: Role, pieces: list[tuple[str, Cell]]) -> list[tuple[str, Cell]]:
    """The cells that make up the role's text. An entry has one count, number and date: a typed one if any."""
    inked = [(text, cell) for text, cell in pieces if text]
    written = [(text, cell) for text, cell in inked if text not in SILENT]
    typed = [(text, cell) for text, cell in inked if cell.corrected]
    if role in COUNTS or role in NUMBERS:
        return typed[:1] or written[:1] or inked[-1:]
    if role in DATES and typed and (role != Role.DATE or all((parse_date(typed[0][0]) or Date())[:2])):
        years = [piece for piece in written if piece not in typed and (parse_date(piece[0]) or Date()).year]
        return typed + years
    return written or typed[-1:] or inked[-1:]


def _draft(sheet: Sheet, entry: _Entry, number: int | None, surname_first: bool | None) -> Draft:
    rows, name = entry.rows, sheet.roles.index(Role.NAME)
    texts, frames, typed, confirmed = {}, {}, set(), {}
    for role, pieces in _pieces(sheet, rows).items():
        if len(pieces) == 1 and not pieces[0][1].corrected:  # as nearly all are, so it is kept quick
            texts[role], cell = pieces[0]
            if sheet.scanned:
                frames[role] = framed(cell)
            continue
        if telling := _telling(role, pieces):
            texts[role] = join_lines(text for text, _ in telling)
        lines = tuple(line for _, cell in telling for line in cell.lines)
        if all(cell.corrected for _, cell in telling) and not any(line.frames for line in lines):
            typed.add(role)
            read = tuple(line for _, cell in telling for line in cell.confirmed)
            if [line.text for line in read] == [line.text for line in lines]:
                confirmed[role] = read
        elif sheet.scanned:
            frames[role] = lines if all(framed(cell) or cell.corrected for _, cell in telling) else ()
    inferred = bool(number) and number not in [
        misread_integer(texts[role]) for role in NUMBERS if role in texts
    ]
    chance = min(
        told.chance for told in entry.told if told.row is rows[0] or told.row.texts[name] not in SILENT
    )
    found = texts, frames or _NO_LINES, typed or _NO_ROLES, confirmed or _NO_LINES, surname_first, chance
    return Draft(sheet, tuple(rows), tuple(entry.titles), entry.after_gap, number, inferred, *found)
