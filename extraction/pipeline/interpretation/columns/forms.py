"""The printed forms, and how a table's columns line up with one of them."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from extraction.pipeline.interpretation.columns.assignment import INDEX
from extraction.pipeline.interpretation.words.lexicon import read_data
from records.domain.cells import Side
from records.domain.directions import Direction
from records.domain.roles import Role

COMMON = 9  # books: a rarer form is believed only where the catalogue names it
# Costs are minus the log of a probability, beside that of the roles which the content suggests.
OTHER_USE = 4.5  # the most that a column can cost: a clerk may have put it to another use
LOST_COLUMN, LOST_NOTES, EXTRA_COLUMN = 3.5, 0.7, 0.7
MOST_NAMED, MOST_RECOGNISED = 1.8, 0.4  # a column's mean cost, with and without the catalogue's word
LEAST_COLUMNS = 6  # of a table that is recognised
AS_NAMED, AS_RECOGNISED = 30.0, 4.0  # how many times likelier the form makes its role for a column
_LOOSE = (Role.OTHER, Role.NOTES)


@dataclass(frozen=True, slots=True)
class Form:
    number: str
    side: str  # left, right, either, or both for one table across the opening
    direction: Direction | None
    books: int
    roles: tuple[Role, ...]


@dataclass(frozen=True, slots=True)
class Fit:
    form: Form
    cost: float
    roles: tuple[Role | None, ...]  # the form's role for each of the table's columns
    named: bool  # by the catalogue, and not merely recognised

    def applied_to(self, chances: np.ndarray) -> np.ndarray:
        """The probabilities of each column's roles, given that the table is on this form."""
        chances = chances.copy()
        for column, role in enumerate(self.roles):
            chances[column, INDEX[role or Role.OTHER]] *= AS_NAMED if self.named else AS_RECOGNISED
        return chances / chances.sum(axis=1, keepdims=True)


def _load() -> list[Form]:
    forms = []
    for row in csv.DictReader(read_data("forms.csv").splitlines()):
        halves = [tuple(map(Role, half.split())) for half in row["roles"].split("/")]
        direction = Direction(row["direction"]) if row["direction"] else None
        forms.append(Form(row["form"], row["side"], direction, int(row["books"]), sum(halves, ())))
        if len(halves) == 2:  # its right page may be lost
            forms.append(Form(row["form"], "left", direction, int(row["books"]), halves[0]))
    return forms


FORMS = _load()


def best_form(chances: np.ndarray, side: Side | None, named: Sequence[str]) -> Fit | None:
    """The form that a table is on, given the probabilities of its columns' roles."""
    width = len(chances)
    costs = (-np.log(np.maximum(chances / chances.max(axis=1, keepdims=True), np.exp(-OTHER_USE)))).tolist()
    possible = [form for form in FORMS if side is None or form.side in (side, "either", "both")]
    fits = [_fit(form, costs, named=True) for form in possible if form.number in named]
    if fits and (best := min(fits, key=lambda fit: fit.cost)).cost <= MOST_NAMED * width:
        return best
    most = MOST_RECOGNISED * width
    common = [form for form in possible if form.books >= COMMON and width >= LEAST_COLUMNS]
    fits = [
        _fit(form, costs, named=False) for form in common if (width - len(form.roles)) * EXTRA_COLUMN <= most
    ]
    likely = [fit for fit in fits if fit.cost <= most]
    return min(likely, key=lambda fit: (fit.cost, -fit.form.books), default=None)


def _fit(form: Form, costs: Sequence[Sequence[float]], named: bool) -> Fit:
    """The cheapest order-keeping alignment, which survives a missing or an extra column."""
    lost = [LOST_NOTES if role in _LOOSE else LOST_COLUMN for role in form.roles]
    Path = tuple[float, tuple[Role | None, ...]]
    above: list[Path] = [(sum(lost[:count]), ()) for count in range(len(lost) + 1)]
    for own in costs:
        loose = min(own[INDEX[role]] for role in _LOOSE)
        extra = EXTRA_COLUMN + loose
        paths: list[Path] = [(above[0][0] + extra, (*above[0][1], None))]
        for index, printed in enumerate(form.roles):
            matched = above[index][0] + (loose if printed in _LOOSE else own[INDEX[printed]])
            added, missing = above[index + 1][0] + extra, paths[index][0] + lost[index]
            if matched <= added and matched <= missing:
                paths.append((matched, (*above[index][1], printed)))
            elif added <= missing:
                paths.append((added, (*above[index + 1][1], None)))
            else:
                paths.append((missing, paths[index][1]))
        above = paths
    return Fit(form, *above[-1], named)
