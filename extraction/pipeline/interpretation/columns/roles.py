"""Gives every grid of a book its column roles. Grids of one layout are judged together."""

from collections.abc import Sequence
from itertools import pairwise

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.content import Columns
from extraction.pipeline.interpretation.columns.families import DIRECTED, PLACES
from extraction.pipeline.interpretation.columns.forms import Fit, best_form, overrule
from extraction.pipeline.interpretation.columns.given import give_roles
from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.columns.trailing_places import part_places
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.tables.sheets import Grid, Row, Sheet
from extraction.pipeline.interpretation.tables.totals import names_total
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from records.domain.roles import Role

SAMPLE_GRIDS = 4
SAMPLE_ROWS = 14
SAME_RULE = 0.04  # of a table's width
PLAIN = 0.65  # of a column's cells must be alike for it to tell two layouts apart
_BROADLY = dict.fromkeys((Shape.MONTH, Shape.MARITAL, Shape.TITLE, Shape.WORD), "word")
_BROADLY |= dict.fromkeys((Shape.NUMBER, Shape.REFERENCE), "number")
_BROADLY |= {Shape.ONE: "tally", Shape.DATE: "date", Shape.NAME: "name"}


def assign_roles(grids: Sequence[Grid], facts: BookFacts, linker: Linker) -> tuple[list[Sheet], set[int]]:
    """A sheet for each grid, and the openings that the operator's roles do not fit exactly."""
    place_given = any(role in PLACES for roles in facts.column_roles.values() for role in roles)
    grids, sheets = list(grids), {}
    for layout, members in enumerate(_layouts(grids, facts)):
        alike = [grids[at] for at in members]
        roles, fit = _roles(alike, grids, facts, linker)
        placeless = not place_given and Role.NAME in roles and not any(role in roles for role in PLACES)
        if alike[0].scanned and placeless and (parted := part_places(alike, roles.index(Role.NAME), linker)):
            for at, grid in zip(members, parted, strict=True):
                grids[at] = grid
            roles, fit = _roles(parted, grids, facts, linker)
        way = fit.form.direction if fit else None
        named = bool(fit and fit.form.number in _forms_named(alike[0], facts))
        for at in members:
            sheets[at] = Sheet(
                **vars(grids[at]), roles=roles, layout=layout, form_direction=way, form_named=named
            )
    return give_roles([sheets[at] for at in sorted(sheets)], facts)


def _roles(
    alike: Sequence[Grid], grids: Sequence[Grid], facts: BookFacts, linker: Linker
) -> tuple[tuple[Role, ...], Fit | None]:
    first = alike[0]
    sample = alike[:: max(1, len(alike) // SAMPLE_GRIDS)][: SAMPLE_GRIDS + 1]
    headings = [
        " ".join(dict.fromkeys(texts)) for texts in zip(*(grid.headings for grid in sample), strict=True)
    ]
    rows, figures = [_body(grid) for grid in sample], None
    # Facing pages may swap their parish and village columns, so only the figures are judged together.
    if len(sample) == 1 and (twin := _twin(first, grids)):
        figures = Columns([*rows, _body(twin)], headings, facts, linker).figures()
    columns = Columns(rows, headings, facts, linker)
    found = columns.assign(figures)
    named = _forms_named(first, facts)
    fit = best_form(found, first.side, named)
    if fit and fit.form.number not in named and columns.belies(fit.roles):
        fit = None
    printed = fit.roles if fit else [None] * len(found)
    return _settled([overrule(*both) for both in zip(found, printed, strict=True)], printed), fit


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
    return [row for index, row in enumerate(grid.rows) if index not in ends or not names_total(row)]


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
    if len(shapes) < 3:
        return ""
    if (large := shapes.count(Shape.NUMBER)) + shapes.count(Shape.DAY) > len(shapes) / 2:
        numbers = [number for number in map(integer, texts) if number]
        rises = sum(later - earlier == 1 for earlier, later in pairwise(numbers)) / len(numbers)
        scattered = rises < 0.1 and large > len(shapes) / 3
        return "" if len(numbers) < 8 else "running" if rises > 0.6 else "number" if scattered else ""
    kinds = list(map(_BROADLY.get, shapes))
    commonest = max(set(kinds), key=kinds.count)
    return commonest if commonest and kinds.count(commonest) >= max(3, PLAIN * len(kinds)) else ""


def _settled(roles: list[Role], printed: Sequence[Role | None]) -> tuple[Role, ...]:
    """The roles with one column each. Of two like columns, arrivals come before departures."""
    both_ways = roles.count(Role.MALES) == 2 or any(role in roles for role in (Role.MALES_IN, Role.MALES_OUT))
    for role, arriving, leaving in DIRECTED:
        columns = [column for column, other in enumerate(roles) if other == role]
        if len(columns) == 2 and (both_ways or (role == Role.PLACE and Role.PLACE not in printed)):
            roles[columns[0]], roles[columns[1]] = arriving, leaving
    for role in set(roles) - {Role.OTHER, Role.NOTES, Role.CERTIFICATE_DATE}:
        columns = [column for column, other in enumerate(roles) if other == role]
        for column in sorted(columns, key=lambda column: printed[column] != role)[1:]:
            roles[column] = Role.OTHER
    return tuple(roles)
