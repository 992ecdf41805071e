"""Gives every grid of a book its column roles. Grids of one layout are judged together."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.assignment import (
    assign,
    barred_roles,
    by_headings,
    on_right_page,
)
from extraction.pipeline.interpretation.columns.families import PLACES
from extraction.pipeline.interpretation.columns.features import Features, column_features
from extraction.pipeline.interpretation.columns.forms import Fit, best_form
from extraction.pipeline.interpretation.columns.given import give_roles
from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.columns.trailing_places import part_places
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.sequence_model import FOLDER, SequenceModel
from extraction.pipeline.interpretation.tables.sheets import Grid, Row, Sheet
from extraction.pipeline.interpretation.tables.totals import names_total
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from records.domain.cells import Side
from records.domain.roles import Role

WEIGHTS = FOLDER / "columns.npz"
SAMPLE_GRIDS = 4
SAMPLE_ROWS = 14
SAME_RULE = 0.04  # of a table's width
FEWEST_CELLS, FEWEST_NUMBERS = 3, 8  # that show what a column holds
SCATTERED, RUNNING = 0.1, 0.6  # shares of its numbers that rise by one
PLAIN = 0.65  # of a column's cells must be alike for it to tell two layouts apart
_BROADLY = dict.fromkeys((Shape.MONTH, Shape.MARITAL, Shape.TITLE, Shape.WORD), "word")
_BROADLY |= dict.fromkeys((Shape.NUMBER, Shape.REFERENCE), "number")
_BROADLY |= {Shape.ONE: "tally", Shape.DATE: "date", Shape.NAME: "name"}


@cache
def shipped_model() -> SequenceModel:
    return SequenceModel.load(WEIGHTS)


def assign_roles(
    grids: Sequence[Grid], facts: BookFacts, linker: Linker, model: SequenceModel | None = None
) -> tuple[list[Sheet], set[int]]:
    """A sheet for each grid, and the openings that the operator's roles do not fit exactly."""
    place_given = any(role in PLACES for roles in facts.column_roles.values() for role in roles)
    grids, sheets, model = list(grids), {}, model or shipped_model()
    for layout, members in enumerate(_layouts(grids, facts)):
        alike = [grids[at] for at in members]
        roles, chances, fit = _roles(alike, grids, facts, linker, model)
        placeless = not place_given and not any(role in roles for role in PLACES)
        if alike[0].scanned and placeless and (parted := part_places(alike, roles.index(Role.NAME), linker)):
            for at, grid in zip(members, parted, strict=True):
                grids[at] = grid
            roles, chances, fit = _roles(parted, grids, facts, linker, model)
        for at in members:
            sheets[at] = Sheet(
                **vars(grids[at]),
                roles=roles,
                chances=chances,
                layout=layout,
                form_direction=fit.form.direction if fit else None,
                form_named=bool(fit and fit.named),
            )
    return give_roles([sheets[at] for at in sorted(sheets)], facts)


def _roles(
    alike: Sequence[Grid], grids: Sequence[Grid], facts: BookFacts, linker: Linker, model: SequenceModel
) -> tuple[tuple[Role, ...], tuple[float, ...], Fit | None]:
    first = alike[0]
    features = features_of(alike[:: max(1, len(alike) // SAMPLE_GRIDS)][: SAMPLE_GRIDS + 1], facts, linker)
    # Facing pages may swap their parish and village columns, so only the figures are judged together.
    if len(alike) == 1 and (twin := _twin(first, grids)):
        both = features_of([first, twin], facts, None)
        features = [
            pooled if own["digit"] > PLAIN < pooled["digit"] else own
            for own, pooled in zip(features, both, strict=True)
        ]
    values = np.array([[own[name] for name in model.features] for own in features])
    (chances,) = model.probabilities([values], barred_roles(features))
    chances = by_headings(chances, features)
    chances = on_right_page(chances) if first.side == Side.RIGHT else chances
    fit = best_form(chances, first.side, _forms_named(first, facts))
    return *assign(fit.applied_to(chances) if fit else chances), fit


def features_of(grids: Sequence[Grid], facts: BookFacts, linker: Linker | None) -> list[Features]:
    """The features of the columns of grids that share a layout."""
    headings = zip(*(grid.headings for grid in grids), strict=True)
    joined = [" ".join(dict.fromkeys(texts)) for texts in headings]
    return column_features([_body(grid) for grid in grids], joined, facts, linker)


def _twin(grid: Grid, grids: Sequence[Grid]) -> Grid | None:
    """The facing page of a scan, if it is ruled alike."""
    own = grid.column_edges() if grid.scanned else []
    for other in grids if len(own) == grid.width else ():
        facing = other.opening == grid.opening and other.side != grid.side and other.width == grid.width
        edges = other.column_edges() if facing else []
        if len(edges) == len(own) and all(
            abs(a[1] - b[1]) < SAME_RULE for a, b in zip(own, edges, strict=True)
        ):
            return other
    return None


def _body(grid: Grid) -> list[Row]:
    ends = {*range(2), *range(len(grid.rows) - 2, len(grid.rows))}
    body = [row for index, row in enumerate(grid.rows) if index not in ends or not names_total(row)]
    return body or list(grid.rows)


def _forms_named(grid: Grid, facts: BookFacts) -> tuple[str, ...]:
    return tuple(layout.form for layout in facts.layouts_of(grid.image_number) if layout.form)


def _layouts(grids: Sequence[Grid], facts: BookFacts) -> list[list[int]]:
    """The positions of the grids, grouped by what their columns broadly hold."""
    layouts: dict[object, list[tuple[list[str], list[int]]]] = {}
    for at, grid in enumerate(grids):
        own = list(map(_kind, zip(*(row.texts for row in grid.rows[:SAMPLE_ROWS]), strict=True)))
        alike = layouts.setdefault((grid.side, grid.width, _forms_named(grid, facts)), [])
        for kinds, members in reversed(alike):
            if all(not one or not other or one == other for one, other in zip(own, kinds, strict=True)):
                kinds[:] = [one or other for one, other in zip(kinds, own, strict=True)]
                members.append(at)
                break
        else:
            alike.append((own, [at]))
    return [members for alike in layouts.values() for _, members in alike]


def _kind(texts: Sequence[str]) -> str:
    shapes = [shape for shape in map(shape_of, texts) if shape is not Shape.NONE and shape is not Shape.MARK]
    if len(shapes) < FEWEST_CELLS:
        return ""
    if (large := shapes.count(Shape.NUMBER)) + shapes.count(Shape.DAY) > len(shapes) / 2:
        numbers = [number for number in map(integer, texts) if number]
        rises = sum(later - earlier == 1 for earlier, later in pairwise(numbers)) / len(numbers)
        scattered = rises < SCATTERED and large > len(shapes) / FEWEST_CELLS
        return (
            ""
            if len(numbers) < FEWEST_NUMBERS
            else "running"
            if rises > RUNNING
            else "number"
            if scattered
            else ""
        )
    kinds = list(map(_BROADLY.get, shapes))
    commonest = max(set(kinds), key=kinds.count)
    return commonest if commonest and kinds.count(commonest) >= max(FEWEST_CELLS, PLAIN * len(kinds)) else ""
