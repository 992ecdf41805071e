"""How right the models of columns and rows are on labelled pages, and how right their probabilities."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from extraction.pipeline.interpretation.columns.roles import assign_roles
from extraction.pipeline.interpretation.entries.row_kinds import RowKind, tell_rows
from extraction.pipeline.interpretation.words.text import UNREAD
from extraction.training.interpreter.tables.examples import KnownSheet
from extraction.training.interpreter.tables.models import Models
from records.domain.cells import DITTO
from records.domain.roles import Role

STEPS = (0.0, 0.7, 0.9, 0.99, 1.01)
_LOOSE = (Role.OTHER, Role.NOTES)  # neither fills a field that is searched or counted
_STARTS = (RowKind.ENTRY, RowKind.MEMBER)


class TableScores:
    """Columns count if they have writing. Rows are told with the roles that were found, right or wrong."""

    def __init__(self) -> None:
        self.columns: list[tuple[float, bool]] = []
        self.rows: list[tuple[float, bool]] = []
        self.count: Counter[str] = Counter()
        self.faults: list[str] = []

    def add(self, known: KnownSheet, models: Models) -> None:
        grid, image = known.grid, known.grid.image
        (sheet,), _ = assign_roles([grid], known.facts, known.linker, models.columns)
        wrong = 0
        for column, (role, found, chance) in enumerate(
            zip(known.roles, sheet.roles, sheet.chances, strict=False)
        ):
            if any(row.texts[column] not in ("", DITTO, UNREAD) for row in grid.rows):
                right = found == role or (found in _LOOSE and role in _LOOSE)
                self.columns.append((chance, right))
                wrong += not right
                self.faults += [f"{image}, column {column}: {found} ({chance:.2f}) for {role}"] * (not right)
        self.count.update(tables=1, whole=not wrong)
        told = {own.row.index: own for own in tell_rows([sheet], models.rows)[0]}
        for index, kind in known.kinds.items():
            own = told.get(index)
            right = own is not None and (own.kind == kind or (own.kind in _STARTS and kind in _STARTS))
            self.rows.append((own.chance if own else 1.0, right))
            self.faults += [f"{image}, row {index}: {own and own.kind} for {kind}"] * (not right)

    def report(self) -> Iterator[str]:
        yield f"{self.count['whole']} of {self.count['tables']} tables have every role right"
        for name, found in (("columns", self.columns), ("rows", self.rows)):
            if found:
                yield f"{fmean(right for _, right in found):.1%} of {len(found)} {name} right"
            yield from calibration(found)


def calibration(found: Sequence[tuple[float, bool]]) -> Iterator[str]:
    """From each answer's probability, and whether it was right."""
    for low, high in pairwise(STEPS):
        if within := [one for one in found if low <= one[0] < high]:
            said, were = map(fmean, zip(*within, strict=True))
            yield f"  {len(within)} at mean probability {said:.3f}: {were:.3f} right"
