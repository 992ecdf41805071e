"""The columns of synthetic tables: a printed form's, or those that a clerk might rule himself."""

from random import Random

from extraction.pipeline.interpretation.columns.forms import FORMS
from records.domain.roles import Role

PRINTED = 0.45  # of the tables
# Columns that stand together, with the share of books that have them and their usual positions.
_GROUPS: tuple[tuple[str, float, tuple[float, ...]], ...] = (
    ("year", 0.04, (-2,)),
    ("number", 0.8, (0, 0, 1)),
    (
        "date|date|date|month day|month day|month day|day month|day|day|month",
        0.92,
        (0.5,) * 9 + (3.6, 3.6, 8),
    ),
    (
        "certificate_date|certificate_date|certificate_date certificate_number",
        0.17,
        (0.3, 1.5, 3.7, 6.5, 7.5),
    ),
    ("village|village|village|village house_number", 0.42, (-1, 2, 2, 6, 6, 6, 7.5, 7.5)),
    ("name", 1.0, (3,)),
    ("title", 0.08, (2.9, 3.1, 6)),
    ("males females|" * 6 + "persons", 0.8, (4, 4, 4, 9, 9, 9, 9, 2.5)),
    ("birth_date|birth_date|birth_date|birth_date birth_place|birth_date birth_place", 0.35, (4.5,)),
    ("marital_status", 0.12, (5.5, 9.5)),
    ("place|" * 30 + "place_in place_out", 0.93, (7, 7, 7, 7, 2.3)),
    ("communion_page", 0.6, (8, 8, 8, 6, 2, 2)),
    ("other", 0.25, (5, 6, 9, 11)),
    ("other", 0.1, (5, 6, 9, 11)),
    ("notes", 0.5, (11,)),
)
_FORM_WEIGHTS = [form.books**0.5 for form in FORMS]


def random_layout(rng: Random) -> list[Role]:
    """The role of each column."""
    if rng.random() < PRINTED:
        form = rng.choices(FORMS, _FORM_WEIGHTS)[0]
        roles = list(form.roles)
        if form.side == "both":  # the columns beside the gutter are drawn in many ways
            at = max(
                roles.index(role) for role in (Role.BIRTH_PLACE, Role.FEMALES_IN, Role.NAME) if role in roles
            )
            roles[at + 1 : at + 1] = [Role.OTHER] * rng.choice((0, 1, 1, 2))
        return roles
    disorder = rng.choice((0.2, 0.2, 0.7, 0.7, 2))
    groups = [
        (rng.gauss(rng.choice(positions), disorder), rng.choice(choices.split("|")))
        for choices, share, positions in _GROUPS
        if rng.random() < share
    ]
    return [Role(role) for _, group in sorted(groups) for role in group.split()]
