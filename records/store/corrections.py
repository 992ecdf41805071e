"""Laying people's corrections over an opening's cells. `extraction.review.correcting` makes them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace

from django.db.models import Q
from rapidfuzz import fuzz

from records.domain.cells import DITTO, Box, Cell, CellKind, Line, OpeningCells, bounds
from records.domain.counterparts import cell_counterparts, pair_texts
from records.domain.orientation import Orientation
from records.models import Correction, Duplicate, Opening

CellAddress = tuple[int, int, int]  # table, row, column
HEADINGS = 999  # as a table's number: the opening's headings, one to a row

# Of the wider and of the taller of two boxes. Over a half, so that a cell which has been split
# in two, or merged with its neighbour, does not take a text that was meant for more or for less.
SAME_BOX_OVERLAP = 0.6
# A box drawn much tighter or looser is still the same cell if its reading has hardly changed.
SAME_READING = 85


@dataclass(frozen=True, slots=True)
class Corrected:
    cells: OpeningCells
    standing: Mapping[CellAddress, Correction]  # by the cell's present address
    misfits: tuple[Correction, ...] = ()  # their cell is not in these cells
    # Made on another filming of the opening, and newer than the cell's own.
    shared: Mapping[CellAddress, Correction] = field(default_factory=dict)

    @property
    def in_force(self) -> Mapping[CellAddress, Correction]:
        return {**self.standing, **self.shared}

    def version(self, address: CellAddress) -> int:
        """What a reviewer must send back to change this cell."""
        return self.standing[address].pk if address in self.standing else 0


def corrected_cells(opening: Opening) -> Corrected | None:
    """The published cells of an opening, as people have corrected them. None before its first run."""
    document = opening.published_document()
    if document is None:
        return None
    return Corrections([opening.pk]).over(opening.pk, document.cells())


def other_filmings(openings: Collection[int]) -> dict[int, list[int]]:
    """For each of these openings that was filmed more than once, the others that show its pages."""
    pairs = Duplicate.objects.filter(Q(copy__in=openings) | Q(original__in=openings))
    others = defaultdict(list)
    for one, other in pairs.exclude(verdict=Duplicate.Verdict.DISTINCT).values_list("copy", "original"):
        others[one].append(other)
        others[other].append(one)
    return {opening: others[opening] for opening in openings if opening in others}


class Corrections:
    """The standing corrections of some openings, with those made on other filmings of them."""

    def __init__(self, openings: Collection[int]) -> None:
        self._filmings = other_filmings(openings)
        self._made: dict[int, list[Correction]] = {}
        every = {*openings}.union(*self._filmings.values())
        for correction in Correction.objects.filter(opening__in=every, state=Correction.State.STANDING):
            self._made.setdefault(correction.opening_id, []).append(correction)

    def __bool__(self) -> bool:
        return bool(self._made)

    def over(self, opening: int, cells: OpeningCells) -> Corrected:
        shared: list[tuple[CellAddress, Correction]] = []
        corrected = [other for other in self._filmings.get(opening, ()) if other in self._made]
        for other in Opening.objects.filter(pk__in=corrected) if corrected else ():
            if document := other.published_document():
                shared += _carried(self._made[other.pk], document.cells(), cells)
        return apply(cells, self._made.get(opening, ()), shared)


def _carried(
    corrections: Iterable[Correction], source: OpeningCells, target: OpeningCells
) -> Iterator[tuple[CellAddress, Correction]]:
    """Corrections of one filming, each at its cell in another."""
    counterparts = dict(cell_counterparts(source, target))
    headings = pair_texts(*([heading.line.text for heading in cells.headings] for cells in (source, target)))
    counterparts |= {(HEADINGS, one, 0): (HEADINGS, other, 0) for one, other in headings}
    read, read_there = dict(addressed(source)), dict(addressed(target))
    for address, correction in apply(source, corrections).standing.items():
        if (there := counterparts.get(address)) is None or there not in read_there:
            continue
        texts, lines = correction.text.splitlines(), read_there[there].lines
        if (untouched := _untouched(read[address], correction)) and len(texts) == len(lines):
            correction = copy(correction)  # a line that was left as read is left so there too
            correction.text = "\n".join(
                line.text if text in untouched else text for text, line in zip(texts, lines, strict=True)
            )
        yield there, correction


def apply(
    cells: OpeningCells,
    corrections: Iterable[Correction],
    shared: Iterable[tuple[CellAddress, Correction]] = (),
) -> Corrected:
    standing: dict[CellAddress, Correction] = {}
    misfits = []
    for correction in sorted(corrections, key=lambda correction: -correction.pk):
        address = locate(correction, cells)
        if address is None or address in standing:
            misfits.append(correction)
        else:
            standing[address] = correction
    newer = {
        address: correction
        for address, correction in sorted(shared, key=lambda found: found[1].pk)
        if address not in standing or standing[address].pk < correction.pk
    }
    if not (in_force := standing | newer):
        return Corrected(cells, standing, tuple(misfits))
    tables = tuple(
        replace(
            table,
            cells=tuple(
                _retyped(cell, found) if (found := in_force.get((index, cell.row, cell.column))) else cell
                for cell in table.cells
            ),
        )
        for index, table in enumerate(cells.tables)
    )
    headings = tuple(
        replace(heading, line=Line(" ".join(found.text.split()), outline=heading.line.outline, typed=True))
        if (found := in_force.get((HEADINGS, index, 0)))
        else heading
        for index, heading in enumerate(cells.headings)
    )
    return Corrected(replace(cells, tables=tables, headings=headings), standing, tuple(misfits), newer)


def locate(correction: Correction, cells: OpeningCells) -> CellAddress | None:
    """The cell that a correction belongs to, in this reading of its opening."""
    best, best_overlap = None, 0.0
    size = cells.width, cells.height
    box = correction.box and Orientation(correction.orientation).carry(
        correction.box, size, cells.orientation
    )
    for address, cell in addressed(cells):
        if box is None or not cell.outline:
            if address == correction.address and _reads_alike(cell, correction):
                return address
            continue
        if (address[0] == HEADINGS) != (correction.table == HEADINGS):  # a year may stand over an empty cell
            continue
        of_larger, of_smaller = _overlap(box, bounds(cell.outline))
        if of_larger > best_overlap and (
            of_larger >= SAME_BOX_OVERLAP
            or (of_smaller >= SAME_BOX_OVERLAP and cell.text and _reads_alike(cell, correction))
        ):
            best, best_overlap = address, of_larger
    return best


def addressed(cells: OpeningCells) -> Iterator[tuple[CellAddress, Cell]]:
    for index, table in enumerate(cells.tables):
        for cell in table.cells:
            yield (index, cell.row, cell.column), cell
    for index, heading in enumerate(cells.headings):
        yield (HEADINGS, index, 0), Cell(index, 0, CellKind.LINE, (heading.line,), heading.line.outline)


def _reads_alike(cell: Cell, correction: Correction) -> bool:
    return (
        max(fuzz.ratio(cell.text, text) for text in (correction.read_text, correction.text)) >= SAME_READING
    )


def _overlap(one: Box, other: Box) -> tuple[float, float]:
    """The shared part of the larger box and of the smaller, each along the axis where it is less."""
    of_larger = of_smaller = 1.0
    for start, end in ((0, 2), (1, 3)):
        shared = min(one[end], other[end]) - max(one[start], other[start])
        if shared <= 0:
            return 0.0, 0.0
        smaller, larger = sorted((one[end] - one[start], other[end] - other[start]))
        of_larger, of_smaller = min(of_larger, shared / larger), min(of_smaller, shared / smaller)
    return of_larger, of_smaller


def _retyped(cell: Cell, correction: Correction) -> Cell:
    texts = correction.text.splitlines()
    outlines = [line.outline for line in cell.lines] if len(cell.lines) == len(texts) else [()] * len(texts)
    if not texts:
        kind = CellKind.EMPTY
    elif texts == [DITTO]:
        kind = CellKind.DITTO
    else:
        kind = CellKind.LINE if len(texts) == 1 else CellKind.LINES
    untouched = _untouched(cell, correction)
    lines = tuple(
        untouched.get(text) or Line(text, outline=outline, typed=True)
        for text, outline in zip(texts, outlines, strict=True)
    )
    confirmed = cell.lines if texts == [line.text for line in cell.lines] else ()
    return replace(cell, kind=kind, lines=lines, corrected=True, confirmed=confirmed)


def _untouched(cell: Cell, correction: Correction) -> dict[str, Line]:
    """The lines that a person left as read while changing another. Saving a cell unchanged confirms all."""
    texts = correction.text.splitlines()
    same = {line.text: line for line in cell.lines if line.frames and line.text in texts}
    if not same or same.keys() == set(texts):
        return {}
    return {} if correction.replaces and correction.replaces.text == correction.text else same
