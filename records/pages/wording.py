"""Places, dates and numbers in the visitor's language."""

from django.utils.dates import MONTHS, MONTHS_ALT
from django.utils.formats import number_format
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from records.domain.cells import DITTO
from records.models import Parish, Person, Record

DIRECTIONS = {"in": _("Arrival"), "out": _("Departure")}
SEXES = {"male": _("Male"), "female": _("Female")}
MARITAL = {
    "unmarried": _("Unmarried"),
    "married": _("Married"),
    "widowed": _("Widowed"),
    "divorced": _("Divorced"),
}
RELATIONS = {
    "head": _("Head of the household"),
    "wife": _("Wife"),
    "child": _("Child"),
    "other": _("Other member"),
}
SIDES = {"left": _("left page"), "right": _("right page")}
# What the filters `known` and `unknown` can name, besides other filters.
FIELDS = {
    "name": _("Name"),
    "place_text": _("Place as written"),
    "distance": _("Distance"),
    "count": _("Persons"),
    "age": _("Age"),
}
# The Finnish and Swedish alphabets end in å, ä and ö, in that order; Unicode has ä first.
_ALPHABET = str.maketrans("åäöéü", "{|}ey")


def place_name(place: Parish) -> str:
    return place.name_sv if get_language() == "sv" and place.name_sv else place.name_fi


def other_name(place: Parish) -> str:
    """The name in the other national language, if it differs."""
    return next((name for name in (place.name_fi, place.name_sv) if name != place_name(place)), "")


def whole_name(record: Record) -> str:
    """The name as written; or as understood, where dittos or the family supplied a part of it."""
    parts = record.title, record.given_names, record.patronymic, record.surname
    written = record.name_text.casefold()
    if any(parts[1:]) and (DITTO in written or any(part.casefold() not in written for part in parts[1:])):
        return " ".join(filter(None, parts))
    return record.name_text


def person_name(person: Person) -> str:
    return person.name or ("" if person.position else person.record.name_text)


def alphabetical(text: str) -> str:
    return text.casefold().translate(_ALPHABET)


def number(value: int) -> str:
    return number_format(value, force_grouping=True)


def percent(share: float | None) -> str:
    """Says 0 or 100 only when that is exact."""
    if share is None:
        return "–"
    whole = min(max(round(100 * share), 1), 99) if 0 < share < 1 else round(100 * share)
    return f"{whole}%" if get_language() == "en" else f"{whole}\N{NO-BREAK SPACE}%"


def years(first: int | None, last: int | None) -> str:
    if first == last:
        return str(first or "")
    return f"{first or '?'}–{last or '?'}"


def date(year: int | None, month: int | None, day: int | None) -> str:
    """As much of a date as is known. A clerk's 30 February stays as it is."""
    if month not in MONTHS:
        return str(year or "")
    if not day:
        return f"{MONTHS[month]} {year or ''}".strip()
    if get_language() == "fi":
        return f"{day}.{month}.{year or ''}"
    return f"{day} {MONTHS_ALT[month]} {year or ''}".strip()


def reader_name(reader: str) -> str:
    """A reader's name for the public, without the server's path to its folder."""
    if reader == "builtin":
        return gettext("Muutto’s built-in reader")
    return reader.rstrip("/").rpartition("/")[2] if reader.startswith("/") else reader
