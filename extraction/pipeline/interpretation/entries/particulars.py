"""Reads the certificate's date, the farm, the house number and the marital status of an entry."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from extraction.pipeline.interpretation.dates.parsing import Date, parse_date, year_not_after
from extraction.pipeline.interpretation.entries.dittos import Meant
from extraction.pipeline.interpretation.entries.drafts import Found
from extraction.pipeline.interpretation.people.person import Person
from extraction.pipeline.interpretation.people.wording import marital_status
from extraction.pipeline.interpretation.words.text import CACHED_CELLS
from records.domain.people import Marital, Relation
from records.domain.reasons import Reason
from records.domain.roles import Role

OLDEST_CERTIFICATE = 40  # years: some were carried for decades before they were handed in
_HOUSE_NUMBER = re.compile(r"(?:^|\W+)(?:(?:n\W?r?o?|talo)\W*)?([0-9]{1,3}(?: ?[a-z]\b)?)\W*$", re.IGNORECASE)


class Particulars(NamedTuple):
    certificate: Date
    farm: str
    house_number: str
    marital: str


def find_particulars(
    meant: Meant, farm: str, household: Sequence[Person], own: Person, year: int | None
) -> Found[Particulars]:
    """`farm` is what the name cell says of it, and `own` is the entry's first person."""
    inferred: dict[str, Reason] = {}
    doubtful: dict[str, Reason] = {}
    certificate = _certificate(meant.text(Role.CERTIFICATE_DATE), year)
    if certificate.year and year and not year - OLDEST_CERTIFICATE <= certificate.year <= year + 1:
        certificate, doubtful["certificate_year"] = certificate._replace(year=None), Reason.IMPLAUSIBLE
    farm, number = _without_number(farm)
    number = _without_number(meant.text(Role.HOUSE_NUMBER))[1] or number
    number = number or _without_number(meant.text(Role.VILLAGE))[1]
    if not (marital := marital_status(meant.text(Role.MARITAL_STATUS))):
        marital = _implied_status(own, household)
        inferred = {"marital_standard": Reason.NAME} if marital else {}
    return Found(Particulars(certificate, farm, number, marital.value if marital else ""), inferred, doubtful)


def _certificate(text: str, moved: int | None) -> Date:
    if not (date := text and parse_date(text)):
        return Date()
    year = date.year
    if year is not None and year < 100:
        year = year_not_after(year, moved + 1) if moved else None
    return Date(date.day if date.month else None, date.month, year)


@lru_cache(CACHED_CELLS)
def _without_number(text: str) -> tuple[str, str]:
    """Of `Wehmais N:o 4`, the name and the number."""
    number = _HOUSE_NUMBER.search(text)
    return (text[: number.start()], number[1]) if number else (text, "")


def _implied_status(own: Person, household: Sequence[Person]) -> Marital | None:
    """A widow is called one, and a man who moves with his wife is married."""
    if marital_status(own.title) == Marital.WIDOWED:
        return Marital.WIDOWED
    wives = [one for one in household if one.relation == Relation.WIFE and "relation" not in one.inferred]
    return Marital.MARRIED if wives and (own is wives[0] or own is household[0]) else None
