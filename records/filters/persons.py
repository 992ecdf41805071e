"""The persons that the records' filters select."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from records.domain.person_columns import PERSON_COLUMNS
from records.domain.tables import Columns
from records.filters.records import PERSONAL, conditions, detail_conditions
from records.filters.selection import Selection, bad_cursor, sorted_positions
from records.models import Person
from records.search.lookups import with_person
from records.search.paging import FIRST, Cursor

OWN_DETAILS = {"sex", "age", "birth_year"}


@dataclass(frozen=True)
class PersonPage:
    ids: list[int]
    next: str | None


class PersonSelection(Selection):
    """Its records are those that hold a selected person."""

    def persons(self) -> QuerySet[Person]:
        """All the selected persons, in no order."""
        return Person.objects.filter(self._own, record__in=self.records().values("id"))

    def table(self) -> tuple[QuerySet, Columns]:
        by_record = F("record_id") + 0 if self.search else F("record_id")
        orders: dict[str, list] = {
            "id": [by_record, "position"],
            "year": [F("record__year").asc(nulls_last=True), by_record, "position"],
            "name": [self._sort_key, "id"],
        }
        return self.explained(
            self.persons().order_by(*orders[self.values.get("order", "id")]), PERSON_COLUMNS
        )

    def page_of_persons(self, cursor: str, size: int) -> PersonPage:
        """In the records' order. A cursor names a record, and after a stop the last person given of it."""
        of_record, stop, last = cursor.partition(".")
        try:
            at, back = Cursor.parse(of_record)
            done = (at, int(last)) if stop and at else None
        except ValueError:
            raise bad_cursor() from None
        if back or (cursor != FIRST and not done):
            raise bad_cursor()
        if self.values.get("order") == "name" and self._sort_key:
            if at and not isinstance(at.key, str):
                raise bad_cursor()
            found = sorted_positions(self.persons(), self._sort_key, at, size + 1, back=False)
            following = f"{Cursor(found[size - 1], False)}.0" if len(found) > size else None
            return PersonPage([place.id for place in found[:size]], following)
        # The cursor's own record may have nobody left to give, and one more shows whether a page follows.
        found = self._positions(at and at._replace(id=at.id - 1), size + 2, back=False)
        places = {place.id: place for place in found}
        persons = Person.objects.filter(self._own, record__in=places).values_list("record", "position", "id")
        rows = sorted((places[record], position, pk) for record, position, pk in persons)
        rows = [row for row in rows if not done or row[:2] > done]
        following = None
        if len(rows) > size:
            place, position, _ = rows[size - 1]
            following = f"{Cursor(place, False)}.{position}"
        return PersonPage([pk for *_, pk in rows[:size]], following)

    @cached_property
    def _own(self) -> Q:
        named = self.query.on_persons() if self.query and self.asks_name else Q()
        return Q(*detail_conditions(self._values(own=True))) & named

    @cached_property
    def _conditions(self) -> list[Q]:
        holding = Q(Exists(Person.objects.filter(self._own, record=OuterRef("pk")))) if self._own else Q()
        holding = with_person(self._own) if self.asks_name else holding
        return [*conditions(self._values(own=False)), *filter(None, [holding, self._born_on_the_day])]

    def _values(self, own: bool) -> dict[str, Any]:
        values = {name: value for name, value in self.values.items() if (name in PERSONAL) == own}
        for name in ("known", "unknown"):
            values.pop(name, None)
            if details := [detail for detail in self.values.get(name, ()) if (detail in OWN_DETAILS) == own]:
                values[name] = details
        return values
