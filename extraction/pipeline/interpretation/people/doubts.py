"""Weighs each person's names by how surely their words were read."""

import math
from collections.abc import Mapping
from dataclasses import replace

from extraction.pipeline.interpretation.entries.drafts import Draft
from extraction.pipeline.interpretation.entries.rereading import Readings
from extraction.pipeline.interpretation.people.person import Person
from extraction.pipeline.interpretation.people.relations import NAME_FIELDS, People
from extraction.pipeline.interpretation.words.text import words
from records.domain.readings import SURE_WORD
from records.domain.reasons import Reason
from records.domain.roles import Role


def doubt_misread(people: Mapping[Draft, People], readings: Readings) -> Mapping[Draft, People]:
    """The people, with the chance of a misreading in their names' probabilities and doubts."""
    if not readings:
        return people
    found: dict[Draft, People] = {}
    last_read: dict[str, float] = {}  # for a name that a ditto or the household gives
    for draft, of_entry in people.items():
        own = {word: one.probability for one in readings.get(draft, ()) for word in words(one.text)}
        last_read |= own
        if not own:  # typed or transcribed
            last_read |= {word: 1 for word in words(draft.texts.get(Role.NAME, "")) if word in last_read}
        if last_read:
            of_entry = of_entry._replace(own=tuple(_weighed(person, last_read) for person in of_entry.own))
        found[draft] = of_entry
    return found


def _weighed(person: Person, chances: Mapping[str, float]) -> Person:
    read = {
        field: math.prod(chances.get(word, 1) for word in words(getattr(person, field)))
        for field in NAME_FIELDS
    }
    probabilities = {field: chance * read.get(field, 1) for field, chance in person.probabilities.items()}
    misread = {field: Reason.UNSURE_READING.value for field, chance in read.items() if chance < SURE_WORD}
    return replace(person, probabilities=probabilities, doubtful={**person.doubtful, **misread})
