"""Writes the titles and column headings of a made-up page."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise

from extraction.pipeline.layout.regions import Rect
from extraction.training.handwriting import CellTexts, Writing
from extraction.training.openings.forms import Column
from extraction.training.openings.habits import Habits
from extraction.training.openings.sheet import Sheet, WrittenCell, WrittenLine

LETTER_WIDTH = 1.25  # in x-heights, about
LEADING = 2.5


def write_title(
    sheet: Sheet, habits: Habits, text: str, year: int, rect: Rect, pitch: float, printed: bool
) -> None:
    rng = sheet.rng
    left, top, right, bottom = rect
    baseline = bottom - rng.uniform(0.3, 0.6) * min(pitch, bottom - top)
    in_hand = habits.written(str(year), pitch, rng, rng.uniform(1.1, 1.8))
    if printed:
        title = habits.printed(text, rng.uniform(0.25, 0.5) * pitch, rng)
    else:
        title = habits.written(text, pitch, rng, rng.uniform(1, 1.6))
    title = title.scaled(min(1, (right - left - in_hand.width - pitch) / title.width))
    x = left + rng.uniform(0.2, 0.8) * (right - left - title.width - in_hand.width)
    if text:
        sheet.write_title(text, title, x, baseline)
    sheet.write_title(str(year), in_hand, x + title.width + rng.uniform(0.1, 0.5) * pitch, baseline)
    if printed and habits.untidy and bottom - top > 2.6 * pitch:
        second = CellTexts(rng, habits.language).title()
        line = habits.printed(second, title.x_height, rng)
        above = baseline - rng.uniform(2.6, 4) * title.x_height
        sheet.write_title(second, line.scaled(min(1, 0.8 * (right - left) / line.width)), left + pitch, above)
        sheet.rule((left, above), (right, above), rng.choice((0, 0.5)))
    if habits.untidy and rng.random() < 0.6:
        folio = str(rng.randint(1, 300))
        sheet.write_title(
            folio, habits.written(folio, pitch, rng), rng.choice((left, right - pitch)), top + 0.5 * pitch
        )


def write_header(
    sheet: Sheet,
    habits: Habits,
    columns: Sequence[Column],
    edges: Sequence[float],
    band: tuple[float, float],
    pitch: float,
    printed: bool,
) -> tuple[list[WrittenCell], dict[int, float]]:
    """Write the heading cells, and tell where each rule under a shared heading starts."""
    rng, (top, bottom) = sheet.rng, band
    size = pitch * (rng.uniform(0.15, 0.24) if printed else habits.letter_size * 0.85)
    texts, upwards = CellTexts(rng, habits.language), rng.random() < 0.6
    turns = printed and bottom - top > 2.5 * pitch and rng.random() < 0.6

    def set_in(text: str, room: float) -> Writing:
        writing = habits.printed(text, size, rng) if printed else habits.written(text, pitch, rng, 0.85)
        squeeze = min(1, room / writing.width)
        return writing.scaled(squeeze**0.5, squeeze**0.5)

    def block(text: str, rect: Rect, turned: bool) -> tuple[WrittenLine, ...]:
        x, y = (rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2
        room, depth = (rect[2] - rect[0], rect[3] - rect[1])[:: -1 if turned else 1]
        rows = textwrap.wrap(text, max(int(room / (LETTER_WIDTH * size)), 7))[
            : max(int(depth / (LEADING * size)), 1)
        ]
        lines = []
        for index, row in enumerate(rows):
            writing, off = set_in(row, 0.92 * room), (index - (len(rows) - 1) / 2) * LEADING * size
            if turned:
                lines.append(
                    WrittenLine(row, sheet.write_turned(writing, x + (off if upwards else -off), y, upwards))
                )
            else:
                lines.append(
                    WrittenLine(row, sheet.write(writing, x - writing.width / 2, y + off + size / 2))
                )
        return tuple(lines)

    starts: dict[int, float] = {}
    tops = [top] * len(columns)
    if habits.untidy and bottom - top > 2.2 * pitch:
        split = top + rng.uniform(0.3, 0.45) * (bottom - top)
        for first in range(0, len(columns) - 1, 3):
            last = min(first + rng.choice((2, 2, 3)), len(columns))
            if max(column.width for column in columns[first:last]) < 5 and rng.random() < 0.7:
                block(texts.heading(), (edges[first], top, edges[last], split), turned=False)
                sheet.rule((edges[first], split), (edges[last], split), habits.rule_strength)
                tops[first:last] = [split] * (last - first)
                starts |= dict.fromkeys(range(first + 1, last), split)
    cells = []
    for index, (column, (left, right)) in enumerate(zip(columns, pairwise(edges), strict=True)):
        text = column.heading(habits.language)
        if habits.untidy:
            text = " ".join(texts.heading() for _ in range(rng.choice((1, 2, 2, 3))))
        lines = block(text, (left, tops[index], right, bottom), turns and column.width < 2)
        cells.append(WrittenCell(0, index, (left, top, right, bottom), lines))
    return cells, starts
