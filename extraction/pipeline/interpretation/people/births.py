"""Gives each person of an entry their own date of birth."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from extraction.pipeline.interpretation.dates.parsing import parse_date, year_not_after
from extraction.pipeline.interpretation.people.names import Name
from records.domain.reasons import Reason

OLDEST = 105
_BIRTH = re.compile(
    r"""
    (?: (?<![0-9/])1[789]\ )? [0-9?]{1,2} \.?\ ?/\ ? [0-9?]{1,2}  # 18 9/5 45, 22/1 1811
        (?: [.,]?\ ? (?:1[789])?[0-9?]{2} (?![0-9]|\ ?/) )?
    | (?<![0-9]) [0-9]{1,2} [.-] [0-9]{1,2} [.\ -]+ (?:1[789])?[0-9]{2} (?![0-9])  # 26.9 1888
    | (?<![0-9]) 1[789][0-9?]{2} (?![0-9])
    """,
    re.VERBOSE,
)
_LONGEST_DATE = len("31/12 1899.")


class Birth(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    doubt: Reason | None = None


UNKNOWN = Birth()


def births_of(
    names: Sequence[Name], cell: str, typed: bool, moved: int | None, last_year: int | None
) -> list[Birth]:
    """From the birth column's `cell`, line by line, or else from among each person's own words.

    Where the cell's dates are not as many as the people, only the first is sure to be the first one's.
    """
    dates = _dates(cell) if len(cell) > _LONGEST_DATE or len(names) > 1 or ". " in cell else [cell]
    if len(dates) != len(names):
        dates = dates[:1] + [""] * (len(names) - 1)
    return [
        _birth(date or name.birth, typed, moved, last_year) for name, date in zip(names, dates, strict=True)
    ]


def _dates(cell: str) -> list[str]:
    dates = _BIRTH.findall(cell)
    return dates if len(dates) > 1 and not (len(dates) == 2 and _is_year_first(*dates)) else [cell]


def _is_year_first(first: str, second: str) -> bool:
    """`1851 4/11` is one date."""
    date = parse_date(second)
    return "/" not in first and date is not None and date.year is None


def _birth(text: str, typed: bool, moved: int | None, last_year: int | None) -> Birth:
    if not text or not (date := parse_date(text)):
        return UNKNOWN
    year, day, latest = date.year, date.day if date.month else None, moved or last_year
    if year is None or latest is None:
        return Birth(year if year and year >= 100 else None, date.month, day)
    year = year_not_after(year, latest)
    if year > latest or (moved and year < moved - OLDEST):
        # What a person typed stands, however odd.
        doubt = Reason.OUT_OF_SEQUENCE if typed else Reason.IMPLAUSIBLE
        return Birth(year if typed else None, date.month, day, doubt)
    return Birth(year, date.month, day)
