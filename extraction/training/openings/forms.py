"""The forms that made-up openings are written on."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from extraction.training.handwriting import Language
from records.domain.directions import Direction


class Role(StrEnum):
    NUMBER = "number"
    MONTH = "month"
    DAY = "day"
    DATE = "date"
    NAME = "name"
    PLACE = "place"
    MALES = "males"
    FEMALES = "females"
    PAGE = "page"
    BORN = "born"
    VILLAGE = "village"
    REMARK = "remark"
    MARK = "mark"  # a tick or a figure, as for reading or vaccination


# Width in line pitches, and the heading in Finnish and in Swedish.
COLUMNS = {
    Role.NUMBER: (1.6, "N:o", "N:o"),
    Role.MONTH: (2.8, "Kuukausi", "Månad"),
    Role.DAY: (1.3, "Päivä", "Dag"),
    Role.DATE: (1.9, "Päivä", "Datum"),
    Role.NAME: (12.0, "Sääty ja nimi", "Stånd och namn"),
    Role.PLACE: (4.8, "Seurakunta", "Församling"),
    Role.MALES: (1.2, "Miesp.", "Mankön"),
    Role.FEMALES: (1.2, "Naisp.", "Qvinkön"),
    Role.PAGE: (1.9, "Kirkonkirjan sivu", "Pag. i kyrkoboken"),
    Role.BORN: (2.8, "Syntymäaika", "Född"),
    Role.VILLAGE: (4.0, "Kylä ja talo", "By och hemman"),
    Role.REMARK: (3.5, "Muistutuksia", "Anmärkningar"),
    Role.MARK: (1.0, "Rokko", "Koppor"),
}
TITLES = {
    (Language.FINNISH, Direction.IN): "Seurakuntaan muuttaneet vuonna",
    (Language.FINNISH, Direction.OUT): "Seurakunnasta muuttaneet vuonna",
    (Language.SWEDISH, Direction.IN): "Inflyttade år",
    (Language.SWEDISH, Direction.OUT): "Utflyttade år",
}


@dataclass(frozen=True, slots=True)
class Column:
    role: Role
    width: float  # in line pitches

    def heading(self, language: Language) -> str:
        _, finnish, swedish = COLUMNS[self.role]
        return finnish if language is Language.FINNISH else swedish


@dataclass(frozen=True, slots=True)
class Form:
    pages: tuple[tuple[Column, ...], ...]  # one or two
    lines: int  # that a page has room for
    printed: bool
    across: bool = False  # one table over both pages


@dataclass(frozen=True, slots=True)
class Ruling:
    """A real opening's columns: for each page their widths, as shares of the table's height."""

    pages: tuple[tuple[float, ...], ...]
    rows: int
    across: bool


def form_of(roles: list[Role], lines: int, printed: bool) -> Form:
    columns = tuple(Column(role, COLUMNS[role][0]) for role in roles)
    return Form((columns, columns), lines, printed)


def random_form(rng: Random) -> Form:
    """Choose a form of the usual columns, in one of their usual orders."""
    dates = rng.choice(([Role.DATE], [Role.MONTH, Role.DAY], [Role.DAY]))
    first = rng.choice(([Role.NUMBER, *dates], [*dates, Role.NUMBER], dates, [Role.NUMBER]))
    extras = rng.sample([Role.PAGE, Role.BORN, Role.VILLAGE, Role.REMARK, Role.MARK], rng.randint(0, 3))
    groups = [[Role.PLACE], [Role.MALES, Role.FEMALES], *([role] for role in extras)]
    rng.shuffle(groups)
    groups.insert(rng.choice((0, 0, 0, 1, 2)), [Role.NAME])
    roles = first + [role for group in groups for role in group]
    columns = tuple(Column(role, COLUMNS[role][0] * rng.uniform(0.8, 1.3)) for role in roles)
    lines = round(sum(column.width for column in columns) * rng.uniform(0.85, 1.5))
    return Form((columns,) * rng.choice((1, *[2] * 9)), lines, printed=rng.random() < 0.5)


def form_over(ruling: Ruling, rng: Random) -> Form:
    """Make a form with a real opening's columns, each given a role that fits its width."""
    lines = ruling.rows if 20 <= ruling.rows <= 55 and rng.random() < 0.7 else rng.randint(22, 44)
    pages = []
    for index, shares in enumerate(ruling.pages):
        widths = [share * lines for share in shares]
        named = widths.index(max(widths)) if not (ruling.across and index) else None
        pages.append(
            tuple(Column(Role.NAME if i == named else _fitting(w, rng), w) for i, w in enumerate(widths))
        )
    return Form(tuple(pages), lines, printed=rng.random() < 0.55, across=ruling.across)


def _fitting(width: float, rng: Random) -> Role:
    roles = [role for role in Role if role is not Role.NAME]
    return rng.choices(roles, [min(COLUMNS[r][0] / width, width / COLUMNS[r][0]) ** 5 for r in roles])[0]
