"""What a study is about: a parish or an area, some years, and how movers are counted."""

from abc import ABC, abstractmethod
from collections import defaultdict
from copy import copy
from functools import cache, cached_property, lru_cache
from typing import Any
from urllib.parse import quote

from django import forms
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from analysis.coverage.books import State
from analysis.coverage.years import AREA_LABELS, LABELS, Year, Years, area_years, parish_years, parishes_read
from analysis.places import Places, Shown
from analysis.summaries.counts import AreaCounts, Counts, RowCounts, Window, parish_rows
from analysis.summaries.moves import Move, read_moves
from analysis.summaries.topics import MEASURES, Count, Row, Topic, count_for_areas, count_for_parish
from records.filters.fields import choice, number
from records.filters.parameters import BadParameters, Parameters, StrictForm
from records.filters.provinces import AREAS, FINLAND
from records.filters.records import DIRECTIONS, RecordFilters
from records.filters.selection import Selection
from records.store.visibility import Visitor

UNITS = {
    "persons": gettext_lazy("Persons"),
    "records": gettext_lazy("Records"),
    "males": gettext_lazy("Males"),
    "females": gettext_lazy("Females"),
}
TOWNS = {"joined": gettext_lazy("As one place"), "apart": gettext_lazy("Apart")}
# The other filters are the charts' own axes.
NARROWING = {
    *("q", "exact", "sex", "occupation", "village"),
    *("birth_date", "birth_year", "birth_year_min", "birth_year_max", "birth_place"),
}
ONCE = {"stage": "usable", "repeats": "exclude"}  # the records that an area counts
MOST_NARROWED = 50_000  # records, which are counted one by one
EARLIEST_YEAR, LATEST_YEAR = 1600, 2100  # of an axis


class View(StrictForm):
    """What the URL says besides the filters."""

    measure = choice(gettext_lazy("Count"), "", UNITS)
    towns = choice(gettext_lazy("A town and its rural parish"), "", TOWNS)
    map_from = number(gettext_lazy("From year"), "")
    map_to = number(gettext_lazy("To year"), "")
    zoom = forms.ChoiceField(choices=[("near", "near"), ("country", "country")])


class Study(ABC):
    """Raises BadParameters. Links begin with `site`; with None there is no portal to link to."""

    id: str
    name: str
    series: dict[str, str]  # and their names
    labels = LABELS  # of the years' states
    own_books: dict[str, str]  # the filter for the books that are kept there

    def __init__(
        self, parameters: Parameters, visitor: Visitor, places: Places, site: str | None = ""
    ) -> None:
        self.view = View(parameters, also=RecordFilters.base_fields).given()
        self.selection = Selection(parameters, visitor, also=View.base_fields)
        values = self.selection.values
        if refused := values.keys() - NARROWING - {"year_min", "year_max"}:
            raise BadParameters({name: [_("A study cannot be narrowed by this filter.")] for name in refused})
        self.visitor, self.places = visitor, places
        self.window = Window.of(visitor, values.get("year_min"), values.get("year_max"))
        self.narrowing = {name: self.selection.form[name].data for name in values if name in NARROWING}
        self.measure = self.view.get("measure", "persons")
        self.joined = self.view.get("towns") != "apart"
        self.linked = site is not None
        self.address = (site or "") + reverse("search")
        self.total = cache(lambda topic: self.counts.total(topic))

    @property
    @abstractmethod
    def counts(self) -> Counts: ...

    @property
    @abstractmethod
    def coverage(self) -> Years: ...

    @property
    @abstractmethod
    def shown(self) -> Shown: ...

    @abstractmethod
    def moves(self, *series: str) -> dict[str, Any]:
        """The filters for the moves of these series."""

    @abstractmethod
    def other_end(self, series: str, place_ids: list[str]) -> dict[str, Any]:
        """The filter for where the moves of a series start or end."""

    @cached_property
    def by_year(self) -> dict[tuple[str, int], Count]:
        return {(series, year): count for (series, _, year), count in self.counts.yearly(Topic.MOVES).items()}

    @cached_property
    def years(self) -> range:
        """Every year from the first to the last that was asked for, or else that a book covers."""
        known = {year for years in self.coverage.values() for year in years} | {y for _, y in self.by_year}
        known = {
            year for year in known if self.window.first <= year <= min(self.window.last, self.window.latest)
        }
        if not known:
            return range(0)
        first = max(self.selection.values.get("year_min", min(known)), EARLIEST_YEAR)
        last = min(self.selection.values.get("year_max", max(known)), self.window.latest, LATEST_YEAR)
        return range(min(first, *known), max(last, *known) + 1)

    @property
    def unit(self) -> str:
        return str(UNITS[self.measure])

    def counting(self, measure: str) -> "Study":
        other = copy(self)
        other.measure = measure
        return other

    def year(self, series: str, year: int) -> Year:
        return self.coverage[series].get(year) or Year(State.NO_BOOK, str(LABELS[State.NO_BOOK]))

    def value(self, count: Count | None) -> int:
        return count[MEASURES.index(self.measure)] if count else 0

    def filters(self, **more: Any) -> dict[str, Any]:
        """The study's own filters and some more. None takes one away."""
        span = {"year_min": self.years[0], "year_max": self.years[-1]} if self.years else {}
        movers = {"males": "male", "females": "female"}.get(self.measure)
        return self.narrowing | span | {"movers": movers} | more

    def link(self, filters: dict[str, Any], **more: Any) -> str:
        return f"{self.address}?{query(self.filters(**filters | more))}"

    def narrowed_moves(self, **subject: str) -> dict[Move, int]:
        """Filters that no summary knows are answered from the records."""
        selection = Selection(self.narrowing | subject | {"duplicates": "include"}, self.visitor)
        if not selection.count(MOST_NARROWED).exact:
            said = _("More than %(most)s records match. Narrow the selection further.") % {
                "most": MOST_NARROWED
            }
            raise BadParameters({next(iter(self.narrowing)): [said]})
        return read_moves(selection.records(), self.places)


class ParishStudy(Study):
    def __init__(self, parish_id: str, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.id, self.name = parish_id, self.places[parish_id].name
        self.series = {direction: str(name) for direction, name in DIRECTIONS.items()}
        self.own_books = {"parish": parish_id}
        self._rows = parish_rows([parish_id])

    @cached_property
    def counts(self) -> Counts:
        if not self.narrowing:
            return RowCounts(self._rows, self.window)
        return RowCounts(count_for_parish(self.narrowed_moves(parish=self.id)).__getitem__, self.window)

    @cached_property
    def coverage(self) -> Years:
        return parish_years(self.id, RowCounts(self._rows, Window.of(self.visitor)))

    @cached_property
    def shown(self) -> Shown:
        return Shown(self.places, self.joined, home=self.id)

    def moves(self, *series: str) -> dict[str, Any]:
        return self.own_books | ({"direction": series[0]} if len(series) == 1 else {"known": "direction"})

    def other_end(self, series: str, place_ids: list[str]) -> dict[str, Any]:
        return {"place": place_ids}


class AreaStudy(Study):
    labels = AREA_LABELS

    def __init__(self, area: str, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.id, self.name = area, str(AREAS[area])
        self.own_books = {} if area == FINLAND else {"province": area}
        self.series = (
            {
                "within": _("Moves within Finland"),
                "in": _("Arrivals from abroad"),
                "out": _("Departures abroad"),
            }
            if area == FINLAND
            else {
                "within": _("Moves within the province"),
                "in": _("Arrivals from elsewhere"),
                "out": _("Departures elsewhere"),
            }
        )

    @cached_property
    def counts(self) -> Counts:
        return self._counts_of(self.id)

    @cached_property
    def country(self) -> Counts:
        """Holds at least the moves that touch this area."""
        return self._counts_of(FINLAND)

    @cached_property
    def parishes_read(self) -> dict[str, set[int]]:
        return parishes_read()

    @cached_property
    def with_books(self) -> set[str]:
        """The parishes, anywhere, whose books have entries of the study's years."""
        return {parish for parish, years in self.parishes_read.items() if not years.isdisjoint(self.years)}

    @cached_property
    def inside(self) -> set[str]:
        return {place.id for place in self.places if place.lies_in(self.id)}

    @cached_property
    def coverage(self) -> Years:
        years = area_years(self.id, self.places, self.parishes_read, {year for _, year in self.by_year})
        return dict.fromkeys(self.series, years)

    @cached_property
    def shown(self) -> Shown:
        return Shown(self.places, self.joined)

    def moves(self, *series: str) -> dict[str, Any]:
        return {"area": self.id, "crossing": series} | ONCE

    def other_end(self, series: str, place_ids: list[str]) -> dict[str, Any]:
        return {"origin" if series == "in" else "destination": place_ids}

    def _counts_of(self, area: str) -> Counts:
        if not self.narrowing:
            return AreaCounts(area, self.window)
        return RowCounts(lambda topic: self._narrowed_rows[area, topic], self.window)

    @cached_property
    def _narrowed_rows(self) -> dict[tuple[str, str], list[Row]]:
        moves = self.narrowed_moves() if self.id == FINLAND else self.narrowed_moves(area=self.id)
        rows: dict[tuple[str, str], list[Any]] = defaultdict(list)
        for (area, topic, *key), count in count_for_areas(moves).items():
            rows[area, topic].append((*key, *count))
        return rows


def query(filters: dict[str, Any]) -> str:
    return "&".join(
        _parameter(name, tuple(value) if isinstance(value, list) else value)
        for name, value in filters.items()
        if value not in (None, "")
    )


@lru_cache(maxsize=4096, typed=True)  # a page has thousands of links, made of the same few parts
def _parameter(name: str, value: Any) -> str:
    text = ",".join(value) if isinstance(value, tuple) else str(value)
    return f"{name}={quote(text, safe=',')}"
