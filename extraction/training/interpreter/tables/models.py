"""Gathers the examples for the models of columns and rows, real and synthetic, and fits both."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

from extraction.pipeline.interpretation.columns.assignment import ROLES
from extraction.pipeline.interpretation.columns.families import PLACES
from extraction.pipeline.interpretation.entries.row_kinds import KINDS, written_rows
from extraction.pipeline.interpretation.sequence_model import SequenceModel
from extraction.training.interpreter.labels import LabelledTable
from extraction.training.interpreter.tables.examples import KnownSheet, known_sheets
from extraction.training.interpreter.tables.fitting import Example, fit_model
from extraction.training.interpreter.tables.misreading import Misreader
from extraction.training.interpreter.tables.synthetic import synthetic_tables
from records.domain.roles import Role

TABLES = 4000
BATCH = 1000  # tables, from one choice of parishes
COPIES = 8  # of each real opening, misread in different ways
HALVES = 6  # one in so many is kept: few pages are lost, and a lone column of parishes is seldom of births
SHORTEST_PART = 3  # rows of a real table
COLUMN_VIEWS = ("own", "previous", "next", "most before", "most after")
ROW_VIEWS = ("own", "previous", "second previous", "next", "mean")


class Models(NamedTuple):
    columns: SequenceModel
    rows: SequenceModel


class TableFitting:
    """Works out all features once, so that fitting without one parish or another is quick."""

    def __init__(self, real: Sequence[LabelledTable], synthetic: int = TABLES) -> None:
        self._columns: dict[str, list[Example]] = defaultdict(list)
        self._rows: dict[str, list[Example]] = defaultdict(list)
        for seed, done in enumerate(range(0, synthetic, BATCH), 1):
            rng = Random(seed)
            for table in synthetic_tables(min(BATCH, synthetic - done), rng):
                self._add("", known_sheets(Misreader(rng).opening(table.opening), [table]))
        rng = Random(0)
        for tables in by_opening(real):
            opening, parish = tables[0].opening, tables[0].parish
            self._add(parish, known_sheets(opening, tables))
            for _ in range(COPIES):
                self._add(
                    parish, (_part(one, rng) for one in known_sheets(Misreader(rng).opening(opening), tables))
                )

    def _add(self, parish: str, sheets: Iterable[KnownSheet]) -> None:
        for known in sheets:
            self._columns[parish].append(known.column_example())
            if example := known.row_example():
                self._rows[parish].append(example)

    def fit(self, without: Collection[str] = ()) -> Models:
        columns, rows = (
            [example for parish, own in examples.items() if parish not in without for example in own]
            for examples in (self._columns, self._rows)
        )
        columns = [own for at, own in enumerate(columns) if at % HALVES == 0 or not _is_half(own)]
        return Models(fit_model(columns, COLUMN_VIEWS, ROLES), fit_model(rows, ROW_VIEWS, KINDS))


def _is_half(example: Example) -> bool:
    """Whether the table has birthplaces and no other end of the move, as where a right page is lost."""
    roles = {ROLES[state] for state in example.states}
    return Role.BIRTH_PLACE in roles and roles.isdisjoint(PLACES)


def by_opening(tables: Sequence[LabelledTable]) -> Iterator[list[LabelledTable]]:
    return (list(own) for _, own in groupby(tables, lambda table: table.opening.image))


def _part(known: KnownSheet, rng: Random) -> KnownSheet:
    """The sheet from its top to any of its rows, or whole."""
    written = written_rows(known.sheet)[SHORTEST_PART:]
    return known.top(rng.choice(written)) if written and rng.random() < 0.5 else known
