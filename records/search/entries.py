"""Reads a few records, with their persons, for ranking."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from records.models import Person, Record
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
    persons = Person.objects.filter(record__in=ids).order_by("position")
    for person in persons.values_list("record_id", *PERSON_FIELDS, named=True):
        people[person.record_id].append(person)
    for record in Record.objects.filter(id__in=ids).values_list("id", *RECORD_FIELDS, named=True):
        named = people[record.id]
        fit = ranking.fit(writing_of(record, named or [record]))
        yield Ranked(record.id, named[fit.person].id if named else None, fit)
