"""Flows for any selection of records: from the summaries where they can answer, else from the records."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Count as Rows
from django.db.models import Q, QuerySet, Sum

from analysis.places import Places, Shown
from analysis.summaries.counts import AreaCounts, Counts, RowCounts, Window, parish_rows
from analysis.summaries.moves import NO_YEAR, UNBOUNDED
from analysis.summaries.routes import Route, all_routes, largest_routes, ranked
from analysis.summaries.topics import Count, Topic, added
from records.filters.moves import IS_REPEAT
from records.filters.provinces import FINLAND
from records.filters.selection import Selection
from records.models import Record

YEARS = {"year_min", "year_max"}
# These keep one sighting of a move and drop the other, so nothing is seen twice.
ONE_SIDED = {"direction", "place", "place_kind", "book", "opening", "household", "repeats"}


class Annual(NamedTuple):
    year: int | None
    direction: str
    counted: Count


def annual(selection: Selection) -> list[Annual]:
    """Every record of the selection is in one row, those of unknown year or direction too."""
    values = selection.values
    if counts := _summaries(selection, also={"direction"}):
        groups = defaultdict(list)
        for (direction, stage, year), count in counts.yearly(Topic.STAGE).items():
            if stage != "duplicate" and direction == values.get("direction", direction):
                groups[year, direction].append(count)
        rows = [
            Annual(None if year == NO_YEAR else year, way, added(each))
            for (year, way), each in groups.items()
        ]
    else:
        rows = [
            Annual(year, way, count)
            for year, way, *count in _grouped(selection.records(), "year", "direction")
        ]
    return sorted(rows, key=lambda row: (row.year or UNBOUNDED, row.direction))


class Routes:
    """The selection's usable records by origin and destination.

    Where the books of both ends are selected, a move that both entered counts once.
    """

    def __init__(self, selection: Selection, shown: Shown) -> None:
        self.selection, self.shown = selection, shown
        self._both_sides = _parishes_on_both_sides(selection.values, shown.places)

    def largest(self, most: int | None = None) -> list[Route]:
        values = self.selection.values
        if values.keys() <= YEARS | {"area"} and values.get("area") != "abroad":
            country, area = AreaCounts(FINLAND, _window(self.selection)), values.get("area")
            if most and area != FINLAND:
                return largest_routes(country, self.shown, "persons", most, area or FINLAND)
            places = self.shown.places
            found = [
                r for r in all_routes(country) if not area or any(places[end].lies_in(area) for end in r[:2])
            ]
        elif len(values.get("parish", [])) == 1 and (
            counts := _summaries(self.selection, also={"direction"})
        ):
            found = [
                _route(values["parish"][0], place, direction, count)
                for (direction, place), count in counts.total(Topic.PLACE).items()
                if direction == values.get("direction", direction)
            ]
        else:
            usable = self.selection.records().exclude(
                Q(year=None) | Q(direction="") | Q(place=None) | Q(parish=None)
            )
            if self._both_sides:
                usable = usable.exclude(IS_REPEAT, place__in=self._both_sides)
            groups = _grouped(usable, "parish", "place", "direction")
            found = [_route(parish, place, direction, count) for parish, place, direction, *count in groups]
        return ranked(found, self.shown, "persons")[:most]

    def filters(self, route: Route) -> dict[str, Any]:
        """What to add to the selection to list one route's records."""
        ends = {"origin": route.origin, "destination": route.destination}
        given = self.selection.values
        members = {
            name: [place for place in self.shown.members(end) if place in given.get(name, [place])]
            for name, end in ends.items()
        }
        once = self._both_sides.issuperset(members["origin"] + members["destination"])
        return (
            members
            | {"known": sorted({*given.get("known", []), "year"})}
            | ({"repeats": "exclude"} if once else {})
        )


def _parishes_on_both_sides(values: dict[str, Any], places: Places) -> set[str]:
    if values.keys() & ONE_SIDED or len(values.get("parish", [])) == 1:
        return set()
    return {
        place.id
        for place in places
        if place.id in values.get("parish", [place.id])
        and place.province == values.get("province", place.province)
    }


def _summaries(selection: Selection, also: Collection[str]) -> Counts | None:
    values = selection.values
    others = values.keys() - YEARS - set(also)
    if others == {"parish"}:
        return RowCounts(parish_rows(values["parish"]), _window(selection))
    return AreaCounts(values.get("province", FINLAND), _window(selection)) if others <= {"province"} else None


def _window(selection: Selection) -> Window:
    return Window.of(selection.visitor, selection.values.get("year_min"), selection.values.get("year_max"))


def _grouped(records: QuerySet[Record], *fields: str) -> QuerySet[Record, Any]:
    sums = {f"all_{name}": Sum(name, default=0) for name in ("persons", "males", "females")}
    return records.order_by().values_list(*fields).annotate(all_records=Rows("*"), **sums)


def _route(parish: str, place: str, direction: str, count: Count) -> Route:
    return Route(parish, place, count) if direction == "out" else Route(place, parish, count)
