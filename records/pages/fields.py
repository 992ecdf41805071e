"""A record field by field: what the page says, what Muutto made of it, and how sure that is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext

from records.domain.readings import SURE_WORD
from records.domain.reasons import SENTENCES, Reason
from records.domain.roles import LABELS, Role
from records.models import Parish, Record
from records.pages import wording


@dataclass(frozen=True, slots=True)
class Field:
    label: str
    written: str
    roles: Sequence[Role]  # the columns that it is written in
    understood: str | None  # None where Muutto makes nothing of such a column
    inferred: list[str]
    doubtful: list[str]
    place: Parish | None = None
    remark: str = ""
    part: bool = False  # of the field above


def fields(record: Record) -> list[Field]:
    """The fields to show: those of every move even when unknown, the rest where there is something."""
    remark = " ".join([*_unsure_words(record), _plain(record)]).strip()
    name = _field(record, _label(Role.NAME), record.name_text, ["name_text"], [Role.NAME], remark)
    date = _field(
        record,
        gettext("Date entered"),
        wording.date(record.year, record.month, record.day),
        ["year", "month", "day"],
        [Role.YEAR, Role.DATE, Role.MONTH, Role.DAY],
    )
    direction = _field(
        record,
        gettext("Direction"),
        gettext("Nobody moved")
        if record.unused_certificate
        else str(wording.DIRECTIONS.get(record.direction, "")),
        ["direction"],
    )
    return [name, *_known(_person(record)), date, direction, _place(record), *_known(_details(record))]


def _known(candidates: Iterator[Field]) -> list[Field]:
    return [field for field in candidates if field.written or field.understood or field.doubtful]


def _person(record: Record) -> Iterator[Field]:
    yield _field(record, _label(Role.TITLE), record.title, ["title"], [Role.TITLE], part=True)
    yield _field(record, gettext("Given names"), record.given_names, ["given_names"], part=True)
    yield _field(record, gettext("Patronymic"), record.patronymic, ["patronymic"], part=True)
    yield _field(record, gettext("Surname"), record.surname, ["surname"], part=True)
    yield _field(record, gettext("Sex"), str(wording.SEXES.get(record.sex, "")), ["sex"], part=True)


def _details(record: Record) -> Iterator[Field]:
    counts = {
        "males": [Role.MALES, Role.MALES_IN, Role.MALES_OUT],
        "females": [Role.FEMALES, Role.FEMALES_IN, Role.FEMALES_OUT],
        "persons": [Role.PERSONS],
        "number": [Role.NUMBER, Role.NUMBER_IN, Role.NUMBER_OUT],
    }
    for name, roles in counts.items():
        count = getattr(record, name)
        yield _field(record, _label(roles[0]), "" if count is None else str(count), [name], roles)
    yield _field(
        record,
        _label(Role.BIRTH_DATE),
        wording.date(record.birth_year, record.birth_month, record.birth_day),
        ["birth_year", "birth_month", "birth_day"],
        [Role.BIRTH_DATE],
    )
    yield _field(
        record,
        _label(Role.BIRTH_PLACE),
        wording.place_name(record.birth_place) if record.birth_place else "",
        ["birth_place_text", "birth_place_id"],
        [Role.BIRTH_PLACE],
        place=record.birth_place,
        written=record.birth_place_text,
    )
    yield _field(
        record,
        _label(Role.MARITAL_STATUS),
        str(wording.MARITAL.get(record.marital_standard, record.marital_status)),
        ["marital_status", "marital_standard"],
        [Role.MARITAL_STATUS],
    )
    yield _field(record, gettext("Farm"), record.farm, ["farm"])
    for role in (Role.VILLAGE, Role.HOUSE_NUMBER, Role.COMMUNION_PAGE, Role.NOTES):
        yield _field(record, _label(role), getattr(record, role), [role], [role])
    yield _field(
        record,
        _label(Role.CERTIFICATE_DATE),
        wording.date(record.certificate_year, record.certificate_month, record.certificate_day) or None,
        ["certificate_year", "certificate_month", "certificate_day"],
        [Role.CERTIFICATE_DATE],
    )
    for role in (Role.CERTIFICATE_NUMBER, Role.OTHER):
        yield _field(record, _label(role), None, [], [role])


def _place(record: Record) -> Field:
    remarks = []
    if record.place_undecided:
        remarks.append(gettext("The page does not say whether the town or its rural parish is meant."))
    runners_up = [place_id for place_id, _probability in record.place_candidates]
    if others := Parish.objects.exclude(pk=record.place_id or "").in_bulk(runners_up):
        names = ", ".join(wording.place_name(others[pk]) for pk in runners_up if pk in others)
        sentence = (
            gettext("It could also be %(places)s.") if record.place else gettext("Closest: %(places)s.")
        )
        remarks.append(sentence % {"places": names})
    return _field(
        record,
        _label({"in": Role.PLACE_IN, "out": Role.PLACE_OUT}.get(record.direction, Role.PLACE)),
        wording.place_name(record.place) if record.place else "",
        ["place_text", "place_id"],
        [Role.PLACE, Role.PLACE_IN, Role.PLACE_OUT],
        " ".join(remarks),
        place=record.place,
        written=record.place_text,
    )


def _unsure_words(record: Record) -> Iterator[str]:
    for reading in record.name_readings:
        if reading["probability"] < SURE_WORD:
            values = {"word": reading["text"].strip(",.:"), "percent": round(100 * reading["probability"])}
            yield gettext("“%(word)s” is %(percent)s%% sure.") % values
            if others := ", ".join(word for word, _probability in reading["runners_up"]):
                yield gettext("It could also read %(words)s.") % {"words": others}


def _plain(record: Record) -> str:
    if record.name_plain in ("", record.name_text, record.written.get(Role.NAME)):
        return ""
    return gettext("Letter by letter, it reads “%(name)s”.") % {"name": record.name_plain}


def _field(
    record: Record,
    label: str,
    understood: str | None,
    names: Sequence[str],
    roles: Sequence[Role] = (),
    remark: str = "",
    *,
    place: Parish | None = None,
    written: str = "",
    part: bool = False,
) -> Field:
    return Field(
        label=label,
        written=" · ".join(record.written[role] for role in roles if record.written.get(role)) or written,
        roles=[role for role in roles if role in record.cells],
        understood=understood,
        inferred=_reasons(record.inferred, names),
        doubtful=_reasons(record.doubtful, names),
        place=place,
        remark=remark,
        part=part,
    )


def _reasons(codes: Mapping[str, str], names: Sequence[str]) -> list[str]:
    """One sentence a reason. In a date it names the parts, as often only the year is inferred."""
    sentences = []
    for code in dict.fromkeys(codes[name] for name in names if name in codes):
        sentence = gettext(SENTENCES[Reason(code)])
        parts = [name.removeprefix("birth_") for name in names if codes.get(name) == code]
        if set(parts) < {Role.YEAR, Role.MONTH, Role.DAY}:
            labels = ", ".join(_label(Role(part)) for part in parts).capitalize()
            sentence = f"{labels}: {sentence}"
        sentences.append(sentence)
    return sentences


def _label(role: Role) -> str:
    return gettext(LABELS[role])
