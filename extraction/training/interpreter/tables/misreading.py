"""What layout analysis, a reader or a transcriber makes of a page's text."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from extraction.pipeline.interpretation.words.text import UNREAD
from extraction.training.interpreter.examples import PAPERS_ERROR_RATE, corrupt, misread
from records.domain.cells import DITTO, Cell, CellKind, Line, OpeningCells
from records.domain.frames import Frame

FRAMED_LENGTH = 26  # longer texts are not decoded before their role is known
SPECKS = (DITTO, "1", "1", "11", ".", "/", "i", "2", "7", "l.", "o", "4", "L.", "23", "ki.", "nen")
_MARKS = {
    DITTO: ("11", "1", "u", "n", "4", "", "", "", '"1', "7"),
    "1": ("11", "11", "/", "l", "7", DITTO, "", "4", "1/", '"1', "+"),
    "/": ("", "1", " ", "7"),
}


class Misreader:
    """One way of going wrong, for a whole page."""

    def __init__(self, rng: Random) -> None:
        self.rng, self.kind = (
            rng,
            rng.choice(("transcriber", "transcriber", "random", "reader", "reader", "reader")),
        )
        self.rate = (
            rng.choice((0, 0, 0.02, 0.08))
            if self.kind == "transcriber"
            else rng.triangular(0, 0.4, PAPERS_ERROR_RATE)
        )
        self.rate *= 0.75 if self.kind == "random" else 1
        self.figures_rate = self.rate * rng.uniform(0.2, 0.9)
        self.scanned = self.kind == "reader" and rng.random() < 0.8
        self.specks = rng.choice((0, 0.01, 0.04)) if self.kind == "reader" else 0

    def opening(self, opening: OpeningCells) -> OpeningCells:
        tables = (replace(table, cells=tuple(map(self._cell, table.cells))) for table in opening.tables)
        return replace(opening, tables=tuple(tables))

    def _cell(self, cell: Cell) -> Cell:
        if cell.kind not in (CellKind.EMPTY, CellKind.DITTO) and not cell.lines:
            return cell
        texts = [line.text for line in cell.lines] or [DITTO] * (cell.kind == CellKind.DITTO)
        if not texts and self.rng.random() < self.specks:
            texts = [self.rng.choice(SPECKS)]
        lines = tuple(line for line in map(self._line, texts) if line.text)
        return Cell(cell.row, cell.column, CellKind.LINE if lines else CellKind.EMPTY, lines, cell.outline)

    def _line(self, text: str) -> Line:
        rng = self.rng
        if self.kind == "random":
            return Line(corrupt(text, self.rate, rng).strip())
        if self.kind == "transcriber":
            return Line(UNREAD if rng.random() < self.rate / 2 else misread(text, self.rate / 2, rng).strip())
        read = [self._character(char, len(text) <= 2) for char in text]
        return Line("".join(read).strip(), frames=self._frames(text, read) if self.scanned else ())

    def _character(self, char: str, alone: bool) -> str:
        rng = self.rng
        if char.isalpha():
            return misread(char, self.rate, rng).replace(UNREAD, "r")
        if rng.random() >= self.figures_rate:
            return char
        if char in _MARKS and (alone or char == "/"):
            return rng.choice(_MARKS[char])
        return (
            rng.choice((*"0123456789", "", "", "l", "k", "o")) if char.isdigit() else rng.choice(("", char))
        )

    def _frames(self, text: str, read: Sequence[str]) -> tuple[Frame, ...]:
        """A CTC reader's output, in which the right character is often the runner-up."""
        frames: list[Frame] = []
        for right, chars in zip(text[:FRAMED_LENGTH], read, strict=False):
            for char in chars:
                second = right if char != right and self.rng.random() < 0.6 else ""
                frames += [((char, 0.75), (second, 0.2)) if char != right else ((char, 0.97),), (("", 1.0),)]
        return tuple(frames)


def corrupted(opening: OpeningCells, share: float, rng: Random) -> OpeningCells:
    """Every character of every cell may be wrong, digits and ditto marks too."""

    def cell_of(cell: Cell) -> Cell:
        lines = (replace(line, text=corrupt(line.text, share, rng).strip()) for line in cell.lines)
        return replace(cell, lines=tuple(line for line in lines if line.text))

    tables = (replace(table, cells=tuple(map(cell_of, table.cells))) for table in opening.tables)
    return replace(opening, tables=tuple(tables))
