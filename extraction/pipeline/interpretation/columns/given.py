"""Lays an operator's roles over a book's sheets, also where a page has gained or lost a column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.families import COUNTS, DATES, NUMBERS, PLACES
from extraction.pipeline.interpretation.tables.sheets import Sheet
from records.domain.alignment import align
from records.domain.cells import Side
from records.domain.roles import Role

# Roles whose cells look alike, so that one is easily taken for another.
_FAMILIES = (
    {*COUNTS},
    {*NUMBERS, Role.COMMUNION_PAGE, Role.DAY},
    {*DATES, Role.YEAR, Role.BIRTH_DATE, Role.CERTIFICATE_DATE},
    {*PLACES, Role.BIRTH_PLACE, Role.VILLAGE, Role.NOTES},
)
# What speaks for two columns being one. Like amounts of writing add up to 1 more.
SAME_ROLE, SAME_FAMILY, ANY_COLUMN = 2.0, 1.0, 0.1
_REPEATABLE = (Role.OTHER, Role.NOTES)


@dataclass(frozen=True, slots=True)
class _Column:
    """A column as it was read."""

    found: tuple[Role, ...]  # the roles that its content suggests: several where it was parted
    letters: float | None = None  # in a cell, on average
    parts: tuple[int, ...] = ()  # among the sheet's columns


def give_roles(sheets: Sequence[Sheet], facts: BookFacts) -> tuple[list[Sheet], set[int]]:
    """The sheets with the operator's roles, and the openings that those do not fit exactly."""
    if not facts.column_roles:
        return list(sheets), set()
    given = {side: [Role(role or Role.OTHER) for role in roles] for side, roles in facts.column_roles.items()}
    pages = {sheet: _pages(sheet) for sheet in sheets}
    fitting = [
        (sheet.opening, side, columns)
        for sheet in sheets
        for side, columns in pages[sheet]
        if len(columns) == len(given.get(side, ()))
    ]
    overlaid, misfits = [], set()
    for sheet in sheets:
        told: dict[_Column, Role] = {}
        for side, columns in pages[sheet]:
            if not (roles := given.get(side, [])):
                continue
            pairs = [(index, index) for index in range(len(roles))]
            if len(columns) != len(roles):
                misfits.add(sheet.opening)
                _, model = min(
                    ((abs(opening - sheet.opening), own) for opening, page, own in fitting if page == side),
                    key=lambda near: near[0],
                    default=(0, [_Column((role,)) for role in roles]),
                )
                pairs = align([[_likeness(one, other) for other in model] for one in columns])
            told |= {columns[index]: roles[other] for index, other in pairs}
        name, roles = sheet.column(Role.NAME), _overlaid(sheet, told)
        if name is not None and Role.NAME not in roles:  # without names there would be no entries
            roles[name] = Role.NAME
            misfits.add(sheet.opening)
        set_by_operator = {part for column in told for part in column.parts}
        chances = (1.0 if at in set_by_operator else chance for at, chance in enumerate(sheet.chances))
        overlaid.append(replace(sheet, roles=tuple(roles), chances=tuple(chances)))
    return overlaid, misfits


def _pages(sheet: Sheet) -> list[tuple[str, list[_Column]]]:
    """The columns as read on each page. An operator counts through both pages of a table across them."""
    tables: dict[int | None, dict[int, list[int]]] = {}
    for part, (table, read) in enumerate(zip(sheet.tables, sheet.columns_read, strict=True)):
        tables.setdefault(table, {}).setdefault(read, []).append(part)
    return [
        (side.value, [_column(sheet, parts) for parts in columns.values()])
        for side, columns in zip((sheet.side or Side.LEFT, Side.RIGHT), tables.values(), strict=False)
    ]


def _column(sheet: Sheet, parts: list[int]) -> _Column:
    letters = sum(_letters(sheet, part) for part in parts)
    return _Column(tuple(sheet.roles[part] for part in parts), letters, tuple(parts))


def _letters(sheet: Sheet, part: int) -> float:
    return fmean(len(row.texts[part]) for row in sheet.rows)


def _likeness(one: _Column, other: _Column) -> float:
    own, others = {*one.found} - {Role.OTHER}, {*other.found} - {Role.OTHER}
    akin = any(own & family and others & family for family in _FAMILIES)
    by_role = SAME_ROLE * (1 + (Role.NAME in own & others)) if own & others else SAME_FAMILY * akin
    if other.letters is None:  # the operator's role alone: any but `other` stands over writing
        return ANY_COLUMN + by_role + ANY_COLUMN * (bool(others) == bool(one.letters))
    less, more = sorted((one.letters or 0, other.letters))
    return ANY_COLUMN + by_role + (less + 1) / (more + 1)


def _overlaid(sheet: Sheet, told: dict[_Column, Role]) -> list[Role]:
    """Each column's role. One that the operator did not name keeps its own, unless another took that."""
    taken = set(told.values()).difference(_REPEATABLE)
    roles = [Role.OTHER if role in taken else role for role in sheet.roles]
    for column, role in told.items():
        main = max(column.parts, key=lambda part: (sheet.roles[part] == role, _letters(sheet, part)))
        for part in column.parts if role == Role.OTHER else (main,):
            roles[part] = role
    return roles
