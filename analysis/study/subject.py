"""What a study is about: a parish or an area, some years, and how movers are counted."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
from django import forms
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from analysis.coverage.areas import AreaCoverage, AreaYear
from analysis.coverage.parishes import DIRECTIONS as SIDES
from analysis.coverage.parishes import YEARS
from analysis.coverage.states import GAPS, LABELS, WORST_FIRST, State, seen
from analysis.coverage.table import Coverage, shown_states
from analysis.places import Places, Shown
from analysis.populations.table import Populations
from analysis.study.wording import percent
from analysis.summaries.counts import AreaCounts, Counts, RowCounts, Window, parish_rows
from analysis.summaries.moves import Move, read_moves
from analysis.summaries.precedence import judged, ranks_for
from analysis.summaries.topics import MEASURES, Count, Row, Topic, count_for_areas, count_for_parish
from records.filters.fields import FlagField, choice, number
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
    *("hisco", "hisclass", "occupation_status", "hisco_relation"),
    *("birth_date", "birth_year", "birth_year_min", "birth_year_max", "birth_place"),
}
ONCE = {"stage": "usable", "counted": "true"}  # the records that an area counts
BETWEEN_PARISHES = ONCE | {"within_parish": "false"}  # those that are some place's gain or loss
MOST_NARROWED = 50_000  # records, which are counted one by one
MAP_STATE = ("map_from", "map_to", "zoom", "map_view")


class Year(NamedTuple):
    state: State
    label: str


Years = dict[str, dict[int, Year]]  # by series and year


class View(StrictForm):
    """What the URL says besides the filters."""

    measure = choice(gettext_lazy("Count"), "", UNITS)
    towns = choice(gettext_lazy("A town and its rural parish"), "", TOWNS)
    map_from = number(gettext_lazy("First year on the map"), "")
    map_to = number(gettext_lazy("Last year on the map"), "")
    zoom = choice(gettext_lazy("View of the map"), "", {"near": "near", "country": "country"})
    # The middle and the size, in kilometres on the maps' plane.
    map_view = forms.RegexField(r"^(-?\d{1,5},){2}[1-9]\d{0,4},[1-9]\d{0,4}\Z", label=zoom.label)
    lives = FlagField(label=gettext_lazy("Return and repeat migration"))
    download = forms.SlugField(label=gettext_lazy("Download"), max_length=40)  # a chart's id


class Study(ABC):
    """Raises BadParameters. Links begin with `site`; with None there is no portal to link to."""

    id: str
    name: str
    series: dict[str, str]  # and their names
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
    def books(self) -> Coverage: ...

    @property
    @abstractmethod
    def coverage(self) -> Years: ...

    @property
    @abstractmethod
    def years_with_books(self) -> list[int]:
        """Of its own, whichever years were asked for."""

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
        allowed = self.window.within(YEARS)
        known = [y for y in (*self.years_with_books, *(year for _, year in self.by_year)) if y in allowed]
        if not known:
            return range(0)
        given = self.selection.values
        return range(
            allowed.start if "year_min" in given else min(known),
            allowed.stop if "year_max" in given else max(known) + 1,
        )

    @cached_property
    def populations(self) -> Populations:
        return Populations()

    @property
    def unit(self) -> str:
        return str(UNITS[self.measure])

    def counting(self, measure: str) -> "Study":
        other = copy(self)
        other.measure = measure
        return other

    def year(self, series: str, year: int) -> Year:
        return self.coverage[series][year]

    def zero(self, *series: str) -> int | None:
        """What a breakdown of these series shows for a category without moves."""
        return 0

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
        moves = read_moves(selection.records(), self.places)
        return judged(moves, ranks_for(moves))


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
    def books(self) -> Coverage:
        return Coverage([self.id], self.visitor)

    @cached_property
    def years_with_books(self) -> list[int]:
        return self.books.years_with_books()

    @cached_property
    def coverage(self) -> Years:
        years = {state: Year(state, str(label)) for state, label in LABELS.items()}
        (codes,) = self.books.during(self.years)["state"]
        found: Years = {direction: {} for direction in SIDES}
        for direction, each in zip(SIDES, codes.tolist(), strict=True):
            for year, code in zip(self.years, each, strict=True):
                # Staff see entries that the stored states, which are the public's, leave out.
                unaccounted = WORST_FIRST[code] in GAPS and (direction, year) in self.by_year
                found[direction][year] = years[State.PARTIAL if unaccounted else WORST_FIRST[code]]
        return found

    @cached_property
    def shown(self) -> Shown:
        return Shown(self.places, self.joined, home=self.id)

    def moves(self, *series: str) -> dict[str, Any]:
        return self.own_books | ({"direction": series[0]} if len(series) == 1 else {"known": "direction"})

    def other_end(self, series: str, place_ids: list[str]) -> dict[str, Any]:
        return {"place": place_ids}


class AreaStudy(Study):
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
    def books(self) -> Coverage:
        """The whole country's, since a route is covered by either end."""
        return Coverage((place.id for place in self.places), self.visitor)

    @cached_property
    def years_with_books(self) -> list[int]:
        return self.books.years_with_books(self.inside)

    @cached_property
    def covered(self) -> AreaCoverage:
        return AreaCoverage(self.books, self.years, self.places, self.populations)

    @cached_property
    def parishes_read(self) -> tuple[int, int]:
        return self.covered.parishes_read(self.id)

    @cached_property
    def inside(self) -> set[str]:
        return {place.id for place in self.places if place.lies_in(self.id)}

    @cached_property
    def coverage(self) -> Years:
        labels = {state: str(label) for state, label in LABELS.items()}
        parishes, people = _("Books of %(read)s of %(total)s parishes"), _("%(percent)s%% of the population")

        def year(own: AreaYear, has_moves: bool) -> Year:
            state = seen(own.state, has_moves)
            if not own.parishes:
                return Year(state, labels[state])
            said = f"{labels[state]}. " + parishes % {"read": own.parishes, "total": own.total}
            return Year(
                state, f"{said}, {people % {'percent': percent(own.share, 1)}}" if own.of_people else said
            )

        return {
            series: {
                at: year(own, (series, at) in self.by_year)
                for at, own in self.covered.by_year(self.id, series).items()
            }
            for series in self.series
        }

    @cached_property
    def shown(self) -> Shown:
        return Shown(self.places, self.joined)

    def zero(self, *series: str) -> int | None:
        """Which distances or kinds of place an area has depends on whose books are read."""
        return (
            0 if all(y.state == State.READ for name in series for y in self.coverage[name].values()) else None
        )

    def states_of(self, shown_ids: Sequence[str]) -> np.ndarray:
        """The codes of places' states as sources for routes, by place, direction and year."""
        return shown_states(self.covered.route_states, self.books.index, shown_ids, self.shown)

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
        [
            _parameter(name, tuple(value) if type(value) is list else value)
            for name, value in filters.items()
            if value is not None and value != ""
        ]
    )


@lru_cache(maxsize=4096, typed=True)  # a page has thousands of links, made of the same few parts
def _parameter(name: str, value: Any) -> str:
    text = ",".join(value) if isinstance(value, tuple) else str(value)
    return f"{name}={quote(text, safe=',')}"
