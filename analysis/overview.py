"""The home page's map: plain SVG, so that the first page needs no Plotly."""

from functools import cache
from math import sqrt
from typing import Any

import shapely
from django.db.models import Sum
from django.urls import reverse

from analysis.boundaries.basemap import finland, layers
from analysis.models import Tally
from analysis.places import Place, Places
from analysis.projection import rings
from analysis.summaries.counts import Window
from analysis.summaries.topics import Topic
from records.filters.provinces import FINLAND
from records.store.visibility import Visitor

TOLERANCE_KM = 1.5
SMALLEST_LAKE_KM2 = 150
SMALLEST_RADIUS_KM, LARGEST_RADIUS_KM = 4.5, 15
NAME_WIDTH_KM, NAME_HEIGHT_KM = 130, 24
MOST_NAMED = 12  # with more parishes than this, their names would hide one another


def overview(visitor: Visitor) -> dict[str, Any]:
    sizes = dict(
        Tally.objects.filter(area=FINLAND, topic=Topic.PARISH, latest_year__lte=Window.of(visitor).latest)
        .values_list("key")
        .annotate(Sum("records"))
    )
    places, largest = Places(), max(sizes.values(), default=1)
    parishes = []
    named: list[tuple[Place, int]] = []
    for parish, records in sorted(sizes.items(), key=lambda size: -size[1]):
        place = places[parish]
        side = _free_side(place, [places[other] for other in sizes], named) if len(sizes) <= MOST_NAMED else 0
        if side:
            named.append((place, side))
        parishes.append(
            {
                "name": place.name,
                "side": side,
                "url": reverse("parish", args=[parish]),
                "records": records,
                "at": f"{place.x} {-place.y}",
                "radius": f"{max(LARGEST_RADIUS_KM * sqrt(records / largest), SMALLEST_RADIUS_KM):.1f}",
            }
        )
    return drawing() | {"parishes": parishes}


def _free_side(place: Place, dots: list[Place], named: list[tuple[Place, int]]) -> int:
    """Where its name covers no dot and no other name: 1 is east, -1 west, and 0 nowhere."""
    half = NAME_WIDTH_KM / 2
    taken = [(dot.x, dot.y, 0.0) for dot in dots if dot is not place]
    taken += [(other.x + side * half, other.y, half) for other, side in named]
    for side in (1, -1):
        centre = place.x + side * half
        if all(abs(centre - x) > half + reach or abs(place.y - y) > NAME_HEIGHT_KM for x, y, reach in taken):
            return side
    return 0


@cache
def drawing() -> dict[str, str]:
    land = finland().simplify(TOLERANCE_KM)
    lakes = [shapely.Polygon(ring).buffer(0) for ring in layers()["lakes"]]
    large = shapely.union_all([lake for lake in lakes if lake.area > SMALLEST_LAKE_KM2])
    west, south, east, north = land.buffer(LARGEST_RADIUS_KM).bounds
    return {
        "box": f"{west:.0f} {-north:.0f} {east - west:.0f} {north - south:.0f}",
        "land": _path((finland() - large).simplify(TOLERANCE_KM)),
    }


def _path(shape: shapely.Geometry) -> str:
    return "".join("M" + " ".join(f"{x:.0f} {-y:.0f}" for x, y in ring) + "z" for ring in rings(shape))
