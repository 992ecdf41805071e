"""Reads a few records, with their persons, for ranking."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from records.models import Person, Record
from records.models.arrays import among, array_of
from records.models.prepared import Slot, prepared
from records.search.ranking import Fit, Ranking
from records.search.writing import PERSON_FIELDS, RECORD_FIELDS, writing_of


class Ranked(NamedTuple):
    record: int
    person: int | None  # the id of the likeliest one
    fit: Fit


def rank(ranking: Ranking, ids: Collection[int]) -> Iterator[Ranked]:
    """The caller has checked that the records are visible."""
    if not ids:
        return
    people = defaultdict(list)
    for person in _persons(ids=(array := array_of(ids))):
        people[person.record_id].append(person)
    for record in _records(ids=array):
        named = people[record.id]
        fit = ranking.fit(writing_of(record, named or [record]))
        yield Ranked(record.id, named[fit.person].id if named else None, fit)


@prepared
def _persons(*, ids: Slot) -> QuerySet[Person, Any]:
    persons = Person.objects.filter(among("record", ids)).order_by("position")
    return persons.values_list("record_id", *PERSON_FIELDS, named=True)


@prepared
def _records(*, ids: Slot) -> QuerySet[Record, Any]:
    return Record.objects.filter(among("id", ids)).values_list("id", *RECORD_FIELDS, named=True)
