"""Any selection of records by origin and destination."""

from typing import Any

from django.db.models import Q, QuerySet

from analysis.flows.sources import YEAR_FILTERS, grouped, summaries, window
from analysis.places import Places, Shown
from analysis.summaries.counts import AreaCounts
from analysis.summaries.routes import Route, all_routes, largest_routes, ranked
from analysis.summaries.topics import Count, Topic
from records.filters.counting import OUTRANKED
from records.filters.provinces import ABROAD, FINLAND
from records.filters.selection import Selection
from records.models import Record

# These keep one sighting of a move and drop the other, so nothing is seen twice.
ONE_SIDED = {"direction", "place", "place_kind", "book", "opening", "household", "counted"}


class Routes:
    """The selection's usable records by origin and destination.

    Where the books of both ends are selected, each year of a route is counted from one of them.
    """

    def __init__(self, selection: Selection, shown: Shown) -> None:
        self.selection, self.shown = selection, shown
        self.area = selection.values.get("area")
        self._both_sides = _parishes_on_both_sides(selection.values, shown.places)

    @property
    def tallies(self) -> AreaCounts | None:
        """The country's, if they hold the selection's routes: those with an end in `area`, or all."""
        if self.selection.values.keys() <= YEAR_FILTERS | {"area"} and self.area != ABROAD:
            return AreaCounts(FINLAND, window(self.selection))
        return None

    def records(self) -> QuerySet[Record]:
        usable = self.selection.records().exclude(
            Q(year=None) | Q(direction="") | Q(place=None) | Q(parish=None)
        )
        return usable.exclude(OUTRANKED, place__in=self._both_sides) if self._both_sides else usable

    def largest(self, most: int | None = None) -> list[Route]:
        values, area, places = self.selection.values, self.area, self.shown.places
        if country := self.tallies:
            if most and area != FINLAND:
                return largest_routes(country, self.shown, "persons", most, area or FINLAND)
            found = [
                r for r in all_routes(country) if not area or any(places[end].lies_in(area) for end in r[:2])
            ]
        elif len(values.get("parish", [])) == 1 and (counts := summaries(self.selection, also={"direction"})):
            (parish,), by_place = values["parish"], counts.total(Topic.PLACE)
            found = [
                _route(parish, place, direction, count)
                for (direction, place), count in by_place.items()
                if place != parish and direction == values.get("direction", direction)
            ]
            if any(place == parish for _direction, place in by_place):  # it may be in both of the lists
                found += _counted(self.records().filter(place=parish))
        else:
            found = _counted(self.records())
        return ranked(found, self.shown, "persons")[:most]

    def filters(self, origin: str, destination: str) -> dict[str, Any]:
        """What to add to the selection to list one route's records."""
        given = self.selection.values
        members = {
            name: [place for place in self.shown.members(end) if place in given.get(name, [place])]
            for name, end in (("origin", origin), ("destination", destination))
        }
        once = self._both_sides.issuperset(members["origin"] + members["destination"])
        dated = {"known": sorted({*given.get("known", []), "year"})}
        return members | dated | ({"counted": "true"} if once else {})


def _route(parish: str, place: str, direction: str, count: Count) -> Route:
    return Route(parish, place, count) if direction == "out" else Route(place, parish, count)


def _counted(records: QuerySet[Record]) -> list[Route]:
    groups = grouped(records, "parish", "place", "direction")
    return [_route(parish, place, direction, count) for parish, place, direction, *count in groups]


def _parishes_on_both_sides(values: dict[str, Any], places: Places) -> set[str]:
    return set() if values.keys() & ONE_SIDED else set(selected_parishes(values, places))


def selected_parishes(values: dict[str, Any], places: Places) -> list[str]:
    """Those whose books the filters keep."""
    return sorted(
        place.id
        for place in places
        if place.id in values.get("parish", [place.id])
        and place.province == values.get("province", place.province)
    )
