"""The printed forms, and how a table's columns line up with one of them."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.pipeline.interpretation.columns.families import DIRECTED, FEMALES, MALES, NUMBERS, PLACES
from extraction.pipeline.interpretation.words.lexicon import read_data
from records.domain.cells import Side
from records.domain.directions import Direction
from records.domain.roles import Role

COMMON = 9  # books: a rarer form is believed only where the catalogue names it
SAME, AKIN, AT_ODDS = 1.0, 0.45, -1.2
LOST_COLUMN, EXTRA_COLUMN, EXTRA_BLANK = -0.6, -0.9, -0.05
LEAST_NAMED, LEAST_RECOGNISED = 1.0, 4.5  # fit, with and without the catalogue's word
RECOGNISED_SHARE = 0.72  # of the columns that have a role

# Roles that content alone can mistake for each other.
_KIN = (
    {Role.DATE, Role.BIRTH_DATE},
    {Role.DATE, Role.DAY, Role.CERTIFICATE_DATE},
    {Role.DATE, Role.MONTH, Role.DAY},
    {Role.YEAR, Role.CERTIFICATE_DATE},
    {Role.MONTH, Role.CERTIFICATE_DATE},
    {*PLACES, Role.BIRTH_PLACE, Role.VILLAGE},
    {Role.VILLAGE, Role.TITLE, Role.MARITAL_STATUS, Role.NOTES},
    {Role.VILLAGE, Role.COMMUNION_PAGE},
    {Role.VILLAGE, Role.MONTH},
    {Role.COMMUNION_PAGE, Role.CERTIFICATE_NUMBER, *NUMBERS, Role.DAY},
    {Role.COMMUNION_PAGE, Role.CERTIFICATE_DATE},
    {Role.PERSONS, *MALES},
    {Role.PERSONS, *FEMALES},
)
_WORDED = (*PLACES, Role.BIRTH_PLACE, Role.VILLAGE)
_FIT: dict[tuple[Role, Role], float] = {
    **{(one, other): AKIN for kin in _KIN for one in kin for other in kin},
    **{(one, other): SAME for family in DIRECTED for one in family for other in family},
    **{(Role.NOTES, role): 0.0 for role in _WORDED},
    (Role.BIRTH_DATE, Role.CERTIFICATE_DATE): AKIN,
    (Role.CERTIFICATE_DATE, Role.BIRTH_DATE): 0.0,
    **{(role, role): SAME for role in Role},
    **{(role, loose): 0.0 for role in Role for loose in (Role.OTHER, Role.NOTES) if role != Role.NAME},
    **{(Role.OTHER, role): -0.1 for role in Role if role not in (Role.OTHER, Role.NOTES, Role.NAME)},
    **{(Role.OTHER, role): AT_ODDS / 2 for role in _WORDED},
}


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
    score: float
    roles: tuple[Role | None, ...]  # the form's role for each of the table's columns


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


def best_form(roles: Sequence[Role | None], side: Side | None, named: Sequence[str]) -> Fit | None:
    """The form that a table is on, given the roles told by content (None for a blank column)."""
    possible = [form for form in FORMS if side is None or form.side in (side, "either", "both")]
    fits = [_fit(form, roles) for form in possible if form.number in named]
    if fits and (best := max(fits, key=lambda fit: fit.score)).score >= LEAST_NAMED:
        return best
    common = [form for form in possible if form.books >= COMMON]
    fits = [_fit(form, roles) for form in common if -2 <= len(roles) - len(form.roles) <= 4]
    # Numbers that count up are surer than a likeness to a form.
    numbers = [column for column, role in enumerate(roles) if role == Role.NUMBER]
    fits = [
        fit for fit in fits if all(fit.roles[column] != Role.DAY for column in numbers) or Role.MONTH in roles
    ]
    best_fit = max(fits, key=lambda fit: fit.score + fit.form.books / 10_000, default=None)
    telling = sum(role not in (None, Role.OTHER, Role.NOTES) for role in roles)
    return (
        best_fit if best_fit and best_fit.score >= max(LEAST_RECOGNISED, RECOGNISED_SHARE * telling) else None
    )


def _fit(form: Form, roles: Sequence[Role | None]) -> Fit:
    """The best order-keeping alignment, which survives a missing or an extra column."""
    lost = [LOST_COLUMN / (4 if role in (Role.OTHER, Role.NOTES) else 1) for role in form.roles]
    Path = tuple[float, tuple[Role | None, ...]]
    above: list[Path] = [(sum(lost[:count]), ()) for count in range(len(lost) + 1)]
    for role in roles:
        extra = EXTRA_BLANK if role is None else EXTRA_COLUMN / (3 if role in (Role.OTHER, Role.NOTES) else 1)
        paths: list[Path] = [(above[0][0] + extra, (*above[0][1], None))]
        for index, printed in enumerate(form.roles):
            matched = above[index][0] + (0.0 if role is None else _FIT.get((role, printed), AT_ODDS))
            added, missing = above[index + 1][0] + extra, paths[index][0] + lost[index]
            if matched >= added and matched >= missing:
                paths.append((matched, (*above[index][1], printed)))
            elif added >= missing:
                paths.append((added, (*above[index + 1][1], None)))
            else:
                paths.append((missing, paths[index][1]))
        above = paths
    return Fit(form, *above[-1])


def overrule(found: Role | None, printed: Role | None) -> Role:
    """A column's role. The form settles what content cannot, but a clerk's other use of it is believed."""
    if printed is None or (printed in (Role.OTHER, Role.NOTES) and found is None):
        return printed or found or Role.OTHER
    if found is None or found == Role.OTHER:
        return Role.OTHER if found and printed in _WORDED else printed
    if printed in (Role.OTHER, Role.NOTES):
        return found if found in (Role.BIRTH_DATE, Role.PLACE) else printed
    if (found, printed) in ((Role.DATE, Role.MONTH), (Role.DATE, Role.DAY), (Role.BIRTH_DATE, Role.DATE)):
        return found
    return printed if _FIT.get((found, printed), AT_ODDS) > 0 or found == Role.NOTES else found
