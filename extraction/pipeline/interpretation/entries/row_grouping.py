"""Groups a sheet's rows into entries, and sets apart its totals and titles."""

from collections.abc import Sequence

from extraction.pipeline.interpretation.columns.families import COUNTS, DATES, NUMBERS
from extraction.pipeline.interpretation.dates.parsing import Date, parse_date
from extraction.pipeline.interpretation.entries.drafts import Draft, Page, Total
from extraction.pipeline.interpretation.entries.row_features import (
    SILENT,
    WRITTEN,
    Aside,
    Features,
    as_titles,
    features_of,
)
from extraction.pipeline.interpretation.entries.running_numbers import NumberCell, decode_numbers
from extraction.pipeline.interpretation.people.names import parse_names
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet, framed
from extraction.pipeline.interpretation.words.dittos_and_numbers import misread_integer
from extraction.pipeline.interpretation.words.text import join_lines
from records.domain.cells import DITTO, Cell, Line, bounds
from records.domain.roles import Role

USED = 0.25  # of a sheet's rows have a number, or a count, where its entries do
SURNAME_FIRST, SURNAME_LAST = 0.5, 0.25  # shares of a page's names that lead with the surname


def group_rows(sheets: Sequence[Sheet]) -> list[Page]:
    """A page for each sheet that has entries."""
    pages: list[Page] = []
    # Tagging is much quicker for the whole book at once, and its answers are remembered.
    parse_names([row.texts[sheet.roles.index(Role.NAME)] for sheet in sheets for row in sheet.rows])
    for sheet in sheets:
        before = [page for page in pages[-2:] if sheet.follows(page.sheet)]
        last_numbers = (next((d.number for d in reversed(page.drafts) if d.number), 0) for page in before)
        if (page := _page(sheet, frozenset(last_numbers) - {0})).drafts:
            pages.append(page)
    return pages


def _page(sheet: Sheet, numbers_before: frozenset[int]) -> Page:
    rows = _with_numbers(sheet, features_of(sheet), numbers_before)
    body = [row for row in rows if not row.aside]
    numbered = sum(row.number is not None for row in body) > USED * len(body)
    counted = sum(row.persons > 0 for row in body) > USED * len(body)
    entries: list[tuple[Features, list[Line], bool]] = []
    titles: list[Line] = []
    totals, gap = [], False
    for row in _joined(rows, numbered, counted):
        if row.aside == Aside.TOTAL:
            totals.append(Total(row.first_row, len(entries)))
        elif row.aside == Aside.TITLE:
            titles += as_titles(sheet, row.first_row)
        elif not row.aside and _is_entry(row, numbered or counted):
            entries.append((row, titles, gap))
            titles = []
        gap = row.aside == Aside.GAP or (gap and row.aside is not None)
    for line in (title.line for title in sheet.titles):
        below = next((own for entry, own, _ in entries if not _is_above(entry.first_row, line)), None)
        if below is not None and (line.typed or all(line.text != other.text for other in below)):
            below.append(line)
    surname_first = _surname_first(body)
    return Page(sheet, [_draft(sheet, *entry, surname_first) for entry in entries], totals)


def _joined(rows: list[Features], numbered: bool, counted: bool) -> list[Features]:
    """The rows that are not blank, with each entry's joined into one."""
    joined: list[Features] = []
    for row in (row for row in rows if row.aside != Aside.NOTHING):
        entry = joined[-1] if joined and not joined[-1].aside else None
        if not row.aside and _is_bare_total(row, entry):
            joined.append(row._replace(aside=Aside.TOTAL))
        elif entry and not row.aside and not _starts_entry(row, entry, numbered, counted):
            joined[-1] = entry.joined(row)
        else:
            joined.append(row)
    return joined


def _is_above(row: Row, line: Line) -> bool:
    span = row.span() if line.outline else None
    return span is not None and span[1] < sum(bounds(line.outline)[1::2]) / 2


def _is_entry(entry: Features, others_have_more: bool) -> bool:
    """Whether the rows are somebody's. Stray words are not; a lost name is, if the rest says enough."""
    figures = bool(entry.number) + bool(entry.persons) + entry.birth
    if not entry.named:
        written = figures + (entry.place == WRITTEN) + (entry.text != "")
        counted = bool(entry.persons and entry.date and not entry.like_total)
        return written >= 3 or ((figures >= 2 or counted) and entry.place > 0)
    name = entry.name
    if entry.text.islower() and not (entry.number or entry.place or name.sex):
        return False
    if name.sex and name.given:
        return bool(figures or entry.place or name.surname or name.title or not others_have_more)
    least = 1 if entry.number or not others_have_more else 2
    return figures + (entry.place > 0) + (entry.date > 0) >= least


def _is_bare_total(row: Features, entry: Features | None) -> bool:
    """Whether the row is counts with no word beside them, or with one that was misread."""
    if not row.persons or row.birth or row.place == WRITTEN or (row.number and not row.like_total):
        return False
    one_word = not (row.name.title or row.name.surname or row.name.relation) and " " not in row.text
    if row.like_total:
        return not (row.number and row.named) and (one_word or not row.name.sex)
    return one_word and row.persons > 2 and row.date < WRITTEN and (entry is None or entry.persons > 0)


def _with_numbers(sheet: Sheet, rows: list[Features], before: frozenset[int]) -> list[Features]:
    """The rows with their running numbers. `before` has the last ones of pages that this may go on from."""
    rows = list(rows)
    for column in sheet.columns(NUMBERS):
        # Where each direction has its own numbers, a blank is the other direction's row.
        cells = {
            at: NumberCell(
                row.texts[column], framed(row.cells[column]), _like_first_row(own), row.typed(column)
            )
            for at, (row, own) in enumerate(zip(sheet.rows, rows, strict=True))
            if not own.aside and (sheet.roles[column] == Role.NUMBER or row.texts[column])
        }
        for at, number in zip(
            cells, decode_numbers(list(cells.values()), sheet.scanned, before), strict=True
        ):
            if cells[at].typed:
                number = None if cells[at].blank else misread_integer(cells[at].text) or number
            if number:
                rows[at] = rows[at]._replace(number=number)
    return rows


def _like_first_row(row: Features) -> float:
    """The log odds that a numbered entry starts on this row, leaving its number aside."""
    if not row.named:
        return -4.0 + row.date + (row.persons > 0)
    name = row.name
    if row.like_total and not name.sex:
        return -6.0
    titled = name.title or name.dittos_before or name.surname_first
    opening = -3.0 if name.relation else 1.0 if titled else 0.0
    return opening + row.date + (0.5 if row.persons else -0.5) - 3 * row.runs_on - (not name.given)


def _starts_entry(row: Features, entry: Features, numbered: bool, counted: bool) -> bool:
    if row.number:
        # A number may stand level with its entry's last line.
        unfinished = counted and not (entry.number or entry.persons or entry.birth) and entry.name.sex
        return bool(not unfinished or (row.date and entry.date) or (entry.name.relation and not row.runs_on))
    if not row.named:
        own = row.birth or (row.date and row.place) or row.text == DITTO
        return bool(row.persons and entry.persons and own)
    titled = row.name.title and row.name.given and not row.name.relation
    if titled and row.date and entry.persons and entry.birth:
        return True  # its figures may be on the next row
    if entry.breaks_off and row.runs_on and not entry.persons:
        return False
    return _odds_of_new_entry(row, entry, numbered, counted) > 0


def _odds_of_new_entry(row: Features, entry: Features, numbered: bool, counted: bool) -> float:
    """The log odds that the row starts an entry. An entry has only one count, birth, date and place."""
    name = row.name
    odds = -1.0 if numbered else 0.0 if counted else 1.5
    if row.persons:
        odds += 3.0 if entry.persons else -1.0
    elif counted:
        # The head's count may already hold the wife on the next row.
        odds -= 4.5 if entry.persons > 1 and name.relation else 2.0
    if row.birth:
        odds += 3.0 if entry.birth else -2.0
    if row.place and entry.place:
        odds += 2.5 if row.fresh_place else 1.0
    odds += row.date * (1.4 if entry.date else 0.3 if entry.number and not entry.persons else 1.0)
    if name.given and (name.title or name.dittos_before):
        odds += 1.5
    if row.runs_on:
        odds -= 3.0
    if entry.named and not entry.name.given:
        odds -= 1.5
    if numbered and not (name.sex or name.relation or row.birth):
        odds -= 2.0
    return odds + row.figure - 1.5 * (not name.given)


def _surname_first(body: list[Features]) -> bool | None:
    orders = [row.name.surname_first for row in body if row.name.sex and row.name.surname]
    if len(orders) <= 3 or SURNAME_LAST < sum(orders) / len(orders) < SURNAME_FIRST:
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


def _draft(sheet: Sheet, entry: Features, titles: list[Line], gap: bool, surname_first: bool | None) -> Draft:
    rows, number = (entry.first_row, *entry.later_rows), entry.number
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
    return Draft(sheet, rows, titles, gap, number, inferred, texts, frames, typed, confirmed, surname_first)
