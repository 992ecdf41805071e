"""How right the model of directions is on labelled pages, each opening alone and without the catalogue."""

from collections.abc import Iterator, Sequence

from extraction.pipeline.interpretation.columns.roles import assign_roles
from extraction.pipeline.interpretation.entries.direction import direct_pages
from extraction.pipeline.interpretation.entries.direction_model import DirectionModel
from extraction.pipeline.interpretation.entries.row_grouping import group_rows
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.tables.assembly import assemble_grids
from extraction.training.interpreter.labels import LabelledTable
from extraction.training.interpreter.tables.scores import calibration
from records.domain import gazetteer
from records.domain.cells import OpeningCells
from records.domain.directions import Direction


class DirectionScores:
    def __init__(self) -> None:
        self.told: list[tuple[float, bool]] = []
        self.unknown = 0
        self.faults: list[str] = []

    def add(self, opening: OpeningCells, tables: Sequence[LabelledTable], model: DirectionModel) -> None:
        facts = tables[0].facts
        linker = Linker(gazetteer.load(), facts.parish, facts.last_year)
        sheets, _ = assign_roles(assemble_grids([opening]), facts, linker)
        ways, _ = direct_pages(group_rows(sheets), facts, linker, model)
        found = {page.sheet.table: way for page, way in ways.items()}
        for table in (table for table in tables if table.direction in list(Direction)):
            if (way := found.get(table.table)) and way.direction:
                self.told.append((way.chance, right := way.direction == table.direction))
                self.faults += [f"{opening.image}: {way} for {table.direction}"] * (not right)
            else:
                self.unknown += 1

    def report(self) -> Iterator[str]:
        right = sum(right for _, right in self.told)
        yield f"{right} right, {len(self.told) - right} wrong, {self.unknown} unknown"
        yield from calibration(self.told)
