"""The page on which an operator says what each column of a book holds."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Count

from records.domain.cells import Side, Table
from records.domain.roles import LABELS, Role
from records.models import Book, Opening
from records.store.corrections import corrected_cells

SAMPLE_ROWS = 10
CHOICES = [(role.value, label) for role, label in LABELS.items()]


@dataclass(frozen=True, slots=True)
class Sample:
    """The top of one page's table, and the role that each column was taken to have."""

    side: str
    rows: list[list[str]]
    roles: list[str]


def sample_opening(book: Book, number: str) -> Opening | None:
    openings = book.openings.filter(documents__runs=book.published_run_id or 0)
    asked = openings.filter(number=int(number)).first() if number.isdecimal() and len(number) < 9 else None
    return asked or openings.annotate(found=Count("records")).order_by("-found", "number").first()


def samples(opening: Opening) -> list[Sample]:
    corrected = corrected_cells(opening)
    votes: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for cells in opening.records.values_list("cells", flat=True):
        for role, addresses in cells.items():
            for table, _, column in addresses:
                votes[table, column][role] += 1
    by_side: dict[str, Sample] = {}
    tables = enumerate(corrected.cells.tables if corrected else ())
    for index, table in sorted(tables, key=lambda pair: len(pair[1].cells)):  # a page's largest stays
        side = (table.side or Side.LEFT).value
        taken = [_taken_for(votes[index, column]) for column in range(table.column_count)]
        told = opening.book.column_roles.get(side, [])
        by_side[side] = Sample(side, _top(table), told if len(told) == len(taken) else taken)
    return sorted(by_side.values(), key=lambda sample: sample.side)


def _taken_for(votes: Counter[str]) -> str:
    """The role with the most votes, but always the name if the column has any names."""
    return Role.NAME.value if Role.NAME in votes else max(votes, key=votes.__getitem__, default="other")


def _top(table: Table) -> list[list[str]]:
    rows = [[""] * table.column_count for _ in range(table.row_count)]
    for cell in table.cells:
        rows[cell.row][cell.column] = cell.text
    return [row for row in rows if any(row)][:SAMPLE_ROWS]


class ColumnsForm(forms.Form):
    def __init__(self, shown: list[Sample], *args: Any) -> None:
        super().__init__(*args)
        self.shown = shown
        for sample in shown:
            for column, role in enumerate(sample.roles):
                label = f"Column {column + 1} of the {sample.side} page"
                self.fields[f"{sample.side}-{column}"] = forms.ChoiceField(
                    choices=CHOICES, initial=role, widget=forms.Select({"aria-label": label})
                )

    def clean(self) -> None:
        if not self.errors and Role.NAME not in self.cleaned_data.values():
            raise forms.ValidationError("Nothing was saved: one of the columns must hold the names.")

    def tables(self) -> list[tuple[Sample, list[forms.BoundField]]]:
        return [(sample, [self[name] for name in self._names(sample)]) for sample in self.shown]

    def column_roles(self) -> dict[str, list[str]]:
        return {
            sample.side: [self.cleaned_data[name] for name in self._names(sample)] for sample in self.shown
        }

    @staticmethod
    def _names(sample: Sample) -> list[str]:
        return [f"{sample.side}-{column}" for column in range(len(sample.roles))]
