"""Says which parish each polygon of a boundary file belongs to."""

from collections.abc import Iterable, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from analysis.places import Places, folded, places_by_name
from analysis.projection import to_plane
from records.filters.provinces import FINLAND

# The gazetteer's points are today's centres, and may lie a little outside an old boundary.
FARTHEST_CENTRE_KM = 10


class Matcher:
    """A polygon must lie at its parish's centre. That also tells the many Koskis and Pyhäjärvis apart."""

    def __init__(self) -> None:
        places = [place for place in Places() if place.lies_in(FINLAND)]
        self._centres = {place.id: shapely.Point(place.x, place.y) for place in places}
        self._tree = shapely.STRtree(list(self._centres.values()))
        self._ids = list(self._centres)
        self._named = places_by_name(places)

    def match(self, shapes: Sequence[BaseGeometry], columns: Iterable[Sequence[object]]) -> list[str | None]:
        """By the column that names most parishes; failing that, by the only centre inside."""
        on_plane = [to_plane(shape).buffer(0) for shape in shapes]
        tried = [
            [self._by_name(str(name), shape) for name, shape in zip(column, on_plane, strict=True)]
            for column in columns
        ]
        best = max(tried, key=lambda found: len(set(found) - {None}), default=[None] * len(shapes))
        by_centre = [self._by_centre(shape) for shape in on_plane]
        return [
            named or (inside if inside not in best else None)
            for named, inside in zip(best, by_centre, strict=True)
        ]

    def _by_name(self, name: str, shape: BaseGeometry) -> str | None:
        name = folded(name)
        candidates = self._named.get(name, set()) | ({name.replace(" ", "-")} & self._centres.keys())
        km = {parish: shape.distance(self._centres[parish]) for parish in candidates}
        near = [parish for parish in sorted(candidates) if km[parish] <= FARTHEST_CENTRE_KM]
        # A bare Kuopio is the town's id, and also a name of its rural parish.
        return min(near, key=lambda parish: (km[parish], folded(parish) != name), default=None)

    def _by_centre(self, shape: BaseGeometry) -> str | None:
        inside = self._tree.query(shape, predicate="contains")
        return self._ids[inside[0]] if len(inside) == 1 else None
