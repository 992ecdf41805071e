"""Writes made-up moves into the rows of one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2

from extraction.training.handwriting import CellTexts, Language, Writing
from extraction.training.openings.forms import Column, Role
from extraction.training.openings.habits import Habits
from extraction.training.openings.moves import Move
from extraction.training.openings.sheet import Sheet, WrittenCell, WrittenLine
from records.domain.cells import DITTO

BASELINE = 0.72  # of a line's height
REPEATED = (Role.MONTH, Role.DAY, Role.DATE, Role.PLACE, Role.VILLAGE)
WORDY = (Role.NAME, Role.PLACE, Role.VILLAGE, Role.REMARK)
CARRIED = {Language.FINNISH: "Siirto", Language.SWEDISH: "Transport"}
TIGHTEST = 0.7  # that writing is squeezed before it goes on to another line


@dataclass(frozen=True, slots=True)
class Space:
    """A column, and where it lies on the sheet."""

    column: Column
    left: float
    right: float


class Clerk:
    def __init__(self, sheet: Sheet, habits: Habits, spaces: Sequence[Space], pitch: float) -> None:
        self.sheet, self.habits, self.spaces, self.pitch, self.rng = sheet, habits, spaces, pitch, sheet.rng
        rng, drift = self.rng, habits.drift
        self.cells: list[WrittenCell] = []
        self.moves: list[Move] = []
        self.row_edges: list[float] = []
        self.offsets = [rng.gauss(0, drift) for _ in spaces]
        self.indents = [rng.uniform(0, 0.35) if s.column.role in WORDY else None for s in spaces]
        self.dotted = [drift > 0.05 and rng.random() < 0.3 for _ in spaces]
        self.used = [1 if not habits.untidy else rng.choice((1, 1, 1, 1, 0.5, 0.1, 0)) for _ in spaces]
        self.slope, self.climb = rng.gauss(0, drift / 10), rng.gauss(0, drift / 8)
        # Where entries have room, a stacked date may stand taller than a line.
        self.date_size = rng.uniform(1, 1.9 if habits.lines_an_entry > 1 else 1.25) if habits.untidy else 1
        self.short_cells_sit = rng.choice((0, 0, 0, 0.5, 1))  # by an entry's first line, middle or last

    def fill(self, moves: Iterator[Move], top: float, bottom: float) -> None:
        habits, pitch, rng = self.habits, self.pitch, self.rng
        y, end = top, top + (bottom - top) * habits.filled - (pitch if habits.totals else 0)
        sums = [rng.randint(0, 60), rng.randint(0, 60)]
        if habits.totals:
            y = self._row(self._total(sums), y, bottom)
        while y + pitch * habits.lines_an_entry <= end + 0.3 * pitch:
            move = next(moves)
            if self.moves and move.day.year != self.moves[-1].day.year and y + 3 * pitch < end:
                y = self._new_year(move.day.year, y)
                sums = [0, 0]
            y = self._row(self._texts(move), y, end, habits.lines_an_entry)
            self.moves.append(move)
            sums = [sums[0] + move.males, sums[1] + move.females]
        if habits.totals:
            self.sheet.rule(
                (self.spaces[len(self.spaces) // 3].left, y), (self.spaces[-1].left, y), rng.choice((0, 0.8))
            )
            y = self._row(self._total(sums), y, bottom)
        self.row_edges.append(y)

    def _total(self, sums: list[int]) -> list[str]:
        texts = {
            Role.NAME: CARRIED[self.habits.language],
            Role.MALES: str(sums[0]),
            Role.FEMALES: str(sums[1]),
        }
        return [texts.get(space.column.role, "") for space in self.spaces]

    def _texts(self, move: Move) -> list[str]:
        texts = []
        for space, used, dotted in zip(self.spaces, self.used, self.dotted, strict=True):
            role = space.column.role
            text = move.texts[role] if role is Role.NAME or self.rng.random() < used else ""
            same = any(
                last.texts[role] == text and last.day.year == move.day.year for last in self.moves[-1:]
            )
            same = same or (self.habits.untidy > 0 and self.rng.random() < 0.25)
            if text and same and role in REPEATED and self.rng.random() < self.habits.dittos:
                text = DITTO
            elif role is Role.NAME and self.rng.random() < 2 * self.habits.untidy:
                text = f"{DITTO}  {DITTO}  {text.partition(' ')[2]}"
            texts.append(text + "." if dotted and text[-1:].isdigit() else text)
        return texts

    def _new_year(self, year: int, y: float) -> float:
        writing = self.habits.written(str(year), self.pitch, self.rng, self.rng.uniform(1.2, 2))
        left = self.spaces[0].left + self.rng.uniform(0.15, 0.55) * (
            self.spaces[-1].right - self.spaces[0].left
        )
        self.sheet.write_title(str(year), writing, left, y + 1.4 * self.pitch)
        under = y + 1.65 * self.pitch
        self.sheet.rule(
            (left - self.pitch, under), (left + writing.width + self.pitch, under), self.rng.choice((0, 1))
        )
        self.row_edges.append(y)
        return y + 2 * self.pitch

    def _row(self, texts: list[str], top: float, bottom: float, least: int = 1) -> float:
        """Write one entry from `top` down, and return where the next begins."""
        rng, pitch = self.rng, self.pitch
        most = max(min(int((bottom - top) / pitch + 0.3), 4), 1) if self.habits.wraps else 1
        written = [self._lines(text, space, most) for text, space in zip(texts, self.spaces, strict=True)]
        depth = max(least, *map(len, written))
        end = top + pitch * (depth + (rng.random() < self.habits.blank_lines))
        if not self.habits.row_rules or self.habits.rules_entries:
            end += pitch * rng.gauss(0, self.habits.drift * 0.8)
        tilt = self.slope + rng.gauss(0, self.habits.drift / 25)
        middle = (self.spaces[0].left + self.spaces[-1].right) / 2
        row = self.cells[-1].row + 1 if self.cells else 0
        for index, (space, lines) in enumerate(zip(self.spaces, written, strict=True)):
            off = max(min(tilt * (space.left - middle) / pitch + self.offsets[index], 0.3), -0.3)
            first = top + pitch * (
                BASELINE + off + self.short_cells_sit * (max(map(len, written)) - len(lines))
            )
            put = [self._put(text, ink, index, first + n * pitch) for n, (text, ink) in enumerate(lines)]
            self.cells.append(WrittenCell(row, index, (space.left, top, space.right, end), tuple(put)))
        self.row_edges.append(top)
        return end

    def _lines(self, text: str, space: Space, most: int) -> list[tuple[str, Writing]]:
        if not text:
            return []
        room = space.right - space.left + self.pitch * (self.habits.overrun * self.rng.random() - 0.2)
        room = max(room, 0.5 * self.pitch)
        size = self.date_size if space.column.role is Role.DATE else 1
        whole = self.habits.written(text, self.pitch, self.rng, size)
        count = min(int(whole.width * TIGHTEST / room) + 1, most) if space.column.role in WORDY else 1
        parts = _broken(text, count)
        pieces = (
            [whole] if count == 1 else [self.habits.written(part, self.pitch, self.rng) for part in parts]
        )
        squeezes = [min(1, room / piece.width) for piece in pieces]
        return [(p, w.scaled(s**0.3, s**0.7)) for p, w, s in zip(parts, pieces, squeezes, strict=True)]

    def _put(self, text: str, writing: Writing, index: int, baseline: float) -> WrittenLine:
        rng, pitch, space, indent = self.rng, self.pitch, self.spaces[index], self.indents[index]
        spare = space.right - space.left - writing.width
        if text in CARRIED.values():
            left = space.left + 0.9 * spare
        elif indent is None or text == DITTO:
            left = space.left + spare * rng.triangular(0.1, 0.9)
        else:
            left = space.left + min(pitch * (indent + rng.gauss(0, self.habits.drift)), max(spare, 0))
        baseline += pitch * rng.gauss(0, self.habits.drift / 2)
        slope = max(min(self.climb, 0.3 * pitch / writing.width), -0.3 * pitch / writing.width)
        rect = self.sheet.write(
            writing, left, baseline - slope * writing.width / 2, slope, rng.uniform(0.7, 1.3)
        )
        if rng.random() < self.habits.untidy / 5:
            self._correct(rect, baseline)
        elif space.column.role is Role.NAME and spare > 4 * pitch and rng.random() < 3 * self.habits.untidy:
            note = self.habits.written(CellTexts(rng, self.habits.language).remark().split()[0], pitch, rng)
            if note.width < spare - pitch:
                self.sheet.write(note, space.right - note.width - 2, baseline)
        return WrittenLine(text, rect)

    def _correct(self, rect: tuple[float, float, float, float], baseline: float) -> None:
        """Strike a text out, and write another above it."""
        y = round(baseline - 0.5 * self.habits.letter_size * self.pitch)
        cv2.line(self.sheet.ink, (round(rect[0]), y), (round(rect[2]), y - 1), (220,), 1, cv2.LINE_AA)
        above = self.habits.written(CellTexts(self.rng).surname(), self.pitch, self.rng, 0.8)
        if above.width < rect[2] - rect[0] + self.pitch:
            self.sheet.write(above, rect[0], baseline - 0.52 * self.pitch)


def _broken(text: str, count: int) -> list[str]:
    """Break text into about equal parts, at a space where there is one near, or else with a hyphen."""
    cuts = [0]
    for part in range(1, count):
        at = len(text) * part // count
        spaces = [i for i in range(max(at - 3, cuts[-1] + 1), min(at + 4, len(text))) if text[i] == " "]
        cuts.append(spaces[0] if spaces else at)
    return [
        text[start:end].strip() + ("-" if end < len(text) and text[end] != " " else "")
        for start, end in pairwise([*cuts, len(text)])
    ]
