"""What a correction changes, in words."""

from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from extraction.review.entry_form import FIELDS, RELATIONS
from records.domain.marks import Named
from records.domain.repairs.repair import Kind
from records.models import Correction, Parish
from records.pages import wording

KINDS = {
    Kind.ADD: _("Entry added"),
    Kind.SPLIT: _("Entry split"),
    Kind.JOIN: _("Joined to the entry above"),
    Kind.STRIKE: _("No entry"),
    Kind.EDIT: _("Entry edited"),
    Kind.COLUMNS: _("Column edges drawn"),
}
WORDS = {"sex": wording.SEXES, "direction": wording.DIRECTIONS, "relation": dict(RELATIONS)}


def understood_changes(correction: Correction) -> list[tuple[str, str]]:
    """Each value that an edit gave, with its field's name."""
    repair = correction.repair
    return [(str(FIELDS[name]), _in_words(name, getattr(repair.understood, name))) for name in repair.changed]


def _in_words(name: str, value: Any) -> str:
    if name == "others":
        return "; ".join(map(_person, value)) or gettext("Nobody")
    if name == "with_above":
        return gettext("Yes") if value else gettext("No")
    if name == "place_id" and (place := Parish.objects.filter(pk=value).first()):
        return wording.place_name(place)
    return gettext("Unknown") if value in (None, "") else str(WORDS.get(name, {}).get(value, value))


def _person(named: Named) -> str:
    name = " ".join(filter(None, (named.given_names, named.patronymic, named.surname)))
    facts = (
        _in_words(field, getattr(named, field))
        for field in ("relation", "sex", "birth_year")
        if getattr(named, field)
    )
    return ", ".join([name, *facts])
