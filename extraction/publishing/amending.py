"""Showing one corrected cell in its record at once, long before a thick book has been interpreted again."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction

from extraction.models.locks import lock_book, lock_records
from extraction.pipeline.book import interpret_book
from extraction.pipeline.embargo.bounds import Bound, Ground
from extraction.pipeline.interpretation.entries.probabilities import FIELDS_OF_ROLE
from extraction.pipeline.interpretation.entry import CellAddress, Entry
from extraction.publishing.facts import facts_of
from extraction.publishing.rows import build_records
from records.domain.repairs.repair import YEAR
from records.domain.roles import Role
from records.models import Opening, Person, Record
from records.store import derived
from records.store.corrections import corrected_cells
from records.store.gazetteer import current_gazetteer

OF_A_NAME = ("title", "given_names", "patronymic", "surname", "sex")
BY_FIELD = ("inferred", "doubtful", "probabilities")
# Dates are not among these: they bear on the embargo, which only the whole book can tell.
FIELDS = {
    Role.NAME: ("name_text", "name_plain", "name_readings", *OF_A_NAME),
    Role.PLACE: ("place_text", "place_id", "place_confidence", "place_undecided", "place_candidates"),
    Role.NOTES: ("notes",),
} | {
    role: FIELDS_OF_ROLE[role]
    for role in (
        Role.MALES,
        Role.FEMALES,
        Role.PERSONS,
        Role.VILLAGE,
        Role.MARITAL_STATUS,
        Role.COMMUNION_PAGE,
    )
}


@transaction.atomic
def amend(opening: Opening, address: CellAddress) -> bool:
    """Interprets the opening alone, and stores what this cell gives. False if the cell may change more."""
    book = opening.book
    lock_book(book.slug)
    owners = [
        (record, Role(role))
        for record in opening.records.all()
        for role, addresses in record.cells.items()
        if list(address) in addresses
    ]
    if len(owners) != 1 or owners[0][1] not in FIELDS or not (corrected := corrected_cells(opening)):
        return False
    ((record, role),) = owners
    done = interpret_book([corrected.cells], [()], facts_of(book), current_gazetteer(), embargo=False)
    entry = next((one for one in done.interpretation.entries if _is_same(one, record, role)), None)
    persons = list(record.people.order_by("position"))
    if entry is None or len(entry.people) != len(persons) or YEAR.search(entry.written.get(role, "")):
        return False

    (fresh,) = build_records(book, [opening], [entry], [Bound(record.latest_year, Ground.DATED)])
    _take(record, fresh, FIELDS[role])
    record.written = _with(record.written, entry.written, [role])
    for person, found in zip(persons, entry.people, strict=True) if role == Role.NAME else ():
        _take(person, found, OF_A_NAME)
    lock_records()
    derived.complete([record], persons)
    own = set(derived.DERIVED_FIELDS) - {"company"}  # which needs the whole household
    record.save(update_fields=[*FIELDS[role], "written", *BY_FIELD, *own])
    changed = [*OF_A_NAME, *BY_FIELD, *derived.DERIVED_OF_PERSONS]
    Person.objects.bulk_update(persons, changed)
    return True


def _is_same(entry: Entry, record: Record, role: Role) -> bool:
    cells = list(map(list, entry.cells.get(role, ())))
    return (entry.table, entry.row, cells) == (record.table, record.row, record.cells[role])


def _take(row: Record | Person, source: Any, fields: Collection[str]) -> None:
    for field in fields:
        setattr(row, field, getattr(source, field))
    for name in BY_FIELD:
        setattr(row, name, _with(getattr(row, name), getattr(source, name), fields))


def _with(old: Mapping[str, Any], new: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    kept = {key: value for key, value in old.items() if key not in keys}
    return kept | {key: value for key, value in new.items() if key in keys}
