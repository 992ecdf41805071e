"""Gives every sheet of a book its column roles. Sheets of one layout are judged together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.content import PLACES, Columns
from extraction.pipeline.interpretation.columns.forms import Fit, best_form, overrule
from extraction.pipeline.interpretation.columns.given import give_roles
from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.columns.trailing_places import part_places
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet
from extraction.pipeline.interpretation.tables.totals import names_total
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from records.domain.roles import Role

SAMPLE_SHEETS = 4
SAMPLE_ROWS = 14
SAME_RULE = 0.04  # of a table's width
PLAIN = 0.65  # of a column's cells must be alike for it to tell two layouts apart
_BROADLY = {
    Shape.ONE: "tally",
    Shape.NUMBER: "number",
    Shape.REFERENCE: "number",
    Shape.DATE: "date",
    Shape.MONTH: "word",
    Shape.MARITAL: "word",
    Shape.TITLE: "word",
    Shape.WORD: "word",
    Shape.NAME: "name",
}
_BY_DIRECTION = {
    Role.NUMBER: (Role.NUMBER_IN, Role.NUMBER_OUT),
    Role.MALES: (Role.MALES_IN, Role.MALES_OUT),
    Role.FEMALES: (Role.FEMALES_IN, Role.FEMALES_OUT),
    Role.PLACE: (Role.PLACE_IN, Role.PLACE_OUT),
}


@dataclass(slots=True)
class _Layout:
    kinds: list[str]  # of each column, broadly; "" where that is not plain
    sheets: list[Sheet]


def assign_roles(sheets: Sequence[Sheet], facts: BookFacts, linker: Linker) -> set[int]:
    """Returns the openings that the operator's roles do not fit exactly."""
    place_given = any(role in PLACES for roles in facts.column_roles.values() for role in roles)
    for number, layout in enumerate(_layouts(sheets, facts)):
        first = layout.sheets[0]
        roles, fit = _roles(layout, sheets, facts, linker)
        if (
            first.scanned
            and not place_given
            and Role.NAME in roles
            and not any(role in roles for role in PLACES)
            and part_places(layout.sheets, roles.index(Role.NAME), linker)
        ):
            roles, fit = _roles(layout, sheets, facts, linker)
        for sheet in layout.sheets:
            sheet.layout, sheet.roles = number, roles
            if fit:
                sheet.form_direction = fit.form.direction
                sheet.form_named = fit.form.number in _forms_named(first, facts)
    return give_roles(sheets, facts)


def _roles(
    layout: _Layout, sheets: Sequence[Sheet], facts: BookFacts, linker: Linker
) -> tuple[list[Role], Fit | None]:
    first = layout.sheets[0]
    sample = layout.sheets[:: max(1, len(layout.sheets) // SAMPLE_SHEETS)][: SAMPLE_SHEETS + 1]
    headings = [
        " ".join(dict.fromkeys(texts)) for texts in zip(*(sheet.headings for sheet in sample), strict=True)
    ]
    rows, figures = [_body(sheet) for sheet in sample], None
    # Facing pages may swap their parish and village columns, so only the figures are judged together.
    if len(sample) == 1 and (twin := _twin(first, sheets)):
        figures = Columns([*rows, _body(twin)], headings, facts, linker).figures()
    columns = Columns(rows, headings, facts, linker)
    found = columns.assign(figures)
    named = _forms_named(first, facts)
    fit = best_form(found, first.side, named)
    if fit and fit.form.number not in named and columns.belies(fit.roles):
        fit = None
    printed = fit.roles if fit else [None] * len(found)
    return _settled([overrule(*both) for both in zip(found, printed, strict=True)], printed), fit


def _twin(sheet: Sheet, sheets: Sequence[Sheet]) -> Sheet | None:
    """The facing page of a scan, if it is ruled alike."""
    own = sheet.column_edges() if sheet.scanned else []
    for other in sheets if len(own) == sheet.width else ():
        facing = other.opening == sheet.opening and other.side != sheet.side and other.width == sheet.width
        edges = other.column_edges() if facing else []
        if len(edges) == len(own) and all(
            abs(a[1] - b[1]) < SAME_RULE for a, b in zip(own, edges, strict=True)
        ):
            return other
    return None


def _body(sheet: Sheet) -> list[Row]:
    ends = {*range(2), *range(len(sheet.rows) - 2, len(sheet.rows))}
    return [row for index, row in enumerate(sheet.rows) if index not in ends or not names_total(row)]


def _forms_named(sheet: Sheet, facts: BookFacts) -> tuple[str, ...]:
    return tuple(layout.form for layout in facts.layouts_of(sheet.image_number) if layout.form)


def _layouts(sheets: Sequence[Sheet], facts: BookFacts) -> list[_Layout]:
    layouts: dict[object, list[_Layout]] = {}
    for sheet in sheets:
        kinds = list(map(_kind, zip(*(row.texts for row in sheet.rows[:SAMPLE_ROWS]), strict=True)))
        alike = layouts.setdefault((sheet.side, sheet.width, _forms_named(sheet, facts)), [])
        for layout in reversed(alike):
            if all(
                not one or not other or one == other for one, other in zip(kinds, layout.kinds, strict=True)
            ):
                layout.kinds = [one or other for one, other in zip(layout.kinds, kinds, strict=True)]
                layout.sheets.append(sheet)
                break
        else:
            alike.append(_Layout(kinds, [sheet]))
    return [layout for alike in layouts.values() for layout in alike]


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


def _settled(roles: list[Role], printed: Sequence[Role | None]) -> list[Role]:
    """Of two like columns, arrivals come before departures. Any other role is held by one column."""
    both_ways = roles.count(Role.MALES) == 2 or any(role in roles for role in (Role.MALES_IN, Role.MALES_OUT))
    for role, (arriving, leaving) in _BY_DIRECTION.items():
        columns = [column for column, other in enumerate(roles) if other == role]
        if len(columns) == 2 and (both_ways or (role == Role.PLACE and Role.PLACE not in printed)):
            roles[columns[0]], roles[columns[1]] = arriving, leaving
    for role in set(roles) - {Role.OTHER, Role.NOTES, Role.CERTIFICATE_DATE}:
        columns = [column for column, other in enumerate(roles) if other == role]
        for column in sorted(columns, key=lambda column: printed[column] != role)[1:]:
            roles[column] = Role.OTHER
    return roles
