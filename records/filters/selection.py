"""The records that some filters select for some visitor: as a queryset, a count or pages."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from records.domain.columns import RECORD_COLUMNS
from records.domain.tables import Columns
from records.filters.listing import ids_in_order
from records.filters.parameters import BadParameters, Parameters
from records.filters.records import WORD_FILTERS, RecordFilters, conditions
from records.models import Book, Record
from records.models.records import YEAR_ORDER
from records.search.engine import Search
from records.search.paging import Cursor, Page, Position
from records.search.terms import Match
from records.store.visibility import Visitor, visible_records

PAGE_SIZE = 50
MOST_COUNTED = 1000


class Count(NamedTuple):
    number: int
    exact: bool  # if not, there are more than `number`


class Selection:
    """Reads the filters, or raises BadParameters. `also` names parameters that the caller reads."""

    def __init__(self, parameters: Parameters, visitor: Visitor = None, also: Collection[str] = ()) -> None:
        self.form = RecordFilters(parameters, also)
        self.values: dict[str, Any] = self.form.given()
        self.visitor = visitor

    def query_string(self, **changes: Any) -> str:
        """The filters as they go into a URL. A change to None removes one."""
        given = {name: self.form[name].data for name in self.values} | changes
        return urlencode(
            {name: _as_text(value) for name, value in given.items() if value is not None}, safe=","
        )

    @cached_property
    def search(self) -> Search | None:
        values = self.values
        if not values.keys() & WORD_FILTERS:
            return None
        return Search(
            visible_records(self.visitor, duplicates=True),
            values.get("q", ""),
            occupation=values.get("occupation", ""),
            village=values.get("village", ""),
            exact=values.get("exact", False),
            parishes=values.get("parish") or self._parishes_of_books(),
        )

    def records(self) -> QuerySet[Record]:
        """All the selected records, in no order."""
        return self._filtered.filter(self.search.condition()) if self.search else self._filtered.all()

    def table(self) -> tuple[QuerySet, Columns]:
        """The rows of a download, in order, and its columns."""
        # With words, the index finds the records and they are sorted; it must not read them all by id.
        by_id = F("id") + 0 if self.search else F("id")
        order = [YEAR_ORDER, by_id] if self.values.get("order") == "year" else [by_id]
        return self.records().order_by(*order), RECORD_COLUMNS

    def count(self, most: int = MOST_COUNTED) -> Count:
        """Counts up to `most`: counting millions takes seconds."""
        if self.search:
            number = self.search.count(self._filtered, most + 1)
        else:
            number = self._filtered.values("id")[: most + 1].count()
        return Count(min(number, most), number <= most)

    def page(self, cursor: str = "", size: int = PAGE_SIZE) -> Page:
        """One page of the records. `cursor` is empty, "last", or a page's `next` or `previous`."""
        try:
            after, back = Cursor.parse(cursor)
        except ValueError:
            raise bad_cursor() from None
        positions = self._positions(after, size + 1, back)
        has_more, positions = len(positions) > size, sorted(positions[:size])
        has_next, has_previous = (bool(after), has_more) if back else (has_more, bool(after))
        ranked = "q" in self.values and self.values.get("order") != "year"
        return Page(
            ids=[position.id for position in positions],
            visible=visible_records(self.visitor, duplicates=True),
            matches={p.id: Match(p.match).label for p in positions if ranked},
            next=str(Cursor(positions[-1], False)) if positions and has_next else None,
            previous=str(Cursor(positions[0], True)) if positions and has_previous else None,
        )

    @cached_property
    def _filtered(self) -> QuerySet[Record]:
        return visible_records(self.visitor, duplicates=True).filter(*self._conditions)

    @cached_property
    def _conditions(self) -> list[Q]:
        return list(conditions(self.values))

    @property
    def _parishes(self) -> list[str] | None:
        """The parishes that the filters keep to, by name, province or area; None if any will do."""
        tests = (
            test
            for condition in self._conditions
            for test in condition.children[:1]
            if len(condition) == 1 and not condition.negated
        )
        return min(
            (test[1] for test in tests if isinstance(test, tuple) and test[0] == "parish__in"),
            key=len,
            default=None,
        )

    def _parishes_of_books(self) -> list[str]:
        parishes = set(
            Book.objects.filter(id__in=self.values.get("book", [])).values_list("parish", flat=True)
        )
        return [] if None in parishes else sorted(parishes)

    def _positions(self, after: Position | None, size: int, back: bool) -> list[Position]:
        past, sign = ("lt", "-") if back else ("gt", "")
        if self.values.get("order") == "year":
            records = self.records().annotate(key=YEAR_ORDER).order_by(f"{sign}key", f"{sign}id")
            if after:
                later = Q((f"key__{past}", after.key)) | Q((f"id__{past}", after.id))
                records = records.filter(Q((f"key__{past}e", after.key)), later)
            return [Position(0, year, pk) for year, pk in records.values_list("key", "id")[:size]]
        if self.search:
            return self.search.positions(self._filtered, after, size, back)
        ids = ids_in_order(self._filtered, self._parishes, after and after.id, size, back)
        return [Position(0, 0, pk) for pk in ids]


def bad_cursor() -> BadParameters:
    return BadParameters({"cursor": [_("This is not a cursor that a page gave.")]})


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
