"""Turns labelled tables into sheets whose roles and rows are known, and those into a model's examples."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.assignment import INDEX
from extraction.pipeline.interpretation.columns.roles import features_of
from extraction.pipeline.interpretation.entries.row_features import ROW_FEATURES, row_features
from extraction.pipeline.interpretation.entries.row_kinds import KINDS, RowKind, written_rows
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.tables.assembly import assemble_grids
from extraction.pipeline.interpretation.tables.sheets import Grid, Sheet
from extraction.training.interpreter.labels import LabelledTable
from extraction.training.interpreter.tables.fitting import Example
from records.domain import gazetteer
from records.domain.cells import OpeningCells
from records.domain.roles import Role


@dataclass(frozen=True, slots=True)
class KnownSheet:
    grid: Grid
    roles: tuple[Role, ...]
    kinds: Mapping[int, RowKind]  # by the row's index; empty where the rows are not labelled
    facts: BookFacts

    @property
    def sheet(self) -> Sheet:
        sure = (1.0,) * len(self.roles)
        return Sheet(
            **vars(self.grid), roles=self.roles, chances=sure, layout=0, form_direction=None, form_named=False
        )

    @property
    def linker(self) -> Linker:
        return Linker(gazetteer.load(), self.facts.parish, self.facts.last_year)

    def column_example(self) -> Example:
        features = features_of([self.grid], self.facts, self.linker)
        values = np.array([list(own.values()) for own in features], np.float32)
        return Example(tuple(features[0]), values, np.array([INDEX[role] for role in self.roles]))

    def row_example(self) -> Example | None:
        sheet = self.sheet
        if not (self.kinds and (chosen := written_rows(sheet))):
            return None
        kinds = [KINDS.index(self.kinds.get(sheet.rows[at].index, RowKind.STRAY)) for at in chosen]
        return Example(ROW_FEATURES, np.array(row_features(sheet, chosen), np.float32), np.array(kinds))

    def top(self, rows: int) -> "KnownSheet":
        return replace(self, grid=replace(self.grid, rows=self.grid.rows[:rows]))


def known_sheets(opening: OpeningCells, tables: Sequence[LabelledTable]) -> Iterator[KnownSheet]:
    """The grids that the interpreter makes of an opening, where these tables' labels cover them."""
    labels = {table.table: table for table in tables}
    for grid in assemble_grids([opening]):
        if set(grid.tables) <= labels.keys() and Role.NAME in (roles := tuple(_roles(grid, labels))):
            own = labels[grid.table]
            yield KnownSheet(grid, roles, {row.row: row.kind for row in own.rows}, own.facts)


def _roles(grid: Grid, labels: Mapping[int, LabelledTable]) -> Iterator[Role]:
    """Where a column was parted and its label is not, the part with more writing has the role."""
    sources = list(zip(grid.tables, grid.columns_read, strict=True))
    for column, (table, read) in enumerate(sources):
        parts = [at for at, source in enumerate(sources) if source == (table, read)]
        roles = labels[table or 0].roles[read].split("+")
        if len(roles) == len(parts):
            yield Role(roles[parts.index(column)])
        elif column == max(parts, key=lambda part: sum(len(row.texts[part]) for row in grid.rows)):
            yield Role(roles[0])
        else:
            yield Role.HOUSE_NUMBER if roles[0] == Role.VILLAGE and column > parts[0] else Role.OTHER
