"""What the writing above and between the rows says: a year, a month, a direction, the parish."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from extraction.pipeline.interpretation.dates.parsing import FIRST_YEAR, LAST_YEAR, YEAR_DIGITS
from extraction.pipeline.interpretation.decoding.confusion_network import cut_line, values
from extraction.pipeline.interpretation.places.spellings import spellings_of
from extraction.pipeline.interpretation.tables.sheets import Grid
from extraction.pipeline.interpretation.words.lexicon import WORDS, month_of
from extraction.pipeline.interpretation.words.phrases import Phrases
from extraction.pipeline.interpretation.words.text import words
from records.domain.cells import Line
from records.domain.directions import Direction
from records.domain.folding import fold_letters
from records.domain.gazetteer import Gazetteer

DIRECTIONS = Phrases({Direction(way): listed for way, listed in WORDS["directions"].items()})
LEAST_STRENGTH = 4.5
ONE_DIGIT_OFF = 0.008  # how likely a year is, beside the one that was read
# Nearly all books were kept in Swedish until the first of these years, and Finnish was usual by the second.
FINNISH_RARE, FINNISH_USUAL, EARLY_FINNISH_TITLE = 1840, 1880, 0.02
# How likely a year is, given figures that are not plainly it.
NEAR_NO_YEAR = 0.05  # it differs by a digit from four that are no year
LATER_ANNOUNCED, LATER_UNANNOUNCED = 0.1, 0.03  # 1905 for `1805`, after a word for "year" or without
STRAY_DIGIT, WITH_NINE, WITHOUT_NINE, FIRST_OR_LAST = 0.02, 0.5, 0.05, 0.1  # among five or six digits
CUT_ANNOUNCED, CUT_UNANNOUNCED, NO_CENTURY = 0.4, 0.02, 0.2  # `884`, and `84`
NO_YEAR = 0.05  # how likely any year is, beside a reading that has none
LEAST_TYPED = 0.2  # typed figures that are less like a year are something else, such as a page's number
OVERWRITTEN_UNTIL = 35  # old forms were still in use in the 1930s
MONTH_TITLE = 3  # words, at the most
SHORTEST_PARISH = 4  # letters, in the genitive
_FIGURES = re.compile(r"[0-9](?:[ .,_/]{0,3}[0-9])*")
_YEAR_WORD = re.compile(r"(?:\b[åa]r|[vw]uon+a|\b[vw]\.|anno)\W*$", re.IGNORECASE)
_FINNISH_YEAR = re.compile(r"[vw]uon+a", re.IGNORECASE)
_LIKE_DIGITS = re.compile(r"(?<=[0-9])[oOlIgqb](?=[0-9]|\W*$)|(?<![^\W\d])[lI/](?=[789][0-9]{2})")
_AS_DIGITS = str.maketrans("oOlI/gqb", "00111996")
_SPAN = re.compile(r"1[789][0-9]{2} ?[-–] ?1[789][0-9]{2}")


def names_direction(text: str) -> bool:
    return max(DIRECTIONS.find(text).values(), default=0) >= LEAST_STRENGTH


def month_titled(text: str) -> int | None:
    found = [fold_letters(word) for word in words(text)]
    months = set(map(month_of, found)) - {None}
    return months.pop() if len(months) == 1 and len(found) <= MONTH_TITLE else None


def years_titled(line: Line) -> dict[int, float]:
    """The years that a title may give, each with a likelihood: 1 for one that is clearly written."""
    years = years_read(line)
    return _in_finnish(years) if years and _FINNISH_YEAR.search(line.text) else years


def years_typed(titles: Sequence[Line]) -> dict[int, float]:
    """The only years that these titles can head, where a person typed one. The last such title holds."""
    for title in reversed(titles):
        read = years_read(title) if title.typed else {}
        if (best := max(read.values(), default=0)) >= LEAST_TYPED:
            return {year: odds for year, odds in years_titled(title).items() if read[year] > best / 2}
    return {}


def span_end(text: str) -> int | None:
    """The last year of a title such as `1925-1927`."""
    return max((int(span[-4:]) for span in _SPAN.findall(text)), default=None)


def years_read(line: Line) -> dict[int, float]:
    """As `years_titled`, but by the figures alone."""
    first_digit = next((index for index, char in enumerate(line.text) if char.isdigit()), None)
    if first_digit is None:
        return {}
    years: dict[int, float] = {}
    readings = {line.text: 1.0}
    if line.frames:
        start, tail = cut_line(line, max(first_digit - 1, 0))
        readings = values([tail], lambda text: f"{start.text} {text}")
    total = sum(readings.values()) or 1.0
    for text, probability in readings.items():
        for year, likelihood in _years_in(text).items():
            years[year] = years.get(year, 0.0) + likelihood * probability / total
    # A printed `18` is often left unfilled, and then its unlikely readings say nothing.
    silent = sum(probability for text, probability in readings.items() if not _years_in(text)) / total
    return {year: likelihood for year, likelihood in years.items() if likelihood > NO_YEAR * silent}


@lru_cache(4096)
def _years_in(text: str) -> dict[int, float]:
    years: dict[int, float] = {}
    text = _LIKE_DIGITS.sub(lambda match: match[0].translate(_AS_DIGITS), _SPAN.sub(" ", text))
    for match in _FIGURES.finditer(text):
        word = _YEAR_WORD.search(text, 0, match.start())
        announced, finnish = bool(word), bool(word and _FINNISH_YEAR.match(word[0]))
        groups = re.findall(r"[0-9]+", match[0])
        whole = [group for group in groups if len(group) == YEAR_DIGITS]
        # Amid column headings, figures that are no year are a carried total or a misread word.
        amid = not announced and len(words(text[match.end() :])) > MONTH_TITLE
        for digits in whole or ["".join(groups)]:
            if amid and digits[:2] not in ("17", "18", "19"):
                continue
            for year, likelihood in _readings(digits, announced, finnish):
                if FIRST_YEAR <= year <= LAST_YEAR:
                    years[year] = max(years.get(year, 0.0), likelihood)
    return years


def _in_finnish(years: dict[int, float]) -> dict[int, float]:
    """The years of a title in Finnish, which favours later ones but leaves a clear reading as it is."""
    best = max(years.values())
    plain = min(year for year, likelihood in years.items() if likelihood >= best / 2)
    lift = _finnish_share(plain) ** -min(best, 1)
    return {year: likelihood * _finnish_share(year) * lift for year, likelihood in years.items()}


def _finnish_share(year: int) -> float:
    earliness = min(max((FINNISH_USUAL - year) / (FINNISH_USUAL - FINNISH_RARE), 0), 1)
    return float(EARLY_FINNISH_TITLE**earliness)


def _readings(digits: str, announced: bool, finnish: bool) -> list[tuple[int, float]]:
    """The years that digits may be. Forms had 18 printed on them, and clerks wrote 19 over or after it."""
    last = int(digits[-2:])
    if len(digits) == YEAR_DIGITS:
        valid = FIRST_YEAR <= int(digits) <= LAST_YEAR
        off = [
            int(f"{digits[:at]}{digit}{digits[at + 1 :]}") for at in range(YEAR_DIGITS) for digit in range(10)
        ]
        readings = [(year, ONE_DIGIT_OFF if valid else NEAR_NO_YEAR) for year in off]
        if digits[:2] != "18" or last >= OVERWRITTEN_UNTIL:
            return [*readings, (int(digits), 1.0)]
        return [
            *readings,
            (1900 + last, 1.0 if finnish else LATER_ANNOUNCED if announced else LATER_UNANNOUNCED),
            (int(digits), 1.0),
        ]
    if len(digits) - YEAR_DIGITS in (1, 2) and digits[0] == "1":
        # Any one digit may be a stray stroke, or the printed 8 under a 9.
        shorter = [(int(digits[:at] + digits[at + 1 :]), STRAY_DIGIT) for at in range(len(digits))]
        later = WITH_NINE if "9" in digits[1:-2] or finnish else WITHOUT_NINE
        return [
            *shorter,
            (1900 + last, later),
            (1800 + last, FIRST_OR_LAST),
            (int(digits[:4]), FIRST_OR_LAST),
        ]
    if len(digits) == YEAR_DIGITS - 1 and digits[0] in "89":
        return [(1000 + int(digits), CUT_ANNOUNCED if announced else CUT_UNANNOUNCED)]
    # `181` is a century with a stray stroke or a lost figure, and not the year 81.
    if announced and 2 <= len(digits) < YEAR_DIGITS and digits[:2] not in ("18", "19"):
        return [(1800 + last, NO_CENTURY), (1900 + last, NO_CENTURY)]
    return []


def parish_titled(grids: Sequence[Grid], gazetteer: Gazetteer) -> str | None:
    """The parish that most titles name: `Pielaveden seurakuntaan muuttaneet`, `i Kimito församling`."""
    named = Counter(_parish_in(title.line.text, gazetteer) for grid in grids for title in grid.titles)
    del named[None]
    return next((parish for parish, count in named.items() if count > named.total() / 2), None)


def _parish_in(text: str, gazetteer: Gazetteer) -> str | None:
    spellings = spellings_of(gazetteer)
    found = [fold_letters(word) for word in words(text)]
    for name, following in itertools.pairwise(found):
        if following.startswith(("seurak", "forsaml")) and len(name) >= SHORTEST_PARISH:
            places = {int(spellings.place[row]) for row in spellings.rows.get(name, ())}
            if len(places) == 1:
                return spellings.ids[places.pop()]
    return None
