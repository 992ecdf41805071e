"""Draws one made-up opening, flat: its form, headings and entries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random

from extraction.training.handwriting import CellTexts
from extraction.training.openings.clerk import Clerk, Space
from extraction.training.openings.forms import TITLES, Column, Form
from extraction.training.openings.habits import Habits
from extraction.training.openings.headings import write_header, write_title
from extraction.training.openings.moves import Move
from extraction.training.openings.sheet import Sheet, WrittenTable
from records.domain.cells import Side
from records.domain.directions import Direction

Stream = tuple[Direction, Iterator[Move]]  # what one page is filled from
TWO_TABLES = 0.08  # the chance, in an untidy hand-drawn book


def draw_opening(
    form: Form, habits: Habits, streams: Sequence[Stream], area: float, rng: Random
) -> tuple[Sheet, list[list[Move]]]:
    """Draw a sheet of about `area` pixels, and give the moves on each of its pages."""
    outer = rng.uniform(0, 0.4) if habits.open_sides else rng.uniform(0.4, 2.2)
    inner = rng.uniform(0, 0.2) if habits.open_sides or form.across else rng.uniform(0.1, 1.5)
    page_width = max(sum(column.width for column in page) for page in form.pages) + outer + inner
    height = habits.title_lines + habits.header_lines + form.lines + rng.uniform(0, 2)
    pitch = (area / (page_width * len(form.pages) * height)) ** 0.5
    gutter = page_width * pitch if len(form.pages) == 2 else None
    sheet = Sheet(round(page_width * pitch * len(form.pages)), round(height * pitch), gutter, rng)
    pages = []
    for index, columns in enumerate(form.pages):
        stretch = pitch * (page_width - outer - inner) / sum(column.width for column in columns)
        start = pitch * (page_width + inner if index else outer)
        edges = list(accumulate((column.width * stretch for column in columns), initial=start))
        pages.append((columns, edges))
    top = habits.title_lines * pitch
    bottom = top + (habits.header_lines + form.lines) * pitch
    written = []
    for index, group in enumerate([pages] if form.across else [[page] for page in pages]):
        direction, moves = streams[index]
        own = habits if not index or habits.filled < 1 or not habits.untidy else _second_page(habits, rng)
        bands = [(top, bottom)]
        if habits.untidy and not form.printed and rng.random() < TWO_TABLES:
            split = rng.uniform(0.35, 0.6) * bottom
            bands = [(top, split), (split + 2.5 * pitch, bottom)]
        entered: list[Move] = []
        for band in bands:
            made = _table(
                sheet, own, group, moves, band, pitch, form.printed, Side.RIGHT if index else Side.LEFT
            )
            rect = group[0][1][0], max(band[0] - max(top, 2.3 * pitch), 0), group[-1][1][-1], band[0]
            title = TITLES[habits.language, direction] if not habits.untidy or rng.random() < 0.7 else ""
            write_title(sheet, own, title, made[0].day.year if made else 1900, rect, pitch, form.printed)
            entered += made
        written.append(entered)
    return sheet, written


def _second_page(habits: Habits, rng: Random) -> Habits:
    return replace(habits, filled=rng.choice((1, 1, 1, 1, 1, rng.random(), 0)))


def _table(
    sheet: Sheet,
    habits: Habits,
    pages: Sequence[tuple[Sequence[Column], list[float]]],
    moves: Iterator[Move],
    band: tuple[float, float],
    pitch: float,
    printed: bool,
    side: Side,
) -> list[Move]:
    rng, (top, bottom) = sheet.rng, band
    body_top = top + habits.header_lines * pitch
    spaces = [
        Space(c, *ends) for columns, edges in pages for c, ends in zip(columns, pairwise(edges), strict=True)
    ]
    clerk = Clerk(sheet, habits, spaces, pitch)
    clerk.fill(moves, body_top, bottom)
    table = WrittenTable(side)
    end = bottom if printed or rng.random() < 0.7 else min(clerk.row_edges[-1] + pitch, bottom)
    for columns, edges in pages:
        starts: dict[int, float] = {}
        if habits.header_lines:
            cells, starts = write_header(sheet, habits, columns, edges, (top, body_top), pitch, printed)
            table.cells += [replace(cell, column=cell.column + len(table.cells)) for cell in cells]
            sheet.label_area("header", (edges[0], top, edges[-1], body_top))
        sheet.label_area("body", (edges[0], body_top, edges[-1], end))
        _rule_columns(sheet, habits, edges, starts, top, end, pitch)
        _rule_rows(sheet, habits, edges, clerk.row_edges, (top, body_top, end), pitch)
    table.cells += [replace(cell, row=cell.row + bool(habits.header_lines)) for cell in clerk.cells]
    sheet.tables.append(table)
    return clerk.moves


def _rule_columns(
    sheet: Sheet,
    habits: Habits,
    edges: list[float],
    starts: dict[int, float],
    top: float,
    end: float,
    pitch: float,
) -> None:
    rng, wobble = sheet.rng, habits.wobble * pitch
    for index, x in enumerate(edges):
        outermost = index in (0, len(edges) - 1)
        if outermost and habits.open_sides:
            continue
        strength = habits.rule_strength * (rng.choice((1, 1, 1, 0.5, 1.5)) if habits.untidy else 1)
        strength *= rng.random() >= habits.missing_rules
        if habits.faded_rules and rng.random() < habits.faded_rules:
            strength *= rng.uniform(0.12, 0.4)
        lean = rng.gauss(0, 3 * wobble)
        start, stop = (x - lean, starts.get(index, top)), (x + lean, end)
        points = sheet.rule(start, stop, strength, habits.rule_width + (rng.random() < habits.untidy), wobble)
        sheet.shapes["column_edge"].append(points)
        if rng.random() < (6 if outermost else 1) * habits.untidy:
            sheet.rule(
                (start[0] + 0.13 * pitch, start[1]), (stop[0] + 0.13 * pitch, end), strength, 1, wobble
            )


def _rule_rows(
    sheet: Sheet,
    habits: Habits,
    edges: list[float],
    rows: list[float],
    limits: tuple[float, float, float],
    pitch: float,
) -> None:
    rng, (top, body_top, end), left, right = sheet.rng, limits, edges[0], edges[-1]
    for y in {top, body_top}:
        strength = habits.rule_strength * (rng.random() > 3 * habits.untidy)
        sheet.rule((left, y), (right, y), strength, rng.choice((1, 2)), habits.wobble * pitch)
    lines = [body_top + pitch * line for line in range(1, int((end - body_top) / pitch + 1.1))]
    for y in rows if habits.rules_entries else lines:
        sheet.rule(
            (left, y), (right, y), habits.row_rules * rng.uniform(0.7, 1.2), 1, habits.wobble * pitch / 2
        )
    for y in rows:
        sheet.label("row_edge", (left, y), (right, y))


def draw_prose(habits: Habits, area: float, rng: Random, lines: int) -> Sheet:
    """Draw an opening with no table: free text, a title page, or with no lines a blank."""
    width = round((area * rng.uniform(1.1, 1.6)) ** 0.5)
    sheet = Sheet(width, round(area / width), width / 2, rng)
    pitch, texts = sheet.height / max(lines + 4, 24), CellTexts(rng, habits.language)
    for page_left in (0, width / 2):
        margin = rng.uniform(0.03, 0.15) * width / 2
        room, first = width / 2 - 1.5 * margin, rng.uniform(2, max(sheet.height / pitch - lines - 1, 2))
        for line in range(lines):
            text = " ".join(
                rng.choice((texts.name, texts.remark, texts.place, texts.date))() for _ in range(5)
            )
            writing = habits.written(text[:70], pitch, rng)
            end = round(room * (1 if rng.random() < 0.7 else rng.uniform(0.2, 0.9)))
            sheet.write(
                replace(writing, ink=writing.ink[:, :end]), page_left + margin, (first + line) * pitch
            )
    return sheet
