"""The records that some filters select for some visitor: as a queryset, a count or pages."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import F, Q, QuerySet, Sum, TextField, Value
from django.db.models.expressions import Expression
from django.db.models.functions import Concat
from django.utils.translation import gettext as _

from records.domain.columns import RECORD_COLUMNS
from records.domain.tables import Column, Columns
from records.filters.listing import ids_in_order
from records.filters.parameters import BadParameters, Parameters
from records.filters.records import PERSONAL, RecordFilters, conditions, detail_conditions
from records.models import Book, Person, Record
from records.models.arrays import among, array_of
from records.models.columns import column_values
from records.models.prepared import Slot, prepared
from records.models.records import YEAR_ORDER
from records.search.engine import Search
from records.search.guesses import Scope
from records.search.lookups import any_of, with_person
from records.search.paging import Cursor, Page, Position
from records.search.query import WORD_FILTERS, Query
from records.search.terms import Match
from records.search.tokens import PARISH, quote
from records.store.visibility import Audience, Visitor, audience_of, visible_records, visible_words

PAGE_SIZE = 50
MOST_COUNTED = 1000
MOVERS = ("persons", "males", "females")
MATCH_COLUMNS = (
    Column("match", "string", "How the name matches: exact, form, prefix or similar."),
    Column("match_words", "string", "The same for each word asked for, or missing, unread or different."),
)


class Count(NamedTuple):
    number: int
    exact: bool  # if not, there are more than `number`


class Selection:
    """Reads the filters, or raises BadParameters. `also` names parameters that the caller reads."""

    def __init__(self, parameters: Parameters, visitor: Visitor = None, also: Collection[str] = ()) -> None:
        self.form = RecordFilters(parameters, also)
        self.values: dict[str, Any] = self.form.given()
        self.visitor = visitor
        self._kept: dict[int, list[tuple[int | None, ...]]] = {}

    def query_string(self, **changes: Any) -> str:
        """The filters as they go into a URL. A change to None removes one."""
        given = {name: self.form[name].data for name in self.values} | changes
        return urlencode(
            {name: _as_text(value) for name, value in given.items() if value is not None}, safe=","
        )

    @cached_property
    def query(self) -> Query | None:
        """The words that are asked for."""
        if not (asked := {name: text for name, text in self.values.items() if name in WORD_FILTERS}):
            return None
        parishes = self.values.get("parish") or self._parishes_of_books()
        books = Q(book__in=self.values["book"]) if "book" in self.values else Q()
        narrowed = (Q(parish__in=parishes) if parishes else Q()) & books & self._born_on_the_day
        lookups = [any_of([quote(PARISH + parish) for parish in parishes])] if parishes else []
        scope = Scope(visible_records(self.visitor, duplicates=True), lookups, narrowed or None)
        return Query(asked, self.values.get("exact", False), scope, visible_words(self.visitor))

    @cached_property
    def search(self) -> Search | None:
        return Search(self.query) if self.query else None

    @property
    def asks_name(self) -> bool:
        return bool(self.query and self.query.terms)

    def records(self) -> QuerySet[Record]:
        """All the selected records, in no order."""
        return self._filtered.filter(self.search.condition()) if self.search else self._filtered.all()

    def table(self) -> tuple[QuerySet, Columns]:
        """The rows of a download, in order, and its columns."""
        # With words, the index finds the records and they are sorted; it must not read them all by id.
        by_id = F("id") + 0 if self.search else F("id")
        first = [] if self._sort_key is None else [self._sort_key]
        return self.explained(self.records().order_by(*first, by_id), RECORD_COLUMNS)

    def explained(
        self, rows: QuerySet, columns: Columns, worst: Match = Match.PARTIAL
    ) -> tuple[QuerySet, Columns]:
        """Records or persons and their columns, with how each one matches if a name is asked for."""
        if not (self.query and self.asks_name):
            return rows, columns
        return rows.annotate(**self.query.explanation(rows.model is Person, worst)), columns + MATCH_COLUMNS

    def rows(self, page: Page) -> list[dict[str, Any]]:
        """A page's records by their columns, with the `explanations`."""
        names, explained = [column.name for column in RECORD_COLUMNS], self.explanations(page)
        found = _columns(audience_of(self.visitor), ids=array_of(page.ids))
        by_id = {row[0]: dict(zip(names, row, strict=True)) | explained.get(row[0], {}) for row in found}
        return [by_id[pk] for pk in page.ids if pk in by_id]

    def explanations(self, page: Page) -> dict[int, dict[str, str]]:
        """The `MATCH_COLUMNS` of a page's records, if a name is asked for."""
        if not (self.query and self.asks_name):
            return {}
        exact, names = Match.EXACT.label, [column.name for column in MATCH_COLUMNS]
        words = " ".join(f"{term.written}:{exact}" for term in self.query.terms)
        found = dict.fromkeys(page.ids, (exact, words))
        if others := [pk for pk in page.ids if page.matches.get(pk) != exact]:
            rows, _ = self.explained(Record.objects.filter(among("id", others)), (), page.worst)
            found |= {row[0]: row[1:] for row in rows.values_list("id", *names)}
        return {pk: dict(zip(names, own, strict=True)) for pk, own in found.items()}

    def count(self, most: int = MOST_COUNTED) -> Count:
        """Counts up to `most`: counting millions takes seconds."""
        listed = self._filtered.values("id")[: most + 1]
        number = len(self._found(most + 1)) if self.search else listed.count()
        return Count(min(number, most), number <= most)

    def movers(self) -> list[int]:
        """The sums of `MOVERS`. Ask only where the `count` is exact."""
        if self.search:
            return [sum(row[at] or 0 for row in self._found(MOST_COUNTED + 1)) for at in range(len(MOVERS))]
        return list(
            self._filtered.aggregate(**{f"all_{name}": Sum(name, default=0) for name in MOVERS}).values()
        )

    def _found(self, most: int) -> list[tuple[int | None, ...]]:
        """Kept, so that counting and summing take one search."""
        assert self.search
        if most not in self._kept:
            self._kept[most] = self.search.some(self._filtered, MOVERS, most)
        return self._kept[most]

    def page(self, cursor: str = "", size: int = PAGE_SIZE) -> Page:
        """One page of the records. `cursor` is empty, "last", or a page's `next` or `previous`."""
        try:
            after, back = Cursor.parse(cursor)
        except ValueError:
            raise bad_cursor() from None
        positions = self._positions(after, size + 1, back)
        has_more, positions = len(positions) > size, sorted(positions[:size])
        has_next, has_previous = (bool(after), has_more) if back else (has_more, bool(after))
        ranked = self.asks_name and self._sort_key is None
        return Page(
            ids=(ids := [position.id for position in positions]),
            load=lambda: _listed(audience_of(self.visitor), ids=array_of(ids)),
            matches={p.id: Match(p.match).label for p in positions if ranked},
            worst=self._worst(positions),
            next=str(Cursor(positions[-1], False)) if positions and has_next else None,
            previous=str(Cursor(positions[0], True)) if positions and has_previous else None,
        )

    @cached_property
    def _filtered(self) -> QuerySet[Record]:
        return visible_records(self.visitor, duplicates=True).filter(*self._conditions)

    @cached_property
    def _conditions(self) -> list[Q]:
        """With a name, sex and birth are those of whoever bears it. A date of birth is always anybody's."""
        personal = PERSONAL if self.asks_name else {"birth_date"}
        found = list(conditions({name: value for name, value in self.values.items() if name not in personal}))
        found += filter(None, [self._born_on_the_day])
        own = Q(*detail_conditions({name: value for name, value in self.values.items() if name in PERSONAL}))
        if self.query and self.asks_name and own:
            bearer = with_person(own & self.query.on_persons())
            # `q` also takes a whole entry, whose words are several people's.
            found.append(bearer if any(term.part for term in self.query.terms) else own | bearer)
        return found

    @property
    def _born_on_the_day(self) -> Q:
        if "birth_date" not in self.values:
            return Q()
        born = Person.objects.filter(*detail_conditions({"birth_date": self.values["birth_date"]}))
        return Q(id__in=born.values("record"))

    @cached_property
    def _sort_key(self) -> Expression | F | None:
        """What the rows are sorted by before their ids, if not by their match."""
        order = self.values.get("order")
        if order != "name":
            return YEAR_ORDER if order == "year" else None
        # Words that lie together in the alphabet must not be sought by reading its index from the start.
        terms = self.query.terms if self.query else []
        scattered = not self.query or (len(terms) == 1 and terms[0].groups and not terms[0].part)
        return F("name_order") if scattered else Concat("name_order", Value(""), output_field=TextField())

    def _worst(self, positions: list[Position]) -> Match:
        worst = Match(max((position.match for position in positions), default=0))
        return worst if self._sort_key is None and worst < Match.CLOSE else Match.PARTIAL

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
        books = self.values.get("book")
        parishes = set(Book.objects.filter(id__in=books).values_list("parish", flat=True) if books else ())
        return [] if None in parishes else sorted(parishes)

    def _positions(self, after: Position | None, size: int, back: bool) -> list[Position]:
        if after and isinstance(after.key, str) != (self.values.get("order") == "name"):
            raise bad_cursor()
        if self._sort_key is not None:
            return sorted_positions(self.records(), self._sort_key, after, size, back)
        if self.search:
            return self.search.positions(self._filtered, after, size, back)
        ids = ids_in_order(self._filtered, self._parishes, after and after.id, size, back)
        return [Position(0, 0, pk) for pk in ids]


@prepared
def _columns(audience: Audience, *, ids: Slot) -> QuerySet[Record, tuple[Any, ...]]:
    return column_values(visible_records(audience, duplicates=True).filter(among("id", ids)), RECORD_COLUMNS)


@prepared
def _listed(audience: Audience, *, ids: Slot) -> QuerySet[Record]:
    records = visible_records(audience, duplicates=True).filter(among("id", ids))
    unlisted = ("written", "cells", "boxes", "probabilities", "place_candidates")
    return records.defer(*unlisted).annotate(made_up=F("book__made_up"))


def sorted_positions(
    rows: QuerySet, key: Expression | F, after: Position | None, size: int, back: bool
) -> list[Position]:
    """The next rows in the order of a key, and then of id."""
    past, sign = ("lt", "-") if back else ("gt", "")
    rows = rows.annotate(key=key).order_by(f"{sign}key", f"{sign}id")
    if after:
        later = Q((f"key__{past}", after.key)) | Q((f"id__{past}", after.id))
        rows = rows.filter(Q((f"key__{past}e", after.key)), later)
    return [Position(0, *row) for row in rows.values_list("key", "id")[:size]]


def bad_cursor() -> BadParameters:
    return BadParameters({"cursor": [_("This is not a cursor that a page gave.")]})


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
