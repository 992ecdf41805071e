"""The probability that each field of an entry is right, and the doubts that follow from it.

It is that of the column's role, times that of the value by the stage which decoded it.
"""

from collections.abc import Mapping
from functools import lru_cache

from extraction.pipeline.interpretation.columns.families import FEMALES, MALES, NUMBERS, PLACES
from extraction.pipeline.interpretation.dates.parsing import Date, parse_date
from extraction.pipeline.interpretation.decoding.confusion_network import values
from extraction.pipeline.interpretation.entries.drafts import Draft
from extraction.pipeline.interpretation.people.relations import NAME_FIELDS
from records.domain.reasons import Reason
from records.domain.roles import Role

SURE = 0.7  # any field that is less likely is doubtful
CERTAIN = 0.995  # a field that is likelier is not listed
BIRTH_FIELDS = ("birth_day", "birth_month", "birth_year")
FIELDS_OF_ROLE: dict[Role, tuple[str, ...]] = {
    **dict.fromkeys(NUMBERS, ("number",)),
    **dict.fromkeys(MALES, ("males", "persons")),
    **dict.fromkeys(FEMALES, ("females", "persons")),
    **dict.fromkeys(PLACES, ("place_text", "place_id")),
    Role.PERSONS: ("persons",),
    Role.DATE: ("month", "day"),
    Role.MONTH: ("month",),
    Role.DAY: ("day",),
    Role.NAME: ("name_text", *NAME_FIELDS),
    Role.BIRTH_DATE: BIRTH_FIELDS,
    Role.BIRTH_PLACE: ("birth_place_text", "birth_place_id"),
    Role.VILLAGE: ("village",),
    Role.HOUSE_NUMBER: ("house_number",),
    Role.MARITAL_STATUS: ("marital_status", "marital_standard"),
    Role.COMMUNION_PAGE: ("communion_page",),
    Role.CERTIFICATE_DATE: ("certificate_year", "certificate_month", "certificate_day"),
}


def layout_chances(draft: Draft) -> dict[str, float]:
    """That each field is from the right cells. What a person typed is."""
    chances: dict[str, float] = {}
    unsure = _unsure_roles(draft.sheet.roles, draft.sheet.chances)
    if draft.chance < CERTAIN:
        unsure = {**unsure, Role.NAME: unsure.get(Role.NAME, 1) * draft.chance}
    for role, chance in unsure.items():
        if role in draft.texts and role not in draft.typed:
            for field in FIELDS_OF_ROLE[role]:
                chances[field] = min(chances.get(field, 1), chance)
    return chances


@lru_cache
def _unsure_roles(roles: tuple[Role, ...], chances: tuple[float, ...]) -> dict[Role, float]:
    return {
        role: chance
        for role, chance in zip(roles, chances, strict=True)
        if chance < CERTAIN and role in FIELDS_OF_ROLE
    }


def birth_chances(draft: Draft) -> dict[str, float]:
    """That each part of the birth is read right, where the reader gave alternatives."""
    lines = draft.frames.get(Role.BIRTH_DATE)
    if not (lines and (plain := parse_date(draft.texts[Role.BIRTH_DATE]))):
        return {}
    readings: dict[Date, float] = values(lines, parse_date)
    total = sum(readings.values()) or 1
    return {
        field: sum(chance for date, chance in readings.items() if date[part] == plain[part]) / total
        for part, field in enumerate(BIRTH_FIELDS)
    }


def probabilities_of(fields: Mapping[str, object], *stages: Mapping[str, float]) -> dict[str, float]:
    """The product of the stages' probabilities, for the fields that have a value and are not certain."""
    chances: dict[str, float] = {}
    for stage in stages:
        for field, chance in stage.items():
            if chance < 1:
                chances[field] = chances.get(field, 1) * chance
    return {
        field: round(float(chance), 2)
        for field, chance in chances.items()
        if chance < CERTAIN and fields[field] not in (None, "")
    }


def doubts_of(probabilities: Mapping[str, float]) -> dict[str, str]:
    return {field: Reason.WEAK_EVIDENCE.value for field, chance in probabilities.items() if chance < SURE}
