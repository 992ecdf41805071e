"""Tells what each row of a sheet is, with a fitted sequence model."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from statistics import median
from typing import NamedTuple

import numpy as np

from extraction.pipeline.interpretation.columns.families import COUNTS, DATES, NUMBERS, PLACES
from extraction.pipeline.interpretation.columns.shapes import WORDY, Shape, shape_of
from extraction.pipeline.interpretation.entries.row_features import SILENT, row_features
from extraction.pipeline.interpretation.sequence_model import FOLDER, SequenceModel
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet
from extraction.pipeline.interpretation.tables.totals import names_total
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.cells import DITTO, bounds
from records.domain.roles import Role

WEIGHTS = FOLDER / "rows.npz"
LONGEST_SPECK = 3  # characters
UNLIKELY = 1e-9
SEVERAL_COLUMNS, MOST_COLUMNS = 3, 0.7  # a number, and a share
BARE_PAPER = 0.2  # of a line's height; the outlines of one entry's lines overlap


class RowKind(StrEnum):
    ENTRY = "entry"
    MEMBER = "member"  # of the household above, on a row of their own
    CONTINUATION = "continuation"
    HEADING = "heading"
    TOTAL = "total"
    STRAY = "stray"  # specks, column headings, or a note across the columns


KINDS = tuple(RowKind)
ENTRY, MEMBER, CONTINUATION, HEADING, TOTAL, STRAY = range(len(KINDS))


class ToldRow(NamedTuple):
    row: Row
    kind: RowKind
    chance: float  # that it is of this kind, taking an entry and a member for one
    leads: float  # the probability that it is the first of a household
    after_gap: bool  # rows above it, since the last entry, were not transcribed


@cache
def shipped_model() -> SequenceModel:
    return SequenceModel.load(WEIGHTS)


def written_rows(sheet: Sheet) -> list[int]:
    """The positions of the rows that are neither blank nor left untranscribed."""
    name = sheet.roles.index(Role.NAME)
    telling = sheet.columns((*NUMBERS, *COUNTS, *PLACES))

    def is_written(texts: Sequence[str]) -> bool:
        if texts[name] == UNREAD:
            return any(texts[column] not in SILENT for column in telling)
        return bool(texts[name]) or any(
            text not in SILENT and (role != Role.OTHER or len(text) > LONGEST_SPECK)
            for text, role in zip(texts, sheet.roles, strict=True)
        )

    return [at for at, row in enumerate(sheet.rows) if is_written(row.texts) or (row.mark and row.mark.entry)]


def tell_rows(sheets: Sequence[Sheet], model: SequenceModel | None = None) -> list[list[ToldRow]]:
    """For each sheet, what each of its written rows is."""
    chosen = {sheet: rows for sheet in sheets if (rows := written_rows(sheet))}
    features = [np.array(row_features(sheet, rows), np.float32) for sheet, rows in chosen.items()]
    chances = dict(zip(chosen, (model or shipped_model()).probabilities(features), strict=True))
    return [_decoded(sheet, chosen[sheet], chances[sheet]) if sheet in chosen else [] for sheet in sheets]


def _decoded(sheet: Sheet, chosen: Sequence[int], chances: np.ndarray) -> list[ToldRow]:
    """The likeliest kind of each row, among those that the rows above and a person's corrections allow."""
    told: list[ToldRow] = []
    name = sheet.roles.index(Role.NAME)
    numbers, inside, numbered, last = sheet.columns(NUMBERS), False, False, -1
    for at, own in zip(chosen, chances.tolist(), strict=True):
        row = sheet.rows[at]
        gap = any(_is_gap(sheet, skipped) for skipped in sheet.rows[last + 1 : at])
        leads, own[ENTRY], own[MEMBER] = own[ENTRY], own[ENTRY] + own[MEMBER], 0
        figures = [column for column in numbers if integer(row.texts[column])]
        if gap or not inside or (numbered and any(map(row.typed, figures))):
            own[CONTINUATION] = 0
        elif sheet.scanned and _is_tall(row) and _is_tall(told[-1].row):
            own[CONTINUATION] = own[STRAY] = 0  # layout analysis joined the lines of each, and parted the two
        elif sheet.scanned and _stands_apart(row, told[-1].row):
            own[CONTINUATION] = own[STRAY] = 0
        elif not row.texts[name] and _is_move(sheet, row) and _is_move(sheet, told[-1].row):
            own[CONTINUATION] = own[STRAY] = 0  # somebody with no name
        if mark := row.mark:
            allowed = (ENTRY,) if mark.entry else (HEADING, TOTAL, STRAY)
            own = [(chance + UNLIKELY) * (kind in allowed) for kind, chance in enumerate(own)]
        elif _is_vouched_for(sheet, row) or _is_counted(sheet, row, sheet.rows[at + 1 : at + 2]):
            own[HEADING] = own[TOTAL] = own[STRAY] = 0
        elif not told and sheet.scanned and _has_words_for_figures(sheet, row):
            own[ENTRY] = 0
        best = max(range(len(own)), key=own.__getitem__)
        kind = KINDS[MEMBER if best == ENTRY and leads < own[ENTRY] / 2 else best]
        told.append(ToldRow(row, kind, own[best] / (sum(own) or 1), leads, gap))
        inside = (best in (ENTRY, CONTINUATION) and not mark) or (inside and best == STRAY and not gap)
        numbered, last = bool(figures) or (numbered and best != ENTRY), at
    return told


def _is_gap(sheet: Sheet, row: Row) -> bool:
    return row.texts[sheet.roles.index(Role.NAME)] == UNREAD or (
        not sheet.scanned and any(text in (UNREAD, DITTO) for text in row.texts)
    )


def _is_tall(row: Row) -> bool:
    return sum(len(cell.lines) > 1 for cell in row.cells if cell) > 1


def _stands_apart(row: Row, above: Row) -> bool:
    """Whether most columns are written anew, with bare paper since the row above."""
    gaps = []
    for upper, lower in zip(above.cells, row.cells, strict=True):
        if (
            upper
            and lower
            and upper.lines
            and lower.lines
            and upper.lines[-1].outline
            and lower.lines[0].outline
        ):
            top, bottom = bounds(upper.lines[-1].outline)[1::2]
            gaps.append((bounds(lower.lines[0].outline)[1] - bottom) / max(bottom - top, 1))
    written = sum(bool(cell and cell.lines) for cell in above.cells)
    return len(gaps) >= max(SEVERAL_COLUMNS, MOST_COLUMNS * written) and median(gaps) > BARE_PAPER


def _is_move(sheet: Sheet, row: Row) -> bool:
    """Whether the row has a count, and a date and a place or dittos for them."""
    counted = any(integer(row.texts[column]) for column in sheet.columns(COUNTS))
    return counted and all(any(row.texts[at] for at in sheet.columns(roles)) for roles in (DATES, PLACES))


def _has_words_for_figures(sheet: Sheet, row: Row) -> bool:
    """Whether the row is column headings, too badly read for the model to know their words."""
    figures = sheet.columns((*NUMBERS, *COUNTS, Role.DAY, Role.DATE, Role.BIRTH_DATE, Role.COMMUNION_PAGE))
    shapes = list(map(shape_of, row.texts))
    return Shape.NAME not in shapes and sum(shapes[column] in WORDY for column in figures) > 1


def _is_counted(sheet: Sheet, row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has a name, and a running number from which the next row's goes on."""
    return (
        any(
            (number := integer(row.texts[column])) and integer(other.texts[column]) == number + 1
            for column in sheet.columns(NUMBERS)
            for other in below
        )
        and shape_of(row.texts[sheet.roles.index(Role.NAME)]) is Shape.NAME
        and not names_total(row)
    )


def _is_vouched_for(sheet: Sheet, row: Row) -> bool:
    """Whether a person typed a count on what is written like an entry. It is then no total, however large."""
    if not any(row.typed(column) and row.texts[column] for column in sheet.columns(COUNTS)):
        return False
    others = [text for text, role in zip(row.texts, sheet.roles, strict=True) if text and role not in COUNTS]
    return len(others) > 2 and row.texts[sheet.roles.index(Role.NAME)] != "" and not names_total(row)
