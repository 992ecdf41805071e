"""Telling whether a place on a page still holds the same person, after its cells came from another file."""

from collections.abc import Sequence

from records.domain.cells import Box, Cell, OpeningCells
from records.domain.name_likeness import name_words, shared_words
from records.domain.repairs.geometry import box_of, centre, is_outlined, overlap, rows_of

NEIGHBOURS = 3
LEAST_LETTERS = 6
ON_ROW = 0.5  # of the lower one's height, that a box and a row share
# Shares of a name's words:
UNCHANGED = 0.75  # above this it is the same name
RESPELT = 0.5  # above this it may be, if its neighbours are there too


class RowNames:
    """The name on each row of an opening, taken to be its wordiest cell.

    A name is looked for in a row's whole text, since another file may draw the columns elsewhere.
    """

    def __init__(self, cells: OpeningCells) -> None:
        self.names: dict[tuple[int, int], str] = {}
        self.rows: dict[tuple[int, int], Sequence[Cell]] = {}
        self.boxes: dict[tuple[int, int], Box] = {}
        self.figured: list[tuple[int, int]] = []  # rows without a figure are mostly any book's headings
        for index, table in enumerate(cells.tables):
            outlined = is_outlined(table)
            for number, row in rows_of(table).items():
                name = max((cell.text for cell in row), key=_letters)
                if _letters(name) >= LEAST_LETTERS:
                    self.names[index, number] = name
                    self.rows[index, number] = row
                    if any(char.isdigit() for cell in row for char in cell.text):
                        self.figured.append((index, number))
                if outlined:
                    self.boxes[index, number] = box_of(row)

    def witnesses(self, box: Box | None, row: tuple[int, int] | None) -> list[str]:
        """The name at a place, which may be none, and then the nearest others. No `row` means no person's."""
        own = self._at(box, row) if row else []

        def distance(other: tuple[int, int]) -> float:
            if box and other in self.boxes:
                return sum(abs(one - two) for one, two in zip(box, self.boxes[other], strict=True))
            return abs(other[1] - row[1]) if row else 0

        others = sorted((other for other in self.figured if other not in own), key=distance)
        name = max((self.names[at] for at in own), key=_letters, default="")
        return [name, *(self.names[other] for other in others[:NEIGHBOURS])]

    def bear_out(self, witnesses: Sequence[str], box: Box | None, row: tuple[int, int], typed: str) -> bool:
        """Whether the place is still the one that had these witnesses. The file may have the `typed` name."""
        name, *others = witnesses
        here = self._written_at(box, row)
        if name:
            share = max(_share(name, here), _share(typed, here) if len(typed.split()) > 1 else 0)
            if share > UNCHANGED:
                return True
            if share <= RESPELT or self._has(name):
                return False
        return 2 * sum(map(self._has, others)) >= len(others)

    def _has(self, name: str) -> bool:
        return any(_share(name, _text(row)) > UNCHANGED for row in self.rows.values())

    def _written_at(self, box: Box | None, row: tuple[int, int]) -> str:
        """The rows there, and the lines that lie there of a row that reaches further."""
        own, texts = self._at(box, row), []
        for at, cells in self.rows.items():
            if at in own:
                texts.append(_text(cells))
            elif box and at in self.boxes and overlap(box, self.boxes[at])[1]:
                lines = (line for cell in cells for line in cell.lines if line.outline)
                texts += [line.text for line in lines if box[1] <= centre(line.outline)[1] < box[3]]
        return " ".join(texts)

    def _at(self, box: Box | None, row: tuple[int, int]) -> list[tuple[int, int]]:
        if box is None or not self.boxes:
            return [row] if row in self.names else []
        return [at for at in self.names if at in self.boxes and overlap(box, self.boxes[at])[1] >= ON_ROW]


def _text(row: Sequence[Cell]) -> str:
    return " ".join(cell.text for cell in row)


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _share(name: str, among: str) -> float:
    words = name_words(name)
    return shared_words(words, name_words(among)) / len(words)
