"""Taking repairs from one filming of an opening to another, by the cells that both readings have."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from records.domain.cells import Box, OpeningCells, Point
from records.domain.repairs.bands import Band, band_over, table_under
from records.domain.repairs.geometry import centre, is_outlined, rows_of, y_at
from records.domain.repairs.repair import Address, Repair, Typed, moved, moved_box

LEAST_PAIRS = 6
KEPT_PAIRS = 0.75  # the best fitting share: the others are of rows that were cut differently


class Affine:
    """An affine map from the pixels of one picture of a page to those of another."""

    def __init__(self, pairs: np.ndarray) -> None:
        here, there = np.c_[pairs[:, 0], np.ones(len(pairs))], pairs[:, 1]
        rough = np.linalg.lstsq(here, there)[0]
        misses = np.linalg.norm(here @ rough - there, axis=1)
        best = misses <= np.quantile(misses, KEPT_PAIRS)
        self.matrix, _, self.rank, _ = np.linalg.lstsq(here[best], there[best])
        if self.rank < 3:
            self.matrix, _, self.rank, _ = np.linalg.lstsq(here, there)

    def __call__(self, point: Point) -> Point:
        x, y = (np.array([*point, 1]) @ self.matrix).tolist()
        return round(x), round(y)


class Refilmed:
    """Two readings of one opening, with the cells of the first that have counterparts in the second."""

    def __init__(
        self, source: OpeningCells, target: OpeningCells, counterparts: Mapping[Address, Address]
    ) -> None:
        self.source, self.target, self.counterparts = source, target, counterparts

    def box(self, box: Box) -> Box | None:
        move = self._move(box)
        return moved_box(box, move) if move else None

    def repair(self, repair: Repair) -> Repair | None:
        """None where the other filming lacks the place."""
        if repair.edges:
            move = self._move(repair.box)
            return moved(repair, move) if move else None
        parts = []
        for band in repair.bands:  # each on its own page, which lies in its own way
            table = table_under(self.source, band.box) if band.top else band.table
            typed = tuple(one for one in repair.typed if len(repair.bands) == 1 or one.address[0] == table)
            part = Repair((band,), typed=typed, read=repair.read)
            move = self._move(band.box) if band.top else None
            if table is None or not (
                there := moved(part, move) if move else self._by_rows(band, table, typed)
            ):
                return None
            parts.append(there)
        return replace(
            repair,
            bands=tuple(band for part in parts for band in part.bands),
            typed=tuple(one for part in parts for one in part.typed),
            read=tuple(cell for part in parts for cell in part.read),
        )

    def _move(self, box: Box | None) -> Affine | None:
        if box is None or (table := table_under(self.source, box)) is None:
            return None
        there = {
            (index, cell.row, cell.column): cell
            for index, own in enumerate(self.target.tables)
            for cell in own.cells
        }
        pairs = [
            (centre(cell.outline), centre(other.outline))
            for cell in self.source.tables[table].cells
            if (at := self.counterparts.get((table, cell.row, cell.column)))
            and (other := there.get(at))
            and other.outline
        ]
        move = Affine(np.array(pairs)) if len(pairs) >= LEAST_PAIRS else None
        return move if move and move.rank == 3 else None

    def _by_rows(self, band: Band, table: int, typed: tuple[Typed, ...]) -> Repair | None:
        """Where either filming has no geometry, a band is its rows."""
        own = self._rows(band, table)
        rows = {at[:2]: there[:2] for at, there in self.counterparts.items()}
        if not own or (table, own[0]) not in rows or (table, own[-1]) not in rows:
            return None
        (other, first), (_, last) = rows[table, own[0]], rows[table, own[-1]]
        columns = {at[2]: there[2] for at, there in self.counterparts.items() if at[0] == table}
        cells = [
            replace(one, address=(other, first, columns[one.address[2]]), box=None)
            for one in typed
            if one.address[2] in columns
        ]
        return Repair((band_over(self.target, other, first, last),), typed=tuple(cells))

    def _rows(self, band: Band, table: int) -> list[int]:
        if table >= len(self.source.tables):
            return []
        rows = rows_of(self.source.tables[table])
        if not (band.top and is_outlined(self.source.tables[table])):
            return [number for number in rows if band.first_row <= number <= band.last_row]
        middles = {number: centre(row[len(row) // 2].outline) for number, row in rows.items()}
        return [number for number, (x, y) in middles.items() if y_at(band.top, x) <= y < y_at(band.bottom, x)]
