"""Puts what a person has understood of an entry in the place of what the interpreter found."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from extraction.pipeline.interpretation.entry import Entry
from extraction.pipeline.interpretation.people.person import Person
from records.domain.cells import OpeningCells
from records.domain.directions import Direction
from records.domain.gazetteer import Gazetteer
from records.domain.people import Relation
from records.domain.reasons import Reason

T = TypeVar("T")
Valued = TypeVar("Valued", Entry, Person)

OF_PERSON = ("title", "given_names", "patronymic", "surname", "sex", "birth_year")
OF_MOVE = ("year", "month", "day", "direction", "place_id", "males", "females")
_PLACE = ("place_id", "place_text")
REPEATED = (Reason.DITTO, Reason.ABOVE, Reason.HOUSEHOLD)


def with_understood(
    entries: Sequence[Entry], openings: Sequence[OpeningCells], gazetteer: Gazetteer
) -> tuple[Entry, ...]:
    """A given place also goes to the dittos below it, and a given surname to those who take the family's."""
    given = {
        (position, index, cell.row): values
        for position, opening in enumerate(openings)
        for index, table in enumerate(opening.tables)
        for cell in table.cells
        if cell.mark and (values := cell.mark.understood.given())
    }
    if not given:
        return tuple(entries)
    own = [given.get((entry.opening, entry.table, entry.row), {}) for entry in entries]
    done: list[Entry] = []
    above: dict[Direction | None, tuple[Entry, Entry]] = {}  # as found and as given, of each list
    for entry, values in zip(entries, own, strict=True):
        new = _repeating(entry, *above[entry.direction]) if entry.direction in above else entry
        done.append(_with_values(new, values, gazetteer) if values else new)
        above[entry.direction] = entry, done[-1]
    return _with_households(done, own)


def _repeating(entry: Entry, found_above: Entry, above: Entry) -> Entry:
    if above is found_above:
        return entry
    dittoed = entry.inferred.get("place_text") in REPEATED and entry.place_text == above.place_text
    return _at_place(entry, above.place_id) if dittoed and above.place_id != found_above.place_id else entry


def _at_place(entry: Entry, place_id: str | None) -> Entry:
    sure = 1.0 if place_id else None
    return replace(
        entry,
        place_id=place_id,
        place_confidence=sure,
        place_undecided=False,
        place_candidates=(),
        doubtful=_without(entry.doubtful, _PLACE),
        probabilities=_without(entry.probabilities, _PLACE),
    )


def _with_values(entry: Entry, values: Mapping[str, Any], gazetteer: Gazetteer) -> Entry:
    own = {field: values[field] for field in (*OF_PERSON, *OF_MOVE) if field in values}
    if "direction" in own:
        own["direction"] = Direction(own["direction"]) if own["direction"] else None
    if own.get("place_id") and own["place_id"] not in gazetteer:  # it has been deleted since
        del own["place_id"]
    if "place_id" in own:
        entry = _at_place(entry, own["place_id"])
    first, *others = entry.people
    first = _given(first, {field: values[field] for field in (*OF_PERSON, "relation") if field in values})
    if "others" in values:
        others = [_named(msgspec.structs.asdict(named), others) for named in values["others"]]
    if own.keys() & {"males", "females"}:
        own["persons"] = sum(own.get(sex, getattr(entry, sex)) or 0 for sex in ("males", "females")) or 1
    elif "persons" in entry.inferred and len(others) >= entry.persons:
        own["persons"] = len(others) + 1
    return replace(_given(entry, own), people=(first, *others))


def _named(values: dict[str, Any], found: Sequence[Person]) -> Person:
    """What the form does not ask, such as a title and a birthday, is kept for one who was found as well."""
    same = (
        person
        for person in found
        if (person.given_names, person.birth_year) == (values["given_names"], values["birth_year"])
    )
    return _given(next(same, Person()), values)


def _given(found: Valued, values: Mapping[str, Any]) -> Valued:
    """With these values, which are then a reviewer's and in no doubt."""
    inferred = {**found.inferred, **dict.fromkeys(values, Reason.REVIEWER.value)}
    doubtful, sure = _without(found.doubtful, values), _without(found.probabilities, values)
    if isinstance(found, Person):  # whose certain fields are listed too
        sure = dict.fromkeys(found.probabilities, 1.0) | sure
    return replace(found, **values, inferred=inferred, doubtful=doubtful, probabilities=sure)


def _without(by_field: Mapping[str, T], fields: Container[str]) -> dict[str, T]:
    return {field: value for field, value in by_field.items() if field not in fields}


def _with_households(entries: list[Entry], given: Sequence[Mapping[str, Any]]) -> tuple[Entry, ...]:
    heads: list[int] = []
    last_of: dict[int | None, int] = {}  # the latest entry of each household as found
    for position, (entry, values) in enumerate(zip(entries, given, strict=True)):
        before = None if entry.household is None else last_of.get(entry.household)
        if "with_above" in values:
            before = position - 1 if values["with_above"] and position else None
        heads.append(position if before is None else heads[before])
        last_of[entry.household] = position
    several = {head for position, head in enumerate(heads) if head != position}
    done = []
    for position, (entry, head) in enumerate(zip(entries, heads, strict=True)):
        household = head if head in several else None
        if household != entry.household or "surname" in given[head]:
            entry = _in_household(
                replace(entry, household=household), entries[head], position == head, given[position]
            )
        done.append(entry)
    return tuple(done)


def _in_household(entry: Entry, head: Entry, is_head: bool, given: Mapping[str, Any]) -> Entry:
    people = [
        replace(person, surname=head.surname)
        if person.inferred.get("surname") == Reason.HOUSEHOLD
        else person
        for person in entry.people
    ]
    if "relation" not in given and is_head != (people[0].relation == Relation.HEAD):
        people[0] = replace(people[0], relation=(Relation.HEAD if is_head else Relation.OTHER).value)
    return replace(entry, surname=people[0].surname, people=tuple(people))
