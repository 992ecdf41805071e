"""A record as a row of a list. It is worked out here, since the template language is slow."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext

from records.domain.reasons import Reason
from records.models import Record
from records.pages import wording

LONGEST_VILLAGE = 60

Wanted = Callable[[str], bool]


class Row(NamedTuple):
    record: Record
    name: SafeString
    details: list[SafeString]
    date: str
    year_doubtful: bool
    count_assumed: bool


def row_of(record: Record, wanted: Wanted = lambda word: False, lacking: Sequence[str] = ()) -> Row:
    """With the `wanted` words highlighted. `lacking` are the words that it is listed without."""
    name = _highlighted(record.name_text, wanted)
    details = [f"{escape(label)} {text}" for label, text in _explanations(record, name, wanted, lacking)]
    if known := " · ".join(filter(None, (_born(record), _village(record, wanted)))):
        details.append(known)
    return Row(
        record,
        mark_safe(name),
        list(map(SafeString, details)),
        wording.date(record.year, record.month, record.day) if record.year else "",
        "year" in record.doubtful,
        record.inferred.get("persons") == Reason.NO_COUNT,
    )


def _explanations(record: Record, name: str, wanted: Wanted, lacking: Sequence[str]) -> list[tuple[str, str]]:
    """Labels and markup for a match that the name itself does not show."""
    found = []
    if record.surname not in record.name_text:
        found.append((gettext("Surname of the household:"), _highlighted(record.surname, wanted)))
    if (plain := _highlighted(record.name_plain, wanted)).count("<mark>") > name.count("<mark>"):
        found.append((gettext("Letter by letter:"), plain))
    unmarked = (word for word in record.name_readings if not wanted(word["text"]))
    if runner_up := next((text for word in unmarked for text, _ in word["runners_up"] if wanted(text)), None):
        found.append((gettext("May also read:"), f"<mark>{escape(runner_up)}</mark>"))
    if "<mark>" in (notes := _highlighted(record.notes, wanted)):
        found.append((gettext("Notes") + ":", notes))
    if lacking:
        found.append((gettext("Not found in this entry:"), escape(", ".join(lacking))))
    return found


def _born(record: Record) -> str:
    if not record.birth_year:
        return ""
    date = wording.date(record.birth_year, record.birth_month, record.birth_day)
    return escape(gettext("born %(date)s") % {"date": date})


def _village(record: Record, wanted: Wanted) -> str:
    text = f"{record.village} {record.house_number}".strip()
    return _highlighted(Truncator(text).chars(LONGEST_VILLAGE) if text[LONGEST_VILLAGE:] else text, wanted)


def _highlighted(text: str, wanted: Wanted) -> str:
    return "".join(
        f"<mark>{escape(piece)}</mark>" if piece.strip() and wanted(piece) else escape(piece)
        for piece in re.split(r"(\s+)", text)
    )
