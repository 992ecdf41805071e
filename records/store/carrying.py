"""Anchoring the corrections of one filming of an opening to another filming."""

from collections.abc import Iterator, Sequence
from copy import copy

from records.domain.cells import Box, OpeningCells, bounds
from records.domain.counterparts import cell_counterparts, pair_texts
from records.domain.repairs.filmings import Refilmed
from records.domain.repairs.geometry import overlap
from records.domain.repairs.repair import Kind
from records.models import Correction
from records.store.anchoring import HEADINGS, addressed, box_on, locate
from records.store.replaying import untouched


def as_refilmed(source: OpeningCells, target: OpeningCells) -> Refilmed:
    counterparts = dict(cell_counterparts(source, target))
    headings = pair_texts(*([heading.line.text for heading in cells.headings] for cells in (source, target)))
    counterparts |= {(HEADINGS, one, 0): (HEADINGS, other, 0) for one, other in headings}
    return Refilmed(source, target, counterparts)


def carried(
    corrections: Sequence[Correction], source: OpeningCells, target: OpeningCells, own: Sequence[Correction]
) -> Iterator[Correction]:
    """Unsaved copies, of those whose place the target has. `own` are the target's corrections."""
    refilmed = as_refilmed(source, target)
    counterparts = refilmed.counterparts
    read, read_there = dict(addressed(source)), dict(addressed(target))
    repairs = [correction for correction in own if correction.kind != Kind.TEXT]
    for correction in sorted(corrections, key=lambda correction: correction.turn):
        there = copy(correction)
        there.orientation, there.witnesses = target.orientation, None
        if correction.kind != Kind.TEXT:
            if correction.orientation == source.orientation and (
                repair := refilmed.repair(correction.repair)
            ):
                there.repair = repair
                if repair.bands:
                    there.table, there.row = repair.bands[0].table, repair.bands[0].first_row
                repairs.append(there)
                yield there
            continue
        box = box_on(correction, source) if repairs and correction.table != HEADINGS else None
        there.box = box and refilmed.box(box)
        if there.box and any(_remade(there.box, repair) for repair in repairs if repair.turn < there.turn):
            yield there
        elif (address := locate(correction, source)) and (at := counterparts.get(address)) in read_there:
            cell = read_there[at]
            there.table, there.row, there.column = at
            there.box, there.read_text = bounds(cell.outline) if cell.outline else None, cell.text
            texts = correction.text.splitlines()
            if (kept := untouched(read[address], correction)) and len(texts) == len(cell.lines):
                # A line that was left as read is left so there too.
                lines = zip(texts, cell.lines, strict=True)
                there.text = "\n".join(line.text if text in kept else text for text, line in lines)
            yield there


def _remade(box: Box, repair: Correction) -> bool:
    return repair.box is not None and overlap(box, repair.box)[1] > 0.5
