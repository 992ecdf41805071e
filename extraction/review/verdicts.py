"""Verdicts on life courses, as far as a reviewer may see them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.contrib.auth.models import User
from django.db.models import QuerySet

from records.models import Person, Verdict
from records.pages.life_course import shown_persons

AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class ShownVerdict:
    verdict: Verdict
    persons: list[Person]
    others: list[Person]

    @property
    def holds(self) -> bool:
        """A later verdict may have overruled it, or a correction given the entries two dates of birth."""
        own, others = ({person.life_course for person in side} for side in (self.persons, self.others))
        return own.isdisjoint(others) if others else len(own) == 1


def shown_verdicts(verdicts: QuerySet[Verdict], reviewer: User) -> Iterator[ShownVerdict]:
    """The newest first. One that says nothing without its closed entries is left out."""
    waiting = verdicts.select_related("author", "undone_by").order_by("-pk").iterator()
    while batch := list(islice(waiting, AT_ONCE)):
        seen = shown_persons(reviewer).in_bulk([pk for one in batch for pk in (*one.persons, *one.others)])
        for one in batch:
            persons, others = ([seen[pk] for pk in side if pk in seen] for side in (one.persons, one.others))
            if persons and (others if one.others else persons[1:]):
                yield ShownVerdict(one, persons, others)
