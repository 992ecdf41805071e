"""Groups a sheet's rows into entries, and sets apart its totals and titles."""

from dataclasses import dataclass

from extraction.interpreting.columns.headings import is_heading
from extraction.interpreting.drafts import Draft, Page, Total
from extraction.interpreting.marks import misread_integer
from extraction.interpreting.names import Name, parse_name
from extraction.interpreting.numbering import NumberCell, decode_numbers
from extraction.interpreting.sheets import Row, Sheet, framed
from extraction.interpreting.text import HYPHENS, UNREAD, fold, join_lines
from extraction.interpreting.titles import direction_named, month_titled, years_titled
from extraction.interpreting.totals import names_total
from records.cells import DITTO, Line, bounds
from records.reasons import Reason
from records.roles import Role

NUMBERS = (Role.NUMBER, Role.NUMBER_IN, Role.NUMBER_OUT)
COUNTS = (
    Role.MALES,
    Role.FEMALES,
    Role.PERSONS,
    Role.MALES_IN,
    Role.FEMALES_IN,
    Role.MALES_OUT,
    Role.FEMALES_OUT,
)
PLACES = (Role.PLACE, Role.PLACE_IN, Role.PLACE_OUT)
DATES = (Role.DATE, Role.DAY, Role.MONTH)
# A year in one of these is a page or a birth, not a new year's heading.
NO_TITLES = (
    Role.COMMUNION_PAGE,
    Role.BIRTH_DATE,
    Role.CERTIFICATE_DATE,
    Role.CERTIFICATE_NUMBER,
    Role.NOTES,
    Role.OTHER,
)
SILENT = ("", DITTO, UNREAD)
LARGE_COUNT = 13


@dataclass(slots=True)
class Signs:
    """What a row, or an entry so far, has in it."""

    row: Row
    text: str  # of the name column
    name: Name
    count: int  # 0 for none
    date: int  # 0 for none, 1 for a ditto and 2 for writing; likewise the next
    place: int
    birth: bool
    figure: bool  # something in the number column
    number: int | None = None

    @property
    def named(self) -> bool:
        return len(fold(self.text)) > 2

    @property
    def runs_on(self) -> bool:
        return self.text[:1].islower() and not self.name.title


def group_rows(sheet: Sheet) -> Page:
    columns = {
        roles: [column for column, role in enumerate(sheet.roles) if role in roles]
        for roles in (COUNTS, DATES, PLACES, NUMBERS, (Role.NAME,), (Role.BIRTH_DATE,))
    }
    rows = [_signs(row, *columns.values()) for row in sheet.rows]
    asides = {
        id(signs): kind
        for signs in rows
        if not signs.name.given or not signs.count
        if (kind := _aside(sheet, signs))
    }
    body = [signs for signs in rows if id(signs) not in asides]
    _number(sheet, body, columns[NUMBERS])
    numbered = sum(signs.number is not None for signs in body) > len(body) / 4
    counted = sum(signs.count > 0 for signs in body) > len(body) / 4

    page = Page(sheet, [], [])
    titles: list[Line] = []
    entry: Signs | None = None
    gap = False
    for signs in rows:
        aside = asides.get(id(signs))
        if aside == "total" or (not aside and _is_bare_total(signs, entry)):
            page.totals.append(Total(signs.row, len(page.drafts)))
        elif aside == "title":
            titles.append(_as_line(signs.row))
            entry = None
        elif aside:
            gap |= aside == "gap"
            entry = None
        elif entry and not _starts_entry(signs, entry, numbered, counted):
            page.drafts[-1].rows.append(signs.row)
            _absorb(entry, signs)
            page.drafts[-1].number = entry.number
        elif (
            signs.name.given
            or ((signs.named or signs.text) and (signs.number or signs.count))
            or (signs.number and signs.place == 2)
        ):
            entry = signs
            page.drafts.append(Draft(sheet, [signs.row], titles, gap, number=signs.number))
            titles, gap = [], False
    for draft in page.drafts:
        _collect(draft)
    page.drafts = _without_junk(page)
    _place_titles(page)
    return page


def _signs(
    row: Row,
    counts: list[int],
    dates: list[int],
    places: list[int],
    numbers: list[int],
    name: list[int],
    births: list[int],
) -> Signs:
    texts = row.texts
    text = texts[name[0]]
    count = 0
    for column in counts:
        if texts[column] not in SILENT:
            count += misread_integer(texts[column]) or len(texts[column]) <= 2
    return Signs(
        row=row,
        text=text,
        name=parse_name(text),
        count=count,
        date=_presence(texts, dates),
        place=_presence(texts, places),
        birth=any(len(texts[column]) > 2 for column in births),
        figure=any(texts[column] not in SILENT for column in numbers),
    )


def _presence(texts: list[str], columns: list[int]) -> int:
    present = 0
    for column in columns:
        if texts[column] not in SILENT:
            return 2
        present |= texts[column] == DITTO
    return present


def _aside(sheet: Sheet, signs: Signs) -> str:
    """What a row is, where it is no part of any entry."""
    row = signs.row
    written = [(text, role) for text, role in zip(row.texts, sheet.roles, strict=True) if text not in SILENT]
    if not written:
        return "" if signs.text == DITTO else "gap" if any(row.texts) and not sheet.scanned else "blank"
    if signs.text == UNREAD and not (signs.figure or signs.count or signs.place == 2):
        return "gap"
    if (
        signs.name.given
        and (signs.name.surname or signs.name.title)
        and (signs.figure or signs.birth or signs.place)
    ):
        return ""
    if names_total(row):
        return "total"
    if len(written) > 3:
        return "blank" if not signs.count and is_heading(row) else ""
    if signs.birth or (signs.count and signs.named) or (signs.figure and signs.named and len(written) > 2):
        return ""
    text = " ".join(text for text, role in written if role not in NO_TITLES)
    short = len(fold(text)) <= 8
    if max(years_titled(Line(text)).values(), default=0) > 0.02 and (short or direction_named([text])):
        return "title"
    is_month = (
        len(written) == 1 and written[0][1] not in PLACES and month_titled(text) and not signs.name.surname
    )
    return (
        "title"
        if (is_month and written[0][1] not in DATES and fold(text) != "august") or direction_named([text])
        else ""
    )


def _as_line(row: Row) -> Line:
    lines = [line for cell in row.cells if cell for line in cell.lines]
    return lines[0] if len(lines) == 1 else Line(" ".join(line.text for line in lines))


def _is_bare_total(signs: Signs, entry: Signs | None) -> bool:
    """Counts with no word beside them, or with one that was misread."""
    if not signs.count or signs.birth or signs.place == 2 or (signs.number and signs.count < LARGE_COUNT):
        return False
    one_word = not (signs.name.title or signs.name.surname or signs.name.relation) and " " not in signs.text
    if signs.count >= LARGE_COUNT:
        return one_word or not signs.name.given or not (signs.number or signs.date)
    return one_word and signs.count > 2 and signs.date < 2 and (entry is None or entry.count > 0)


def _number(sheet: Sheet, body: list[Signs], columns: list[int]) -> None:
    for column in columns:
        # Where each direction has its own numbers, a blank is the other direction's row.
        rows = [signs for signs in body if len(columns) == 1 or signs.row.texts[column]]
        cells = [
            NumberCell(signs.row.texts[column], framed(signs.row.cells[column]), _like_first_row(signs))
            for signs in rows
        ]
        for signs, number in zip(rows, decode_numbers(cells, sheet.scanned), strict=True):
            cell = signs.row.cells[column]
            signs.number = (misread_integer(cell.text) if cell and cell.corrected else number) or signs.number


def _like_first_row(signs: Signs) -> float:
    """The log odds that a numbered entry starts on this row, leaving its number aside."""
    if not signs.named:
        return -3.0 + signs.date + (signs.count > 0)
    name = signs.name
    opening = (
        -3.0 if name.relation else 1.0 if name.title or name.dittos_before or name.surname_first else 0.0
    )
    return opening + signs.date + (0.5 if signs.count else -0.5) - 3 * signs.runs_on - (not name.given)


def _starts_entry(signs: Signs, entry: Signs, numbered: bool, counted: bool) -> bool:
    if signs.number:
        # A number may stand level with its entry's second line.
        first_line_above = not (entry.number or entry.count or entry.birth or entry.date or entry.place)
        return not (first_line_above and counted and entry.name.relation == "")
    if not signs.named:
        return bool(
            signs.count
            and entry.count
            and (signs.birth or (signs.date and signs.place) or signs.text == DITTO)
        )
    name = signs.name
    odds = -1.0 if numbered else 0.0 if counted else 1.5
    if signs.count:
        odds += 3.0 if entry.count else -1.0
    elif counted:
        # The head's count may already hold the wife on the next row.
        odds -= 4.5 if entry.count > 1 and name.relation else 2.0
    if signs.birth:
        odds += 3.0 if entry.birth else -2.0
    odds += signs.date * (1.0 if entry.date else 0.3 if entry.number else 0.7) + signs.figure
    odds += 1.0 if signs.place and entry.place else 0.0
    odds += 1.5 if name.given and (name.title or name.dittos_before) else 0.0 if name.given else -1.5
    odds -= (
        3.0
        if signs.runs_on
        or (entry.text[-1:] in HYPHENS and entry.text[-2:-1].isalpha() and signs.text[0].islower())
        else 0.0
    )
    odds -= 0.0 if entry.name.given else 1.5
    return odds > 0


def _absorb(entry: Signs, signs: Signs) -> None:
    if signs.text not in SILENT:
        entry.text = join_lines([entry.text, signs.text])
        entry.name = parse_name(entry.text)
    entry.number = entry.number or signs.number
    entry.count = entry.count or signs.count
    entry.birth |= signs.birth
    entry.date, entry.place = max(entry.date, signs.date), max(entry.place, signs.place)


def _collect(draft: Draft) -> None:
    sheet, texts = draft.sheet, draft.texts
    for row in draft.rows:
        for role, text, cell in zip(sheet.roles, row.texts, row.cells, strict=True):
            if not text:
                continue
            before = texts.get(role)
            if before is None or before in SILENT:
                texts[role] = text
                if sheet.scanned:
                    draft.frames[role] = framed(cell)
            elif text not in SILENT and role not in COUNTS and role not in NUMBERS:
                texts[role] = join_lines([before, text])
                if draft.frames.get(role):
                    draft.frames[role] = draft.frames[role] + framed(cell) if framed(cell) else ()
    if draft.number is not None:
        written = [misread_integer(texts[role]) for role in NUMBERS if role in texts]
        if draft.number not in written:
            draft.inferred["number"] = Reason.NUMBERING


def _without_junk(page: Page) -> list[Draft]:
    """A lone stray word is nobody, where the sheet's other entries have more to them."""
    drafts = page.drafts
    full = sum(len(draft.texts) > 2 for draft in drafts) > len(drafts) / 2
    kept = [
        draft
        for draft in drafts
        if not full or len(draft.texts) > 1 or parse_name(draft.texts.get(Role.NAME, "")).surname
    ]
    if len(kept) < len(drafts):
        page.totals = [
            Total(total.row, sum(draft in kept for draft in drafts[: total.position]))
            for total in page.totals
        ]
    return kept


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
        if below and all(title.line.text != other.text for other in below.titles):
            below.titles.append(title.line)
