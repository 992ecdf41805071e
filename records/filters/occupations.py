"""Filters on what a record's title has been coded as."""

from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from records.domain.occupations import standings
from records.domain.occupations.vocabulary import written_words
from records.filters.fields import ListField, choice, several
from records.filters.parameters import StrictForm

STANDINGS = {name: _(label) for name, label in standings.STANDINGS.items()}
RELATIONS = list(written_words()["relations"])
OWN = "own"


class OccupationFilters(StrictForm):
    standing = choice(_("Standing"), "The group that the title or occupation belongs to.", STANDINGS)
    hisco = ListField(
        forms.RegexField(r"^[0-9]{1,5}\Z"), label="HISCO", help_text="Codes, or their first digits."
    )
    hisclass = ListField(
        forms.IntegerField(min_value=1, max_value=12), label="HISCLASS", help_text="Classes from 1 to 12."
    )
    occupation_status = several(
        _("Status"), "What else the title says.", [*written_words()["statuses"], *RELATIONS]
    )
    hisco_relation = several(
        _("Whose occupation"), "`own`, or what the person is to the title's holder.", [OWN, *RELATIONS]
    )


def occupation_conditions(values: Mapping[str, Any]) -> Iterator[Q]:
    if "standing" in values:
        yield Q(standing=values["standing"])
    if "hisco" in values:
        yield Q(*(("hisco__startswith", code) for code in values["hisco"]), _connector=Q.OR)
    yield from (
        Q((f"{name}__in", values[name])) for name in ("hisclass", "occupation_status") if name in values
    )
    if relations := values.get("hisco_relation"):
        yield Q(~Q(title=""), hisco_relation__in=["" if one == OWN else one for one in relations])
