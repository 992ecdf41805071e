"""Somebody who moved."""

from dataclasses import dataclass

from records.domain.person_columns import PersonColumns


@dataclass(frozen=True, slots=True, kw_only=True)
class Person(PersonColumns):
    """One who is named in an entry, or the nameless one of a counted row."""
