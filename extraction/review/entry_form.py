"""The form of a whole entry: what is written in each column, and apart from that what is understood."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from django import forms
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from extraction.review import repairing
from extraction.review.correcting import CorrectionError, clean_text
from extraction.review.decoded import on_lines
from extraction.review.entries import Written, WrittenPage
from records.domain.cells import Cell, bounds
from records.domain.marks import Named, Understood
from records.domain.people import Relation
from records.domain.repairs.bands import with_band
from records.domain.repairs.geometry import writing_in
from records.domain.repairs.repair import Kind, Repair, Typed
from records.domain.roles import LABELS, Role
from records.models import Correction, Parish
from records.models.corrections import MAX_TEXT_LENGTH
from records.pages import wording
from records.store.corrections import CellAddress

FIRST_YEAR = 1600
LONGEST_NAME, MOST_PERSONS = 100, 999
SPARE_PEOPLE = 2  # blank rows for people who were missed
UNKNOWN = ("", _("Unknown"))
RELATIONS = [
    (Relation.HEAD.value, _("Head")),
    (Relation.WIFE.value, _("Wife")),
    (Relation.CHILD.value, _("Child")),
    (Relation.OTHER.value, _("Other")),
]
FIELDS = {
    "title": _("Title or occupation"),
    "given_names": _("Given names"),
    "patronymic": _("Patronymic"),
    "surname": _("Surname"),
    "sex": _("Sex"),
    "birth_year": _("Year of birth"),
    "relation": _("In the household"),
    "others": _("Others named in the entry"),
    "with_above": _("Of one household with the entry above"),
    "year": _("Year"),
    "month": _("Month"),
    "day": _("Day"),
    "direction": _("Direction"),
    "place_id": _("Other end of the move"),
    "males": _("Males"),
    "females": _("Females"),
}
OWN_PERSON = ("title", *Named.__struct_fields__)
OF_MOVE = ("year", "month", "day", "direction", "place_id", "males", "females")


@dataclass(frozen=True, slots=True)
class Column:
    address: CellAddress
    cell: Cell
    label: str
    shown: str  # as the record's page has it

    @property
    def name(self) -> str:
        return f"cell-{self.address[0]}-{self.address[2]}"


def _name() -> forms.Field:
    return forms.CharField(required=False, max_length=LONGEST_NAME)


def _number(least: int, most: int) -> forms.Field:
    return forms.IntegerField(required=False, min_value=least, max_value=most)


def _year() -> forms.Field:
    return _number(FIRST_YEAR, timezone.localdate().year)


class PlainSelect(forms.Select):
    """Django renders a template for each option, which is slow for the gazetteer's hundreds of places."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        marked = ((key, " selected" * (key == (value or "")), label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', marked)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


def _choice(choices: Any) -> forms.Field:
    return forms.ChoiceField(required=False, choices=choices, widget=PlainSelect)


def _person_fields() -> dict[str, forms.Field]:
    return {
        "given_names": _name(),
        "patronymic": _name(),
        "surname": _name(),
        "sex": _choice([UNKNOWN, *wording.SEXES.items()]),
        "birth_year": _year(),
        "relation": _choice(RELATIONS),
    }


def _move_fields() -> dict[str, forms.Field]:
    names = [(place.pk, wording.place_name(place)) for place in Parish.objects.defer("point")]
    return {
        "year": _year(),
        "month": _number(1, 12),
        "day": _number(1, 31),
        "direction": _choice([UNKNOWN, *wording.DIRECTIONS.items()]),
        "place_id": _choice([UNKNOWN, *sorted(names, key=lambda pair: wording.alphabetical(pair[1]))]),
        "males": _number(0, MOST_PERSONS),
        "females": _number(0, MOST_PERSONS),
    }


class EntryForm(forms.Form):
    """Only what is changed is stored, so each field comes back with the value that it was shown with."""

    version = forms.IntegerField(widget=forms.HiddenInput)
    rows = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=100)  # for other people
    visitor = forms.CharField(label=_("Your name (optional)"), required=False, max_length=100)
    comment = forms.CharField(
        label=_("How do you know? (optional)"), required=False, max_length=MAX_TEXT_LENGTH
    )

    def __init__(self, page: WrittenPage, item: Written, data: QueryDict | None = None) -> None:
        self.page, self.item = page, item
        self.columns = list(_columns(page, item))
        values, others = _understood(item)
        posted = data.get("rows", "") if data else ""
        self.other_rows = (
            min(int(posted), 100) if posted.isdecimal() and len(posted) < 9 else len(others) + SPARE_PEOPLE
        )
        super().__init__(data, label_suffix="", initial={"version": item.version, "rows": self.other_rows})
        own: dict[str, forms.Field] = {"title": _name(), **_person_fields(), **_move_fields()}
        own["with_above"] = forms.BooleanField(required=False)
        for column in self.columns:
            lines = {"rows": max(len(column.shown.splitlines()), 1), "spellcheck": "false"}
            own[column.name] = forms.CharField(
                label=column.label, required=False, max_length=MAX_TEXT_LENGTH, widget=forms.Textarea(lines)
            )
            values[column.name] = column.shown
        for row in range(self.other_rows):
            own |= {f"other-{row}-{name}": field for name, field in _person_fields().items()}
            named = others[row] if row < len(others) else Named(relation=Relation.CHILD.value)
            values |= {f"other-{row}-{name}": value for name, value in msgspec.structs.asdict(named).items()}
        for name, field in own.items():
            field.label = field.label or FIELDS[name.rpartition("-")[2]]
            field.initial, field.show_hidden_initial = values.get(name), True
        self.fields |= own

    def written(self) -> list[tuple[forms.BoundField, bool]]:
        """Each column's field, and whether it is a wide one."""
        return [
            (
                self[column.name],
                Role.NAME in self.page.roles.get(column.address[::2], ()) or len(column.shown) > 30,
            )
            for column in self.columns
        ]

    def person(self) -> list[forms.BoundField]:
        return [self[name] for name in OWN_PERSON]

    def others(self) -> list[list[forms.BoundField]]:
        return [
            [self[f"other-{row}-{name}"] for name in Named.__struct_fields__]
            for row in range(self.other_rows)
        ]

    def names_others(self) -> bool:
        return any(field.value() or field.errors for row in self.others() for field in row[:3])

    def move(self) -> list[forms.BoundField]:
        return [self[name] for name in OF_MOVE]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        year, month, day = (given.get(name) for name in ("year", "month", "day"))
        touched = {"year", "month", "day"} & set(self.changed_data)
        if touched and month and day and day > calendar.monthrange(year or 1880, month)[1]:
            self.add_error("day", _("That month has no such day."))
        if year and (given.get("birth_year") or 0) > year and {"year", "birth_year"} & set(self.changed_data):
            self.add_error("birth_year", _("The birth is later than the move."))
        return given

    def draft(self) -> Correction:
        """Call it on a valid form."""
        given, changed = self.cleaned_data, set(self.changed_data)
        typed = tuple(
            Typed(
                column.address,
                bounds(column.cell.outline) if column.cell.outline else None,
                column.cell.text,
                text,
            )
            for column in self.columns
            if (text := clean_text(given[column.name]))
            != clean_text(self.data.get(f"initial-{column.name}", ""))
        )
        values = {name: given[name] for name in Understood.__struct_fields__ if name in changed}
        values = {
            name: " ".join(clean_text(value).split()) if isinstance(value, str) else value
            for name, value in values.items()
        }
        if "place_id" in values:
            values["place_id"] = values["place_id"] or None
        if "relation" in values:
            values["relation"] = values["relation"] or Relation.HEAD.value
        if any(name.startswith("other-") for name in changed):
            people = (
                {name: given[f"other-{row}-{name}"] for name in Named.__struct_fields__}
                for row in range(self.other_rows)
            )
            values["others"] = tuple(
                msgspec.structs.replace(Named(**one), relation=one["relation"] or "other")
                for one in people
                if one["given_names"] or one["patronymic"] or one["surname"]
            )
        understood = msgspec.structs.replace(self.item.understood, **values)
        if not typed and understood == self.item.understood:
            raise CorrectionError(gettext("Nothing was changed."))
        repair = Repair(self.item.bands, typed=typed, understood=understood, changed=tuple(values))
        return repairing.draft(
            self.page, Kind.EDIT, repair, self.item.record.name_text if self.item.record else ""
        )


def _columns(page: WrittenPage, item: Written) -> Iterator[Column]:
    """The entry's cells as they are once its rows are one."""
    cells, number = page.cells, 0
    for band in item.bands:
        made = with_band(cells, band, entry=True)
        assert made, "a band of the page's own rows has its place"
        cells, (table, row) = made
        for cell in (cell for cell in cells.tables[table].cells if cell.row == row):
            number += 1
            roles = [role for role in page.roles.get((table, cell.column), ()) if role is not Role.OTHER]
            label = ", ".join(gettext(LABELS[role]) for role in roles) or gettext("Column %d") % number
            lines = [line.text for line in writing_in(cell) if line.text]
            if (
                roles == [Role.NAME]
                and lines
                and item.record
                and item.record.name_plain
                and not cell.corrected
            ):
                lines = [line for line in on_lines(item.record.name_text, lines) if line]
            yield Column((table, row, cell.column), cell, label, "\n".join(lines))


def _understood(item: Written) -> tuple[dict[str, Any], list[Named]]:
    """The record's values, under those that a person has given and the record may not have yet."""
    values: dict[str, Any] = {"relation": Relation.HEAD.value, "others": []}
    if record := item.record:
        values |= {name: getattr(record, name) for name in (*OWN_PERSON, *OF_MOVE) if name != "relation"}
        values["with_above"] = record.household not in (None, record.pk)
        if people := list(record.people.order_by("position").values(*Named.__struct_fields__)):
            values |= {"relation": people[0]["relation"], "others": [Named(**one) for one in people[1:]]}
    values |= item.understood.given()
    return values, list(values.pop("others"))
