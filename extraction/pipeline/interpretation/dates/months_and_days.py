"""Finds the month and day of each entry: what its cells may say, and what dittos and blanks carry down.

Costs are minus the log of a probability.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from extraction.pipeline.interpretation.columns.families import DATES
from extraction.pipeline.interpretation.dates.month_names import finnish_share, month_odds
from extraction.pipeline.interpretation.dates.order import (
    NEW_MONTH_DROP,
    Choice,
    Decoded,
    decode_dates,
)
from extraction.pipeline.interpretation.dates.parsing import DAYS_IN_MONTH, Date, parse_date
from extraction.pipeline.interpretation.decoding.confusion_network import cut_line, values
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Run
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.tables.titles import month_titled, years_titled
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer, misread_integer
from extraction.pipeline.interpretation.words.lexicon import month_named
from extraction.pipeline.interpretation.words.text import UNREAD, words
from records.domain.cells import DITTO, Line
from records.domain.folding import fold_letters
from records.domain.reasons import Reason
from records.domain.roles import Role

CHOICES = 5
ILLEGIBLE = 7.0
WRONG_MONTH = 4.5  # the day is right and the month is not
MISREAD_DITTO = 2.0  # two strokes read as 11 or 4
FEW_BLANKS = 0.25  # where the clerk dates nearly every entry, a blank is a date that was not seen
LEAST_CHANCE = 0.7  # under it, about half of the days and months are wrong
SURE_MONTH = 0.9  # dittos repeat a month down the page, so a wrong one costs many entries
NO_MONTH = 0.03  # the odds that a word among the dates is not a month
FACING_MONTH = (
    3.0  # how much likelier a month is if the facing page has it: both lists turn the leaf together
)
LANGUAGE_SAMPLE = 100  # cells
USES_DITTOS = 0.25  # of the entries: such a clerk writes a day out only when it changes
ONLY_DAY_LEFT = 3.0  # the cost of a day that the reader did not see, where its neighbours leave no other
YEAR_ROLES = (Role.YEAR, *DATES)
_TWO_DIGITS = re.compile(r"\W?[0-9]{2}\W?")
_MIXED = re.compile(r"[0-9/][a-zåäö]|[a-zåäö][0-9/]|^/")
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_ROMAN = {numeral: month for month, numeral in enumerate(_NUMERALS, 1)}


def date_entries(runs: Sequence[Run]) -> Findings[Date]:
    """Each entry's date. It has a year only where the entry's own row gives one."""
    found: dict[Draft, Found[Date]] = {}
    for run, hints in zip(runs, _hints(runs), strict=True):
        found.update(zip(run, _with_strays_doubted(_with_first_month(list(_dates(run, hints)))), strict=True))
    return found


class _Hint(NamedTuple):
    """What the rest of the book says of a month's word that was misread."""

    finnish: float = 0.5
    facing: frozenset[int] = frozenset()  # the months of the opening's other lists


def _hints(runs: Sequence[Run]) -> Iterator[list[_Hint]]:
    written = [
        (at, draft.sheet.opening, draft.texts[Role.MONTH], draft.frames.get(Role.MONTH, ()))
        for at, run in enumerate(runs)
        for draft in run
        if draft.texts.get(Role.MONTH, "") not in SILENT
    ]
    finnish = finnish_share((text, lines) for *_, text, lines in written[:LANGUAGE_SAMPLE])
    named: dict[int, set[tuple[int, int]]] = defaultdict(set)  # by opening: runs and their months
    for at, opening, text, lines in written:
        for month, cost in _months(text, lines, True, _Hint(finnish)):
            if month and math.exp(-cost) >= LEAST_CHANCE:
                named[opening].add((at, month))
    for at, run in enumerate(runs):
        hints = {
            opening: _Hint(finnish, frozenset(month for other, month in named[opening] if other != at))
            for opening in {draft.sheet.opening for draft in run}
        }
        yield [hints[draft.sheet.opening] for draft in run]


def _dates(run: Run, hints: Sequence[_Hint]) -> Iterator[Found[Date]]:
    choices = _with_days_between(run, list(map(_choices, run, hints)))
    blanks = sum(not _day_text(draft) for draft in run)
    month = day = None
    month_reason: Reason | None = None
    for draft, decoded, offered in zip(run, decode_dates(choices), choices, strict=True):
        choice, inferred, doubtful = decoded.choice, {}, {}
        for title in sorted(draft.titles, key=lambda title: title.typed):
            if titled := month_titled(title.text) or _misread_month(title):
                day = day if titled == month else None
                month, month_reason = titled, Reason.HEADING
        dated = any(role in draft.sheet.roles for role in DATES)
        marked = _day_text(draft) and draft.frames.get(_day_role(draft))  # a misread ditto is no blank
        carried = Reason.DITTO if marked or DITTO in map(draft.texts.get, DATES) else Reason.ABOVE
        if choice.month and _is_guess(draft, decoded, month):
            month = day = None
            doubtful["month"] = Reason.UNREADABLE
        elif choice.month:
            day = day if choice.month == month else None
            month, month_reason = choice.month, None
            if choice.month != offered[0].month:
                inferred["month"] = Reason.SEQUENCE
        elif not dated and month_reason != Reason.HEADING:
            month = None
        elif month:
            inferred["month"] = month_reason or carried
        if choice.day:
            day = choice.day
            if day != offered[0].day:
                inferred["day"] = Reason.SEQUENCE
        elif not choice.legible or not dated:
            day = None
            if dated:
                doubtful["day"] = Reason.UNREADABLE
        elif carried == Reason.ABOVE and draft.sheet.scanned and blanks < FEW_BLANKS * len(run):
            day, doubtful["day"] = None, Reason.UNREADABLE
        elif day:
            inferred["day"] = carried
        if day and day > DAYS_IN_MONTH[month or 0]:
            day, doubtful["day"] = None, Reason.IMPLAUSIBLE
        found = Found(Date(day, month, _written_year(draft)), inferred, doubtful)
        yield _without_guesses(found, decoded) if draft.sheet.scanned else found


def _day_role(draft: Draft) -> Role:
    return Role.DATE if Role.DATE in draft.texts else Role.DAY


def _day_text(draft: Draft) -> str:
    return draft.texts.get(_day_role(draft), "")


def _with_days_between(run: Run, choices: list[list[Choice]]) -> list[list[Choice]]:
    """The choices, and 4 for whatever was read between 3 and 5, or 1 for what opens a month before 2."""
    texts = list(map(_day_text, run))
    if texts.count(DITTO) < USES_DITTOS * len(run):
        return choices
    written, more = [at for at, text in enumerate(texts) if text not in ("", DITTO)], list(choices)
    for before, at, after in zip(written, written[1:], written[2:], strict=False):
        above, own, below = (choices[index][0] for index in (before, at, after))
        last = 0 if own.month not in (None, above.month) else above.day
        if last is not None and below.day == last + 2 and run[at].frames.get(_day_role(run[at])):
            more[at] = [*choices[at], Choice(own.month, last + 1, ONLY_DAY_LEFT)]
    return more


def _without_guesses(found: Found[Date], decoded: Decoded) -> Found[Date]:
    for field, chance in (("month", decoded.month_chance), ("day", decoded.day_chance)):
        if chance < LEAST_CHANCE and getattr(found.value, field):
            found = found.revised(found.value._replace(**{field: None}), field, doubtful=Reason.UNREADABLE)
    return found


def _with_strays_doubted(dates: list[Found[Date]]) -> Iterator[Found[Date]]:
    """The dates, doubting a month that is far from the one on both sides of it."""
    months = [None, *(found.value.month for found in dates), None]
    for found, above, month, below in zip(dates, months, months[1:], months[2:], strict=False):
        stray = month and above and above == below and 1 < (month - above) % 12 < 11
        yield found._replace(doubtful={**found.doubtful, "month": Reason.OUT_OF_SEQUENCE}) if stray else found


def _is_guess(draft: Draft, decoded: Decoded, before: int | None) -> bool:
    """Whether the month column's word may as well be another month, and does not follow the one above."""
    follows = before and ((decoded.choice.month or 0) - before) % 12 <= 1
    worded = draft.texts.get(Role.MONTH, "") not in SILENT and Role.MONTH not in draft.typed
    return worded and not follows and decoded.month_chance < SURE_MONTH


def _misread_month(title: Line) -> int | None:
    """The month of a title that is one word and a year."""
    if len(words(title.text)) != 1 or not years_titled(title):
        return None
    word, _ = cut_line(title, next(index for index, char in enumerate(title.text) if char.isdigit()))
    odds = month_odds(word.text, (word,) if word.frames else ())
    return int(odds.argmax()) or None if odds.max() > 0.7 * odds.sum() else None


def year_in(draft: Draft, role: Role) -> int | None:
    text = draft.texts.get(role, "")
    if role == Role.YEAR and role in draft.typed and _TWO_DIGITS.fullmatch(text):
        return integer(text)
    date = parse_date(text) if len(text) > 3 else None
    return date.year if date else None


def _written_year(draft: Draft) -> int | None:
    roles = sorted(YEAR_ROLES, key=lambda role: role not in draft.typed)
    return next((year for role in roles if (year := year_in(draft, role)) is not None), None)


def _with_first_month(dates: list[Found[Date]]) -> list[Found[Date]]:
    """The dates, with those under the opening dittos put in the month before the first that is named."""
    first = next((index for index, found in enumerate(dates) if found.value.month), 0)
    days = [found.value.day for found in dates[:first] if found.value.day]
    next_day = next((found.value.day for found in dates[first:] if found.value.day), None)
    if not (days and next_day and days == sorted(days) and days[-1] - next_day >= NEW_MONTH_DROP):
        return dates
    month = ((dates[first].value.month or 0) - 2) % 12 + 1
    return [
        found.revised(found.value._replace(month=month), "month", Reason.SEQUENCE)
        if index < first and (found.value.day or 0) <= DAYS_IN_MONTH[month]
        else found
        for index, found in enumerate(dates)
    ]


def _choices(draft: Draft, hint: _Hint) -> list[Choice]:
    """What the entry's date may be, with the plain reading first."""
    role = _day_role(draft)
    text, lines = draft.texts.get(role, ""), draft.frames.get(role, ())
    month_role = Role.MONTH if Role.MONTH in draft.texts else role
    months = _months(
        draft.texts.get(month_role, ""), draft.frames.get(month_role, ()), month_role == Role.MONTH, hint
    )
    if text in ("", DITTO):
        return [Choice(month, None, cost) for month, cost in months]
    plain = _month_and_day(text)
    dates = [(plain, 0.0)] if plain else []
    if lines:
        readings = nlargest(CHOICES, values(lines, _month_and_day).items(), key=lambda reading: reading[1])
        dates = [(date, -math.log(probability)) for date, probability in readings if probability > 0]
        if role == Role.DAY and month_role == Role.MONTH and not (plain and plain[0]):
            dates = [(date, cost) for date, cost in dates if not date[0]]  # 11 is no 1/1 there
        elif month_role != role and draft.texts[month_role] not in SILENT:
            dates = [((None, day), cost) for (_, day), cost in dates]  # the month's own column outranks it
        dates.sort(key=lambda reading: reading[0] != plain)
    # Figures that give no day must not pass for a ditto, which would bring the day above.
    dayless = UNREAD not in text and not (lines and plain and plain[1])
    choices = [
        Choice(
            month or named,
            day,
            cost + (0 if month else named_cost),
            legible=bool(day) or dayless or (not month and len(text) <= 2),
        )
        for (month, day), cost in dates
        for named, named_cost in (months[:1] if month and month_role == role else months)
    ]
    # Letters among the figures show that a text without frames was misread too.
    unsure = bool(lines) or (role not in draft.typed and bool(_MIXED.search(text)))
    if unsure:
        choices += [
            Choice(None, choice.day, choice.cost + WRONG_MONTH)
            for choice in choices[:2]
            if choice.month and month_role not in draft.typed and not month_named(draft.texts[month_role])
        ]
        strokes = len(text) <= 2 and (not plain or text == "11" or (text in ("4", "1") and not lines))
        if strokes and not (lines and months[0][0]):  # a month that is written out has its day beside it
            choices.append(Choice(months[0][0], None, MISREAD_DITTO + months[0][1]))
    if unsure or not choices:
        choices.append(Choice(months[0][0], None, ILLEGIBLE, legible=False))
    return choices


@lru_cache(4096)
def _month_and_day(text: str) -> tuple[int | None, int | None] | None:
    date = parse_date(text)
    if date and (date.month or date.day):
        return date.month, date.day
    if text == DITTO or (date and date.year):
        return None, None
    day = misread_integer(text)
    return (None, day) if day and day <= 31 else None


@lru_cache(4096)
def _months(
    text: str, lines: tuple[Line, ...], own_column: bool, hint: _Hint
) -> list[tuple[int | None, float]]:
    if text in SILENT:
        return [(None, 0.0)]
    if month := month_named(text) or (
        own_column and (_ROMAN.get(text.lower().strip(".")) or (not lines and integer(text)))
    ):
        return [(month if month <= 12 else None, 0.0)]
    if len(fold_letters(text)) < 3:
        return [(None, 0.0)]
    chances = month_odds(text, lines, hint.finnish) * np.array(
        [NO_MONTH if own_column else 5 * NO_MONTH] + [1] * 12
    )
    chances[list(hint.facing)] *= FACING_MONTH
    chances /= chances.sum()
    likeliest = np.argsort(-chances)[:3].tolist()
    return [(month or None, -math.log(chances[month])) for month in likeliest if chances[month] > 0.005]
