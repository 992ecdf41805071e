"""The columns of a record that follow from its other columns."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from records.domain.company import company_of
from records.domain.distances import geodesic_km
from records.domain.occupations.coding import Occupation, code_title
from records.models import Parish, Person, Record
from records.search.index import Vocabulary, add_words, index_records

OCCUPATION_FIELDS = tuple(vars(Occupation()))
DERIVED_FIELDS = ("words", "name_order", "age", "distance_km", "company", *OCCUPATION_FIELDS)
DERIVED_OF_PERSONS = ("words", "name_order", "age")
OLDEST_AGE = 110  # anything above is a misread year


def complete(records: Sequence[Record], persons: Sequence[Person] = ()) -> None:
    """Set the derived fields of rows that are about to be saved, and add their words to the vocabulary."""
    add_words(derive(records, persons))


def derive(records: Sequence[Record], persons: Sequence[Person]) -> Vocabulary:
    """Sets the derived fields, and gives the words to add. It writes nothing, so it needs no lock."""
    kilometres = distances({(r.parish_id, r.place_id) for r in records if r.parish_id and r.place_id})
    for record in records:
        record.age = _age(record, record)
        for name, value in vars(code_title(record.title, record.sex)).items():
            setattr(record, name, value)
        record.distance_km = kilometres.get((record.parish_id or "", record.place_id or ""))
    _set_company(records, persons)
    by_id = {record.pk: record for record in records}
    for person in persons:
        person.age = _age(person, by_id[person.record_id])
    return index_records(records, persons)


def distances(pairs: set[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """Kilometres between places. A point that only marks a country gives none."""
    exact = Parish.objects.filter(pk__in={end for pair in pairs for end in pair}, symbolic=False)
    points = {pk: (point.y, point.x) for pk, point in exact.values_list("pk", "point")}
    known = [(a, b) for a, b in pairs if a in points and b in points]
    ends = np.array([points[a] + points[b] for a, b in known]).reshape(-1, 4)
    return dict(zip(known, geodesic_km(*ends.T).round(1).tolist(), strict=True))


def _set_company(records: Sequence[Record], persons: Sequence[Person]) -> None:
    relations, households = defaultdict(list), defaultdict(list)
    for person in persons:
        relations[person.record_id].append(person.relation)
    for record in records:
        # A member who is closed for longer must not show in the others' company.
        households[record.household or record.pk, record.latest_year].append(record)
    for members in households.values():
        named = [relation for record in members for relation in relations[record.pk]]
        company = company_of(named, sum(record.persons for record in members))
        for record in members:
            record.company = company.value


def _age(born: Record | Person, record: Record) -> int | None:
    """Completed years, or the difference of the years where the months are unknown."""
    if record.year is None or born.birth_year is None:
        return None
    age = record.year - born.birth_year
    if record.month and born.birth_month:
        age -= (record.month, record.day or 31) < (born.birth_month, born.birth_day or 1)
    return age if 0 <= age <= OLDEST_AGE else None
