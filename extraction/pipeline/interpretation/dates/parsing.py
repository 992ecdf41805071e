"""Dates as clerks wrote them: `8/11`, `18 29/5 05`, `Marrask. 1`, `den 5 Maj 1820`, `13-9-13`."""

import re
from functools import lru_cache
from typing import NamedTuple

from extraction.pipeline.interpretation.words.lexicon import month_named
from extraction.pipeline.interpretation.words.text import CACHED_TEXTS

FIRST_YEAR, LAST_YEAR = 1700, 1999
DAYS_IN_MONTH = (31, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)  # the first is for an unknown month

PLAIN_DATE = re.compile(r"([0-9]{1,2})/([0-9]{1,2})\.?(?: ((?:1[789])?[0-9]{2})\.?)?")
YEAR_DIGITS = 4
_NUMBER = re.compile(r"[0-9?]*[0-9][0-9?]*|\?(?=\s*/)|(?<=/)\?")
_FRACTION = re.compile(r"([0-9?]{1,2})\.?\s*/\s*([0-9?]{1,2})(?![0-9/])")
_ONE_BESIDE_DIGITS = re.compile(r"(?<=[0-9/])[lI|](?![a-zäö])|(?<![A-Za-zäö])[lI|](?=[0-9/])")
_LETTER_BETWEEN = re.compile(r"^\D*[0-9]+[^\W\d_]+[0-9]")
_LONGEST = 60


class Date(NamedTuple):
    day: int | None = None
    month: int | None = None
    year: int | None = None  # under 100 where the century was left out


@lru_cache(CACHED_TEXTS)
def parse_date(text: str) -> Date | None:
    """The first date in the text, or as much of it as there is."""
    if plain := PLAIN_DATE.fullmatch(text):
        return _date(plain[1], plain[2], int(plain[3]) if plain[3] else None)
    text = _ONE_BESIDE_DIGITS.sub("1", text[:_LONGEST])
    if fraction := _FRACTION.search(text):
        before, after = map(_NUMBER.findall, (text[: fraction.start()], text[fraction.end() :]))
        return _date(fraction[1], fraction[2], _year(before[:2], after))
    numbers = _NUMBER.findall(text)
    if month := month_named(text):
        years = [number for number in numbers if len(number) == YEAR_DIGITS]
        days = [number for number in numbers if len(number) <= 2]
        return _date(days[0] if days else "", str(month), _year([], years or days[1:]))
    if len(numbers) > 1 and len(numbers[0]) == YEAR_DIGITS and _year([], numbers[:1]):
        numbers = [*numbers[1:3], numbers[0]]
    if len(numbers) > 1 and len(numbers[0]) <= 2 and len(numbers[1]) <= 2:
        if _LETTER_BETWEEN.search(text):
            return None
        return _date(numbers[0], numbers[1], _year([], numbers[2:]))
    if not numbers:
        return None
    first = numbers[0]
    if len(first) <= 2:
        return _date(first, "", _year([], numbers[1:]))
    if len(first) == YEAR_DIGITS and len(numbers) == 1 and (year := _year([], numbers)):
        return Date(year=year)
    return _run_together(first, _year([], numbers[1:]))


def _run_together(digits: str, year: int | None) -> Date | None:
    """The date of figures with their stroke lost or read as a digit: `2511` and `25711` are 25/11."""
    splits = [(digits[:at], digits[at + 1 :]) for at in (2, 1) if digits[at] in "71"]
    for day, month in [*splits, (digits[:2], digits[2:]), (digits[:1], digits[1:])]:
        if len(month) <= 2 and not month.startswith("0"):
            date = _date(day, month, year)
            if date and date.day and date.month:
                return date
    return None


def _year(before: list[str], after: list[str]) -> int | None:
    for number in (*after[:1], *before):
        if len(number) == YEAR_DIGITS and number.isdigit() and FIRST_YEAR <= int(number) <= LAST_YEAR:
            return int(number)
    if after and len(after[0]) == 2 and after[0].isdigit():
        century = before[-1] if before and before[-1] in ("17", "18", "19") else ""
        return int(century + after[0])
    return None


def _date(day_text: str, month_text: str, year: int | None) -> Date | None:
    day, month = int(day_text) if day_text.isdigit() else 0, int(month_text) if month_text.isdigit() else 0
    month = month if month <= 12 else 0
    day = day if day <= DAYS_IN_MONTH[month] else 0
    return Date(day or None, month or None, year) if day or month or year is not None else None


def year_not_after(year: int, latest: int) -> int:
    """The full year of `year`, which may have only two digits, given the last that it can be."""
    return year if year >= 100 else latest - (latest - year) % 100
