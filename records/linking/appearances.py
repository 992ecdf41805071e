"""A book's persons as rows of fixed width, with all that linking compares.

A row rests only on entries of its own book that open no later than it does. So it tells nothing
of closed records, whatever the embargo's length, and no other book can change it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from records.domain.people import Marital, Relation
from records.linking import names
from records.linking.names import code_of

OUT, IN = 1, 2
MALE, FEMALE = 1, 2
UNMARRIED, HAS_MARRIED = 1, 2
NEVER_OPENS = 2**15 - 1
# Among so many bearers of any name, the book's own count weighs as much as the country's.
PRIOR, PRIOR_OF_SECOND_NAMES = 300, 10

WORD = np.dtype([("text", "S12"), ("code", "<i4"), ("other", "<i4"), ("known", "?"), ("rarity", "<f2")])
# It is stored: a change needs a migration that empties the table. Zero is unknown throughout.
APPEARANCE = np.dtype(
    [
        ("id", "<i8"),
        ("record", "<i8"),
        ("household", "<i8"),  # the id of its first person
        ("named_first", "?"),
        *((name, "i1") for name in ("relation", "rank")),  # in the household
        ("latest_year", "<i2"),
        ("year", "<i2"),
        *((name, "i1") for name in ("month", "day", "direction")),
        ("keeper", "<i4"),  # the parish that kept the book
        *((name, "<i4") for name in ("parish", "place")),  # a town and its rural parish are one
        ("place_unsure", "?"),
        ("birth_year", "<i2"),
        *((name, "i1") for name in ("birth_month", "birth_day", "sex", "marital")),
        *((name, "<i4") for name in ("birth_place", "village")),
        ("persons", "<i2"),  # whom the entry counts
        *((name, WORD) for name in ("given", "second", "patronymic", "surname")),
        ("name", "S32"),
        *((name, "<i4") for name in ("origin", "destination")),
        ("likely_sex", "i1"),  # `sex` is only that of a name that was read without fault
        ("company", "i1"),  # others who are named in the household
        *((name, "<f2") for name in ("crowd", "route_crowd")),  # logarithms of the year's households
    ]
)
_DIRECTIONS, _SEXES = {"out": OUT, "in": IN}, {"male": MALE, "female": FEMALE}
_RELATIONS = {relation.value: code for code, relation in enumerate(Relation)}
CHILD = _RELATIONS[Relation.CHILD]
_MARITAL = {"": 0, Marital.UNMARRIED.value: UNMARRIED}
_MARITAL_OF_KIN = {Relation.WIFE.value: HAS_MARRIED, Relation.CHILD.value: UNMARRIED}


class Named(NamedTuple):
    """A person and their entry, as stored."""

    id: int
    record: int
    household: int
    position: int = 0
    relation: str = ""
    given_names: str = ""
    patronymic: str = ""
    surname: str = ""
    sex: str = ""
    birth_year: int | None = None
    birth_month: int | None = None
    birth_day: int | None = None
    name_text: str = ""
    latest_year: int | None = None
    year: int | None = None
    month: int | None = None
    day: int | None = None
    direction: str = ""
    parish_id: str | None = None
    place_id: str | None = None
    place_doubtful: bool = False
    birth_place_id: str | None = None
    village: str = ""
    marital_standard: str = ""
    persons: int = 1
    unused_certificate: bool = False


class Side:
    """The appearances at one end of many pairs. An attribute is a column, gathered when first asked for."""

    def __init__(self, rows: np.ndarray, at: np.ndarray) -> None:
        self.rows, self.at = rows, at

    def __getattr__(self, name: str) -> Any:
        column = self.rows[name]
        vars(self)[name] = Side(column, self.at) if column.dtype.names else column[self.at]
        return vars(self)[name]


def appearances_of(book: Iterable[Named], town_of: Mapping[str, str], book_id: int = 0) -> np.ndarray:
    """One row for each of a book's persons, who must come in the book's order."""
    site = cache(lambda place: code_of(town_of.get(place, place) or ""))
    unknown_parish = code_of(f"book {book_id}")
    households: dict[tuple[int, int | None], list[int]] = defaultdict(list)

    def row(one: Named) -> tuple:
        first, parts = not one.position, (one.given_names, one.patronymic, one.surname)
        given, patronymic, surname = names.parts_of(*parts, one.name_text if first else "")
        marital = _MARITAL.get(one.marital_standard, HAS_MARRIED) if first else 0
        members = households[one.household, one.latest_year]
        members.append(one.id)
        return (
            *(one.id, one.record, members[0], first, _RELATIONS.get(one.relation, 0), min(len(members), 100)),
            *(one.latest_year or NEVER_OPENS, one.year or 0, one.month or 0, one.day or 0),
            0 if one.unused_certificate else _DIRECTIONS.get(one.direction, 0),
            *(code_of(one.parish_id or "") or unknown_parish, site(one.parish_id) or unknown_parish),
            *(site(one.place_id), one.place_doubtful or not one.place_id),
            *(one.birth_year or 0, one.birth_month or 0, one.birth_day or 0, _SEXES.get(one.sex, 0)),
            marital or _MARITAL_OF_KIN.get(one.relation, 0),
            *(site(one.birth_place_id) if first else 0, names.surname_word(one.village).code, one.persons),
            *(*names.given_words(given), names.patronymic_word(patronymic), names.surname_word(surname)),
            (names.letters(given) + names.letters(patronymic) + names.letters(surname)).encode(),
            *(0, 0, 0, 0, 0, 0),
        )

    rows = np.fromiter(map(row, book), APPEARANCE)
    ways = [rows["direction"] == OUT, rows["direction"] == IN]
    rows["origin"] = np.select(ways, [rows["parish"], rows["place"]])
    rows["destination"] = np.select(ways, [rows["place"], rows["parish"]])
    rows["likely_sex"] = rows["sex"]
    rows["sex"] *= rows["given"]["known"]
    _count(rows)
    return rows


def _count(rows: np.ndarray) -> None:
    """Sets what is counted in the book. A name that is rare in the country may be the parish's commonest."""
    heads, everybody = rows["id"] == rows["household"], np.ones(len(rows), bool)

    def alike(key: np.ndarray, among: np.ndarray) -> np.ndarray:
        """For each row, how many have its key and open no later."""
        start = np.unique(key, return_inverse=True)[1].astype(np.int64) << 16
        counted = np.sort((start + rows["latest_year"])[among])
        return np.searchsorted(counted, start + rows["latest_year"], "right") - np.searchsorted(
            counted, start
        )

    def localise(word: np.ndarray, within: np.ndarray, among: np.ndarray, prior: int) -> None:
        namesakes = np.maximum(alike(within.astype(np.int64) << 32 | word["code"], among) - 1, 0)
        expected = prior * np.exp(-word["rarity"].astype(float))
        share = (namesakes + expected) / (alike(within, among) + prior)
        word["rarity"] = np.where(word["code"], _rough(-np.log(share)), 0)

    _, household, sizes = np.unique(rows["household"], return_inverse=True, return_counts=True)
    rows["company"] = np.minimum(sizes[household] - 1, 100)
    year = rows["year"].astype(np.int64)
    rows["crowd"] = _rough(np.log(np.maximum(alike(year, heads), 1)))
    rows["route_crowd"] = _rough(np.log(np.maximum(alike(year << 32 | rows["place"], heads), 1)))
    localise(rows["surname"], np.zeros(len(rows)), heads, PRIOR)
    localise(rows["given"], np.zeros(len(rows)), everybody, PRIOR)
    # Most who are called Anna something are Anna Kaisa or Anna Liisa.
    localise(rows["second"], rows["given"]["code"], rows["second"]["code"] != 0, PRIOR_OF_SECOND_NAMES)


def _rough(logarithms: np.ndarray) -> np.ndarray:
    """So that one correction changes few other rows."""
    return np.round(4 * logarithms) / 4
