"""Laying an opening's corrections over its cells, in the order in which they were made.

Each was made on the cells as the earlier ones had left them: a repair moves the text that was typed
before it, and what is typed after it goes into the new cells.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from records.domain.cells import DITTO, Cell, CellKind, Line, OpeningCells, Table, bounds
from records.domain.repairs.geometry import overlap
from records.domain.repairs.repair import Kind, laid_over
from records.models import Correction
from records.store.anchoring import HEADINGS, SAME_BOX_OVERLAP, CellAddress, addressed, locate

Unread = list[tuple[Table, list[Cell]]]  # new cells that a reader should look at


ID_BITS = 31


class Retyping(NamedTuple):
    """A text, with the cell that it was given to as that was before."""

    correction: Correction
    address: CellAddress  # at the time
    before: Cell
    after: Cell


@dataclass(frozen=True, slots=True)
class Corrected:
    read: OpeningCells
    cells: OpeningCells
    standing: Mapping[CellAddress, Correction] = field(default_factory=dict)  # by the cell's present address
    misfits: tuple[Correction, ...] = ()  # their place is not in these cells
    # Made on another filming of the opening, and newer than the cell's own.
    shared: Mapping[CellAddress, Correction] = field(default_factory=dict)
    fitting: tuple[Correction, ...] = ()  # all that have their place, of whichever filming
    retypings: tuple[Retyping, ...] = ()
    unread: Mapping[int, Unread] = field(default_factory=dict)  # for each repair that has its place

    @property
    def in_force(self) -> Mapping[CellAddress, Correction]:
        return {**self.standing, **self.shared}

    def still_typed(self) -> list[Retyping]:
        """The texts that nobody has typed over since, also where a repair has moved them."""
        texts = self.retypings
        return [
            one for at, one in enumerate(texts) if not any(_is_over(later, one) for later in texts[at + 1 :])
        ]

    def as_read(self, address: CellAddress) -> Cell | None:
        """The cell without the text that a further one would replace."""
        text = self.in_force.get(address)
        own = (
            found.before for found in self.retypings if found.correction is text and text.kind == Kind.TEXT
        )
        return next(own, None) or dict(addressed(self.cells)).get(address)

    def version(self, address: CellAddress) -> int:
        """What a reviewer must send back to change this cell."""
        own = self.standing[address].pk if address in self.standing else 0
        return own + (self._displacement(address) << ID_BITS)

    def is_same_cell(self, address: CellAddress, version: int) -> bool:
        """Whether the address still means the cell that it did in that version."""
        return version >> ID_BITS == self._displacement(address)

    def _displacement(self, address: CellAddress) -> int:
        """0 while an address means the cell that it was read as, and else a hash of where its cell is."""
        if not self.unread:
            return 0
        was, now = (_cell_at(cells, address) for cells in (self.read, self.cells))
        if now is None or (was and (was.outline, was.mark is None) == (now.outline, now.mark is None)):
            return 0
        return zlib.crc32(repr(now.outline or now.text).encode())


def apply(
    cells: OpeningCells, corrections: Iterable[Correction], shared: Iterable[Correction] = ()
) -> Corrected:
    """`shared` are another filming's, already anchored to these cells."""
    own = list(corrections)
    replay = _Replay(cells, {correction.pk for correction in own})
    log = sorted([*own, *shared], key=lambda correction: correction.turn)
    if not log:
        return Corrected(cells, cells)
    waiting: list[Correction] = []
    for are_texts, batch in groupby(log, lambda correction: correction.kind == Kind.TEXT):
        if are_texts:
            waiting += replay.retype(list(batch))
        else:
            for correction in batch:
                replay.repair(correction)
    if waiting and replay.unread:  # a later repair may have brought back the cell that a new reading lost
        replay.retype(waiting, only_unchecked=True)
    standing, newer = replay.in_force()
    fitting = tuple(correction for correction in log if correction.pk in replay.fitting)
    misfits = tuple(correction for correction in own if correction.pk not in replay.fitting)
    return Corrected(
        cells, replay.cells, standing, misfits, newer, fitting, tuple(replay.retypings), replay.unread
    )


class _Replay:
    def __init__(self, cells: OpeningCells, own: set[int]) -> None:
        self.cells, self.own = cells, own
        self.fitting: set[int] = set()
        self.retypings: list[Retyping] = []
        self.outranked: list[Retyping] = []  # by another filming's
        self.unread: dict[int, Unread] = {}

    def repair(self, correction: Correction) -> None:
        turned = correction.orientation != self.cells.orientation  # its rows would run another way
        if turned or not (made := laid_over(self.cells, Kind(correction.kind), correction.repair)):
            return
        self.cells, unread = made
        self.unread[correction.pk] = [
            (table, cells)
            for index, table in enumerate(self.cells.tables)
            if (
                cells := [
                    cell for cell in table.cells if (index, cell.row, cell.column) in unread and cell.outline
                ]
            )
        ]
        lost = self.retype(list(texts_of(correction)))
        self.fitting.discard(correction.pk) if lost else self.fitting.add(correction.pk)

    def retype(self, batch: Sequence[Correction], only_unchecked: bool = False) -> list[Correction]:
        """Give each cell the newest of these texts. Returns those that have no cell."""
        if not batch:
            return []
        present = dict(addressed(self.cells))
        newest: dict[CellAddress, Retyping] = {}
        lost = []
        for correction in reversed(batch):
            address = locate(correction, self.cells)
            if address is None or (only_unchecked and present[address].corrected):
                lost.append(correction)
            elif address not in newest:
                newest[address] = Retyping(
                    correction, address, present[address], _retyped(present[address], correction)
                )
                self.fitting.add(correction.pk)
            elif correction.pk in self.own and newest[address].correction.pk not in self.own:
                self.outranked.append(newest[address]._replace(correction=correction))
                self.fitting.add(correction.pk)
        self.retypings += reversed(newest.values())
        self.cells = _with_cells(self.cells, {address: found.after for address, found in newest.items()})
        return lost[::-1]

    def in_force(self) -> tuple[dict[CellAddress, Correction], dict[CellAddress, Correction]]:
        """The opening's own texts and the others', for the cells that no repair has remade since."""
        present = (
            {_identity(address, cell): address for address, cell in addressed(self.cells)}
            if self.unread
            else {}
        )
        standing: dict[CellAddress, Correction] = {}
        shared: dict[CellAddress, Correction] = {}
        for correction, then, _, cell in (*reversed(self.outranked), *self.retypings):
            if (address := present.get(_identity(then, cell)) if self.unread else then) is None:
                continue
            if correction.pk in self.own:
                standing[address] = correction
                shared.pop(address, None)
            else:
                shared[address] = correction
        return standing, shared


def texts_of(edit: Correction) -> Iterator[Correction]:
    """What was typed into the cells of an edited entry, each as if it were a correction of its own."""
    for typed in edit.repair.typed:
        one = copy(edit)
        one.table, one.row, one.column = typed.address
        one.box, one.read_text, one.text = typed.box, typed.read, typed.text
        yield one


def _is_over(later: Retyping, earlier: Retyping) -> bool:
    boxes = [bounds(found.before.outline) for found in (later, earlier) if found.before.outline]
    return overlap(*boxes)[1] > SAME_BOX_OVERLAP if len(boxes) == 2 else later.address == earlier.address


def _identity(address: CellAddress, cell: Cell) -> tuple[object, ...]:
    return address[0], bounds(cell.outline) if cell.outline else address, cell.text


def _cell_at(cells: OpeningCells, address: CellAddress) -> Cell | None:
    table, *place = address
    own = cells.tables[table].cells if table < len(cells.tables) else ()
    return next((cell for cell in own if [cell.row, cell.column] == place), None)


def _with_cells(cells: OpeningCells, new: Mapping[CellAddress, Cell]) -> OpeningCells:
    tables = tuple(
        replace(table, cells=tuple(new.get((index, cell.row, cell.column), cell) for cell in table.cells))
        for index, table in enumerate(cells.tables)
    )
    headings = tuple(
        replace(heading, line=Line(found.text, outline=heading.line.outline, typed=True))
        if (found := new.get((HEADINGS, index, 0)))
        else heading
        for index, heading in enumerate(cells.headings)
    )
    return replace(cells, tables=tables, headings=headings)


def _retyped(cell: Cell, correction: Correction) -> Cell:
    texts = correction.text.splitlines()
    outlines = [line.outline for line in cell.lines] if len(cell.lines) == len(texts) else [()] * len(texts)
    if not texts:
        kind = CellKind.EMPTY
    elif texts == [DITTO]:
        kind = CellKind.DITTO
    else:
        kind = CellKind.LINE if len(texts) == 1 else CellKind.LINES
    kept = untouched(cell, correction)
    lines = tuple(
        kept.get(text) or Line(text, outline=outline, typed=True)
        for text, outline in zip(texts, outlines, strict=True)
    )
    confirmed = cell.lines if texts == [line.text for line in cell.lines] else ()
    return replace(cell, kind=kind, lines=lines, corrected=True, confirmed=confirmed)


def untouched(cell: Cell, correction: Correction) -> dict[str, Line]:
    """The lines that a person left as read while changing another. Saving a cell unchanged confirms all."""
    texts = correction.text.splitlines()
    same = {line.text: line for line in cell.lines if line.frames and line.text in texts}
    if not same or same.keys() == set(texts) or correction.kind == Kind.EDIT:  # whose form shows them decoded
        return {}
    return {} if correction.replaces and correction.replaces.text == correction.text else same
