"""The people who moved together, whether on rows of their own or inside one entry."""

from dataclasses import dataclass

from django.db.models import Prefetch, Q, QuerySet

from records.models import Person, Record
from records.pages import wording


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


def household_of(record: Record, visible: QuerySet[Record]) -> Household:
    first = record.household or record.pk
    records = visible.filter(Q(pk=first) | Q(household=first)).order_by("position")
    people = Prefetch("people", Person.objects.defer("words").order_by("position"))
    records = records.select_related(None).only("name_text", "persons", "inferred").prefetch_related(people)
    members = [_member(person) for each in records for person in each.people.all()]
    # A row with no count of its own may be among those that the head's row counts.
    counted = sum(each.persons for each in records if each.pk == first or "persons" not in each.inferred)
    return Household(members, max(0, counted - len(members)))


def _member(person: Person) -> Member:
    return Member(
        person,
        wording.person_name(person),
        str(wording.RELATIONS.get(person.relation, "")),
        surname_inferred="surname" in person.inferred,
        name_doubtful=not person.doubtful.keys().isdisjoint(("given_names", "patronymic", "surname")),
    )
