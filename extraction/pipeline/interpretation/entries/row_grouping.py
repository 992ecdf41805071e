"""Groups a sheet's rows into entries, and sets apart its totals and titles."""

from extraction.pipeline.interpretation.dates.parsing import parse_date
from extraction.pipeline.interpretation.entries.drafts import NO_DATE, Draft, Page, Total
from extraction.pipeline.interpretation.entries.row_features import (
    COUNTS,
    DATES,
    NUMBERS,
    SILENT,
    WRITTEN,
    Aside,
    Signs,
    as_titles,
    signs_of,
)
from extraction.pipeline.interpretation.entries.running_numbers import NumberCell, decode_numbers
from extraction.pipeline.interpretation.tables.sheets import Sheet, framed
from extraction.pipeline.interpretation.words.dittos_and_numbers import misread_integer
from extraction.pipeline.interpretation.words.text import join_lines
from records.domain.cells import DITTO, Cell, Line, bounds
from records.domain.reasons import Reason
from records.domain.roles import Role

USED = 0.25  # of a sheet's rows have a number, or a count, where its entries do
SURNAME_FIRST, SURNAME_LAST = 0.5, 0.25  # shares of a page's names that lead with the surname


def group_rows(sheet: Sheet, numbers_before: frozenset[int] = frozenset()) -> Page:
    """`numbers_before` are the last running numbers of the pages that this one may go on from."""
    rows = signs_of(sheet)
    body = [signs for signs in rows if not signs.aside]
    _number(sheet, body, numbers_before)
    numbered = sum(signs.number is not None for signs in body) > USED * len(body)
    counted = sum(signs.count > 0 for signs in body) > USED * len(body)
    _note_name_order(sheet, body)

    page = Page(sheet, [], [])
    titles: list[Line] = []
    entry: Signs | None = None
    gap = False

    def close() -> None:
        if entry and not _is_entry(entry, numbered or counted):
            titles[:0] = page.drafts.pop().titles

    for signs in rows:
        if signs.aside == Aside.NOTHING:
            continue
        if signs.aside is None and _is_bare_total(signs, entry):
            signs.aside = Aside.TOTAL
        if entry and not signs.aside and not _starts_entry(signs, entry, numbered, counted):
            entry.absorb(signs)
            page.drafts[-1].rows.append(signs.row)
            page.drafts[-1].number = entry.number
            continue
        close()
        entry = None
        if signs.aside == Aside.TOTAL:
            page.totals.append(Total(signs.row, len(page.drafts)))
        elif signs.aside == Aside.TITLE:
            titles += as_titles(sheet, signs.row)
        elif signs.aside == Aside.GAP:
            gap = True
        else:
            entry = signs
            page.drafts.append(Draft(sheet, [signs.row], titles, gap, number=signs.number))
            titles, gap = [], False
    close()
    for draft in page.drafts:
        _collect(draft)
    _place_titles(page)
    return page


def _is_entry(entry: Signs, others_have_more: bool) -> bool:
    """Stray words are nobody; but a name that was lost is still somebody's, if the row says enough."""
    figures = bool(entry.number) + bool(entry.count) + entry.birth
    if not entry.named:
        return figures + (entry.place == WRITTEN) + (entry.text != "") >= 3 or (
            figures >= 2 and entry.place > 0
        )
    name = entry.name
    if entry.text.islower() and not (entry.number or entry.place or name.sex):
        return False
    if name.sex and name.given:
        return bool(figures or entry.place or name.surname or name.title or not others_have_more)
    return figures + (entry.place > 0) + (entry.date > 0) >= (
        1 if entry.number or not others_have_more else 2
    )


def _is_bare_total(signs: Signs, entry: Signs | None) -> bool:
    """Counts with no word beside them, or with one that was misread."""
    if not signs.count or signs.birth or signs.place == WRITTEN or (signs.number and not signs.like_total):
        return False
    one_word = not (signs.name.title or signs.name.surname or signs.name.relation) and " " not in signs.text
    if signs.like_total:
        return not (signs.number and signs.named) and (one_word or not signs.name.sex)
    return one_word and signs.count > 2 and signs.date < WRITTEN and (entry is None or entry.count > 0)


def _number(sheet: Sheet, body: list[Signs], before: frozenset[int]) -> None:
    columns = sheet.columns(NUMBERS)
    for column in columns:
        # Where each direction has its own numbers, a blank is the other direction's row.
        rows = [signs for signs in body if sheet.roles[column] == Role.NUMBER or signs.row.texts[column]]
        cells = [
            NumberCell(
                signs.row.texts[column],
                framed(signs.row.cells[column]),
                _like_first_row(signs),
                signs.row.typed(column),
            )
            for signs in rows
        ]
        for signs, number in zip(rows, decode_numbers(cells, sheet.scanned, before), strict=True):
            text = signs.row.texts[column]
            if signs.row.typed(column):
                number = None if text in ("", DITTO) else misread_integer(text) or number
            signs.number = number or signs.number


def _like_first_row(signs: Signs) -> float:
    """The log odds that a numbered entry starts on this row, leaving its number aside."""
    if not signs.named:
        return -4.0 + signs.date + (signs.count > 0)
    name = signs.name
    if signs.like_total and not name.sex:
        return -6.0
    opening = (
        -3.0 if name.relation else 1.0 if name.title or name.dittos_before or name.surname_first else 0.0
    )
    return opening + signs.date + (0.5 if signs.count else -0.5) - 3 * signs.runs_on - (not name.given)


def _starts_entry(signs: Signs, entry: Signs, numbered: bool, counted: bool) -> bool:
    if signs.number:
        # A number may stand level with its entry's last line.
        unfinished = counted and not (entry.number or entry.count or entry.birth) and entry.name.sex
        return (
            not unfinished
            or bool(signs.date and entry.date)
            or bool(entry.name.relation and not signs.runs_on)
        )
    if not signs.named:
        return bool(
            signs.count
            and entry.count
            and (signs.birth or (signs.date and signs.place) or signs.text == DITTO)
        )
    if entry.breaks_off and signs.runs_on and not entry.count:
        return False
    return _odds_of_new_entry(signs, entry, numbered, counted) > 0


def _odds_of_new_entry(signs: Signs, entry: Signs, numbered: bool, counted: bool) -> float:
    """An entry has one count, birth, date and place, so a second of any means a second entry."""
    name = signs.name
    odds = -1.0 if numbered else 0.0 if counted else 1.5
    if signs.count:
        odds += 3.0 if entry.count else -1.0
    elif counted:
        # The head's count may already hold the wife on the next row.
        odds -= 4.5 if entry.count > 1 and name.relation else 2.0
    if signs.birth:
        odds += 3.0 if entry.birth else -2.0
    if signs.place and entry.place:
        odds += 2.5 if signs.fresh_place else 1.0
    odds += signs.date * (1.4 if entry.date else 0.3 if entry.number and not entry.count else 1.0)
    if name.given and (name.title or name.dittos_before):
        odds += 1.5
    if signs.runs_on:
        odds -= 3.0
    if entry.named and not entry.name.given:
        odds -= 1.5
    if numbered and not (name.sex or name.relation or signs.birth):
        odds -= 2.0
    return odds + signs.figure - 1.5 * (not name.given)


def _note_name_order(sheet: Sheet, body: list[Signs]) -> None:
    orders = [signs.name.surname_first for signs in body if signs.name.sex and signs.name.surname]
    if len(orders) > 3 and not SURNAME_LAST < sum(orders) / len(orders) < SURNAME_FIRST:
        sheet.surname_first = sum(orders) / len(orders) >= SURNAME_FIRST


def _pieces(draft: Draft) -> dict[Role, list[tuple[str, Cell]]]:
    """Each role's cells that have writing, or that a person says have none."""
    pieces: dict[Role, list[tuple[str, Cell]]] = {}
    for row in draft.rows:
        specks = draft.sheet.scanned and row is not draft.rows[0]
        for role, text, cell in zip(draft.sheet.roles, row.texts, row.cells, strict=True):
            speck = specks and role == Role.NAME and len(text) <= 2 and not text.isalpha()
            if cell and (cell.corrected or (text and not speck)):
                pieces.setdefault(role, []).append((text, cell))
    return pieces


def _telling(role: Role, pieces: list[tuple[str, Cell]]) -> list[tuple[str, Cell]]:
    """The cells that make up the role's text. An entry has one count, number and date: a typed one if any."""
    marked = [(text, cell) for text, cell in pieces if text]
    written = [(text, cell) for text, cell in marked if text not in SILENT]
    typed = [(text, cell) for text, cell in marked if cell.corrected]
    if role in COUNTS or role in NUMBERS:
        return typed[:1] or written[:1] or marked[-1:]
    if role in DATES and typed and (role != Role.DATE or all((parse_date(typed[0][0]) or NO_DATE)[:2])):
        years = [piece for piece in written if piece not in typed and (parse_date(piece[0]) or NO_DATE).year]
        return typed + years
    return written or typed[-1:] or marked[-1:]


def _collect(draft: Draft) -> None:
    texts = draft.texts
    for role, pieces in _pieces(draft).items():
        telling = _telling(role, pieces)
        if telling:
            texts[role] = join_lines(text for text, _ in telling)
        lines = tuple(line for _, cell in telling for line in cell.lines)
        if all(cell.corrected for _, cell in telling) and not any(line.frames for line in lines):
            draft.typed.add(role)
            read = tuple(line for _, cell in telling for line in cell.confirmed)
            if [line.text for line in read] == [line.text for line in lines]:
                draft.confirmed[role] = read
        elif draft.sheet.scanned:
            readable = all(framed(cell) or cell.corrected for _, cell in telling)
            draft.frames[role] = lines if readable else ()
    if draft.number and draft.number not in [
        misread_integer(texts[role]) for role in NUMBERS if role in texts
    ]:
        draft.inferred["number"] = Reason.NUMBERING


def _place_titles(page: Page) -> None:
    """Gives each of the sheet's titles to the first entry below it."""
    for title in page.sheet.titles if page.drafts else ():
        below: Draft | None = page.drafts[0]
        if title.line.outline:
            _, top, _, bottom = bounds(title.line.outline)
            middle = (top + bottom) / 2
            below = next(
                (draft for draft in page.drafts if (draft.rows[0].span() or (0, middle))[1] >= middle), None
            )
        if below and (title.line.typed or all(title.line.text != other.text for other in below.titles)):
            below.titles.append(title.line)


def group_book(sheets: list[Sheet]) -> list[Page]:
    pages: list[Page] = []
    for sheet in sheets:
        before = [page for page in pages[-2:] if sheet.follows(page.sheet)]
        last_numbers = (next((d.number for d in reversed(page.drafts) if d.number), 0) for page in before)
        if (page := group_rows(sheet, frozenset(last_numbers) - {0})).drafts:
            pages.append(page)
    return pages
