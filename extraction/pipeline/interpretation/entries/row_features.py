"""What each row of a sheet has in it, and whether it belongs to an entry at all."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from extraction.pipeline.interpretation.columns.families import COUNTS, DATES, NUMBERS, PLACES
from extraction.pipeline.interpretation.columns.headings import HEADING_ROWS, SURE, is_heading
from extraction.pipeline.interpretation.decoding.confusion_network import one_line
from extraction.pipeline.interpretation.people.names import Name, parse_name, parse_names
from extraction.pipeline.interpretation.places.phrases import parse_phrase
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet
from extraction.pipeline.interpretation.tables.titles import direction_named, month_titled, years_titled
from extraction.pipeline.interpretation.tables.totals import names_total
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer, misread_integer
from extraction.pipeline.interpretation.words.lexicon import month_named
from extraction.pipeline.interpretation.words.text import HYPHENS, UNREAD, join_lines
from records.domain.cells import DITTO, Line
from records.domain.folding import fold_letters
from records.domain.roles import Role

# A year in one of these is a page or a birth, not a new year's heading.
NO_TITLES = (Role.COMMUNION_PAGE, Role.BIRTH_DATE, Role.CERTIFICATE_DATE, Role.NOTES, Role.OTHER)
SILENT = ("", DITTO, UNREAD)
ABSENT, REPEATED, WRITTEN = 0, 1, 2
LARGE_COUNT = 13
LEAST_TITLE = 0.02  # likelihood of the year that a row alone would give


class Aside(Enum):
    NOTHING = auto()  # blank, a speck, repeated headings, or a note across the columns
    GAP = auto()  # has writing that nobody transcribed
    TITLE = auto()
    TOTAL = auto()


class Features(NamedTuple):
    """What a row has in it, or the rows of an entry so far."""

    first_row: Row
    text: str  # of the name column
    name: Name
    persons: int  # as counted in it; 0 for none
    date: int  # ABSENT, REPEATED or WRITTEN
    place: int
    birth: bool
    figure: bool  # something in the number column
    fresh_place: bool  # it begins like a name, and not like the end of the one above
    typed_count: bool = False
    number: int | None = None
    aside: Aside | None = None
    later_rows: tuple[Row, ...] = ()

    @property
    def named(self) -> bool:
        return len(fold_letters(self.text)) > 2

    @property
    def is_person(self) -> bool:
        name = self.name
        whole = name.given and (name.surname or name.patronymic or name.title) and name.sex
        return bool(whole and (self.persons or self.figure or self.birth or self.place))

    @property
    def like_total(self) -> bool:
        """Whether its count is too large for a household, and no person typed it on an entry's row."""
        vouched = self.typed_count and self.named and (self.figure or self.date or self.place)
        return self.persons >= LARGE_COUNT and not vouched

    @property
    def runs_on(self) -> bool:
        return self.text[:1].islower() and not self.name.title

    @property
    def breaks_off(self) -> bool:
        return self.text[-2:-1].isalpha() and self.text[-1] in HYPHENS

    def joined(self, other: "Features") -> "Features":
        text = self.text if other.text in SILENT else join_lines([self.text, other.text])
        return self._replace(
            text=text,
            name=parse_name(text),
            number=self.number or other.number,
            persons=self.persons or other.persons,
            birth=self.birth or other.birth,
            date=max(self.date, other.date),
            place=max(self.place, other.place),
            later_rows=(*self.later_rows, other.first_row),
        )


def features_of(sheet: Sheet) -> list[Features]:
    counts, dates, places, numbers = map(sheet.columns, (COUNTS, DATES, PLACES, NUMBERS))
    name, birth = sheet.roles.index(Role.NAME), sheet.column(Role.BIRTH_DATE)
    found = []
    for row, parsed in zip(sheet.rows, parse_names([row.texts[name] for row in sheet.rows]), strict=True):
        texts, count = row.texts, 0
        for column in counts:
            if texts[column] not in SILENT:
                read = misread_integer(texts[column])
                with_rule = read == 11 and sheet.scanned and not row.typed(column) and len(texts[name]) > 12
                count += 1 if with_rule else read or len(texts[column]) <= 2
        features = Features(
            first_row=row,
            text=texts[name],
            name=parsed,
            persons=count,
            date=_presence(texts, dates),
            place=_presence(texts, places),
            birth=birth is not None and len(texts[birth]) > 2,
            figure=_presence(texts, numbers) == WRITTEN,
            fresh_place=any(_begins_place(texts[column]) for column in places),
            typed_count=any(texts[column] and row.typed(column) for column in counts),
        )
        aside = None if features.is_person else _aside(sheet, features)
        found.append(features._replace(aside=aside) if aside else features)
    for at in _misread_headings(sheet, found) if sheet.scanned else ():
        found[at] = found[at]._replace(aside=Aside.TITLE)
    return found


def _begins_place(text: str) -> bool:
    return len(text) > 3 and text[0].isupper() and bool(parse_phrase(text).names)


def _presence(texts: Sequence[str], columns: list[int]) -> int:
    present = ABSENT
    for column in columns:
        if texts[column] not in SILENT:
            return WRITTEN
        if texts[column] == DITTO:
            present = REPEATED
    return present


def _aside(sheet: Sheet, features: Features) -> Aside | None:
    row = features.first_row
    written = [(text, role) for text, role in zip(row.texts, sheet.roles, strict=True) if text not in SILENT]
    if all(role == Role.OTHER and len(text) <= 3 for text, role in written) and features.text != DITTO:
        return Aside.GAP if any(row.texts) and not written and not sheet.scanned else Aside.NOTHING
    if features.text == UNREAD and not (features.figure or features.persons or features.place == WRITTEN):
        return Aside.GAP
    if names_total(row):
        return Aside.TOTAL
    # A note across the page leaves bits of its words where figures belong.
    spilled = sum(
        role in COUNTS + NUMBERS and len(fold_letters(text)) > 1 and text.isalpha() for text, role in written
    )
    if (spilled > 1 and not features.name.sex) or (
        len(written) > 3 and not features.persons and is_heading(row)
    ):
        return Aside.NOTHING
    told = [(text, role) for text, role in written if role not in NO_TITLES]
    if (
        len(told) > 3
        or features.birth
        or (features.named and (features.persons or (features.figure and len(told) > 2)))
    ):
        return None
    return Aside.TITLE if _is_title(told, features) else None


def _is_title(told: list[tuple[str, Role]], features: Features) -> bool:
    text = " ".join(text for text, _ in told)
    if direction_named([text]):
        return True
    if len(fold_letters(text)) <= 8 and max(years_titled(Line(text)).values(), default=0) > LEAST_TITLE:
        return True
    in_name_column = [role for _, role in told] == [Role.NAME]
    return (
        in_name_column
        and bool(month_titled(text))
        and (not features.name.sex or "manad" in fold_letters(text))
    )


def _misread_headings(sheet: Sheet, rows: list[Features]) -> Iterator[int]:
    """The rows above the first entry that have nobody's name, and letters for figures."""
    columns = sheet.columns((*COUNTS, *NUMBERS, Role.DAY, Role.DATE, Role.BIRTH_DATE, Role.COMMUNION_PAGE))
    for at, features in enumerate(rows[:HEADING_ROWS]):
        if features.aside:
            continue
        figures = [features.first_row.texts[column] for column in columns]
        lettered = sum(len(fold_letters(text)) > 2 and not month_named(text) for text in figures)
        plain = sum(integer(text) is not None for text in figures)
        headed = is_heading(features.first_row, least=SURE) or direction_named(features.first_row.texts)
        if features.name.sex and plain:
            return
        if not (
            headed
            or lettered > plain
            or (lettered and features.first_row.index == 0 and not features.name.sex)
        ):
            return
        yield at


def titles_of(lines: Sequence[Line]) -> list[Line]:
    """The pieces of a title as one line, and then any that a person typed, since those outrank the rest."""
    whole = one_line(lines)
    return [whole] if whole.typed else [whole, *(line for line in lines if line.typed)]


def as_titles(sheet: Sheet, row: Row) -> list[Line]:
    """The row's writing as titles. Beside other writing, figures under the counts are a total, no year."""
    cells = [(cell, role) for cell, role in zip(row.cells, sheet.roles, strict=True) if cell and cell.lines]
    own = [cell for cell, role in cells if len(cells) <= 2 or role not in COUNTS]
    return titles_of(list(dict.fromkeys(line for cell in own for line in cell.lines)))
