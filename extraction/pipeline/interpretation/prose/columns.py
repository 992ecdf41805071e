"""Parts the sentences of a sheet into columns, so that the later stages read it as they read a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from extraction.pipeline.interpretation.columns.families import DATES, NUMBERS
from extraction.pipeline.interpretation.decoding.confusion_network import cut_line
from extraction.pipeline.interpretation.entries.row_kinds import RowKind, ToldRow
from extraction.pipeline.interpretation.people.names import tag_words
from extraction.pipeline.interpretation.people.tagging import Word
from extraction.pipeline.interpretation.people.tags import NAMES, Style
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.prose.line_kinds import tell_lines
from extraction.pipeline.interpretation.prose.sentences import part_sentence
from extraction.pipeline.interpretation.prose.wording import is_same_day
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet, text_of
from extraction.pipeline.interpretation.words.text import join_lines
from records.domain.cells import DITTO, CellKind, Line
from records.domain.directions import Direction
from records.domain.roles import Role

ORDER = (Role.NUMBER, Role.DATE, Role.NAME, Role.PLACE, Role.NOTES, Role.OTHER)
Pieces = dict[Role, list[Line]]


@dataclass(frozen=True, slots=True)
class Prose:
    """The parted sheets with what their rows are, and the direction that each entry's own words give."""

    told: Mapping[Sheet, Sequence[ToldRow]]
    directions: Mapping[tuple[Sheet, int], Direction | None]  # by the entry's first row


@dataclass(slots=True, eq=False)
class _Paragraph:
    sheet: Sheet
    rows: list[Row] = field(default_factory=list)
    lines: list[tuple[Row, Line]] = field(
        default_factory=list
    )  # those on the next page count as its last row's

    def add(self, sheet: Sheet, row: Row) -> None:
        if sheet is self.sheet:
            self.rows.append(row)
        cell = row.cells[sheet.roles.index(Role.NAME)]
        self.lines += [(self.rows[-1], line) for line in (cell.lines if cell else ()) if line.text]

    @property
    def text(self) -> str:
        return join_lines(line.text for _, line in self.lines)


def part_prose(sheets: Sequence[Sheet], linker: Linker) -> Prose:
    """`sheets` have their sentences in the column of names."""
    sheets = sorted(sheets, key=lambda sheet: sheet.position)
    told = dict(zip(sheets, tell_lines(sheets, linker.spellings), strict=True))
    paragraphs = _paragraphs(told)
    pieces: dict[Sheet, dict[int, Pieces]] = {sheet: {} for sheet in sheets}
    worded: dict[Sheet, dict[int, Direction | None]] = {sheet: {} for sheet in sheets}
    for paragraph, words in zip(
        paragraphs, tag_words([own.text for own in paragraphs], Style.PROSE), strict=True
    ):
        sheet, first = paragraph.sheet, paragraph.rows[0]
        if first.mark or any(word.tag in NAMES for word in words):
            roles, worded[sheet][first.index] = part_sentence(words, linker)
            pieces[sheet] |= {row.index: {} for row in paragraph.rows}
            for row, role, line in _pieces(paragraph, words, [_free(role, sheet) for role in roles]):
                pieces[sheet][row.index].setdefault(role, []).append(line)
    parted = {sheet: _parted(sheet, told[sheet], pieces[sheet]) for sheet in sheets}
    directions = {(parted[sheet][0], row): way for sheet in sheets for row, way in worded[sheet].items()}
    return Prose(dict(parted.values()), directions)


def _paragraphs(told: Mapping[Sheet, Sequence[ToldRow]]) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    running = None
    for sheet, rows in told.items():
        running = running if running and sheet.follows(running.sheet) else None
        for own in rows:
            if own.kind is RowKind.ENTRY:
                paragraphs.append(running := _Paragraph(sheet))
            elif own.kind is RowKind.HEADING and running and running.sheet is sheet:
                running = None
            if running and own.kind in (RowKind.ENTRY, RowKind.CONTINUATION):
                running.add(sheet, own.row)
    return paragraphs


def _free(role: Role, sheet: Sheet) -> Role:
    """A half-table's own columns of numbers and dates outrank those in its sentences."""
    family = {Role.NUMBER: NUMBERS, Role.DATE: DATES}.get(role, ())
    return Role.NOTES if sheet.columns(family) else role


def _pieces(
    paragraph: _Paragraph, words: Sequence[Word], roles: Sequence[Role]
) -> Iterator[tuple[Row, Role, Line]]:
    """The lines, cut wherever the role changes. What is between two words goes with the first."""
    of_character = [roles[0] if roles else Role.NOTES] * len(paragraph.text)
    for word, role in zip(words, roles, strict=True):
        of_character[word.start :] = [role] * (len(of_character) - word.start)
    joined = ""
    for row, line in paragraph.lines:
        joined = join_lines([joined, line.text])
        start, rest = len(joined) - len(line.text), line
        runs = [(role, len(list(run))) for role, run in groupby(of_character[start : len(joined) - 1])]
        done = 0
        for role, length in runs[:-1]:
            done += length
            head, rest = cut_line(rest, len(line.text[:done].rstrip()) - line.text.rfind(rest.text))
            if head.text:
                yield row, role, head
        if rest.text:
            yield row, runs[-1][0] if runs else of_character[min(start, len(of_character) - 1)], rest


def _parted(
    sheet: Sheet, told: Sequence[ToldRow], pieces: Mapping[int, Pieces]
) -> tuple[Sheet, list[ToldRow]]:
    """The sheet with a column for each role in the place of its sentences."""
    column = sheet.roles.index(Role.NAME)
    used = {Role.NAME, *(role for own in pieces.values() for role in own)}
    roles = tuple(role for role in ORDER if role in used)

    def spread(own: tuple, parts: tuple | None = None) -> tuple:
        return own[:column] + (parts or own[column : column + 1] * len(roles)) + own[column + 1 :]

    rows = []
    for own in told:
        row, cell = own.row, own.row.cells[column]
        lines = pieces.get(row.index, {Role.NAME: list(cell.lines) if cell else []})
        cells = tuple(
            cell and replace(cell, kind=CellKind.LINE if part else CellKind.EMPTY, lines=part)
            if (part := tuple(lines.get(role, ()))) or role == Role.NAME
            else None
            for role in roles
        )
        texts = (text_of(part) if part else "" for part in cells)
        dittoed = tuple(
            DITTO if role == Role.DATE and is_same_day(text) else text
            for role, text in zip(roles, texts, strict=True)
        )
        kind = own.kind if row.index in pieces or own.kind is RowKind.HEADING else RowKind.STRAY
        rows.append(
            own._replace(row=Row(row.index, spread(row.texts, dittoed), spread(row.cells, cells)), kind=kind)
        )
    per_column: dict[str, Any] = {
        name: spread(getattr(sheet, name)) for name in ("headings", "columns_read", "tables", "chances")
    }
    return replace(
        sheet, rows=[own.row for own in rows], roles=spread(sheet.roles, roles), **per_column
    ), rows
