"""The people who moved together, whether on rows of their own or inside one entry."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from records.models import Person, Record
from records.models.arrays import among, array_of
from records.models.prepared import Slot, prepared
from records.pages import wording
from records.store.visibility import Audience, Visitor, audience_of, visible_records


@dataclass(frozen=True, slots=True)
class Member:
    person: Person
    name: str
    relation: str
    surname_inferred: bool
    name_doubtful: bool


@dataclass(frozen=True, slots=True)
class Household:
    members: list[Member]
    unnamed: int  # counted by the clerk, beyond the members


def household_of(record: Record, visitor: Visitor, *, duplicates: bool = False) -> Household:
    first = record.household or record.pk
    records = _records(audience_of(visitor), duplicates, first=first)
    people = persons_of(records)
    members = [_member(person) for each in records for person in people if person.record_id == each.pk]
    # A row with no count of its own may be among those that the head's row counts.
    counted = sum(each.persons for each in records if each.pk == first or "persons" not in each.inferred)
    return Household(members, max(0, counted - len(members)))


def persons_of(records: Sequence[Record]) -> list[Person]:
    by_id = {record.pk: record for record in records}
    persons = _persons(records=array_of(by_id))
    for person in persons:
        person.record = by_id[person.record_id]
    return persons


@prepared
def _records(audience: Audience, duplicates: bool, *, first: Slot) -> QuerySet[Record]:
    records = visible_records(audience, duplicates=duplicates).filter(Q(pk=first) | Q(household=first))
    return records.only("name_text", "persons", "inferred").order_by("position")


@prepared
def _persons(*, records: Slot) -> QuerySet[Person]:
    return Person.objects.filter(among("record", records)).defer("words").order_by("position")


def _member(person: Person) -> Member:
    return Member(
        person,
        wording.person_name(person),
        str(wording.RELATIONS.get(person.relation, "")),
        surname_inferred="surname" in person.inferred,
        name_doubtful=not person.doubtful.keys().isdisjoint(("given_names", "patronymic", "surname")),
    )
