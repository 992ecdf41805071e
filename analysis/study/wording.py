"""Numbers and spans of years in the visitor's language."""

from collections.abc import Iterable
from itertools import groupby

from django.utils.formats import get_format
from django.utils.translation import get_language

_separators: dict[str | None, dict[int, str]] = {}


def figure(value: float, decimals: int = 0, signed: bool = False, language: str | None = None) -> str:
    """Django's `number_format` is too slow for thousands of cells, and so is `get_language`."""
    language = language or get_language()
    if language not in _separators:
        marks = {",": get_format("THOUSAND_SEPARATOR"), ".": get_format("DECIMAL_SEPARATOR"), "-": "−"}
        _separators[language] = str.maketrans(marks)
    sign = "+" if signed and value > 0 else ""
    return f"{sign}{round(value, decimals) + 0:,.{decimals}f}".translate(_separators[language])


def percent(part: float, whole: float) -> str:
    """Says 0 or 100 only when that is exact."""
    share = 100 * part / whole if whole else 0
    return figure(min(max(share, 0.1), 99.9), 1) if 0 < share < 1 or 99 < share < 100 else figure(share)


def spans(years: Iterable[int]) -> str:
    """As in "1875–1880, 1884"."""
    runs = [[year for _, year in run] for _, run in groupby(enumerate(sorted(years)), lambda p: p[1] - p[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
