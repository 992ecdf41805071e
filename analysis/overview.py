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
from records.provinces import FINLAND
from records.visibility import Visitor

TOLERANCE_KM = 1.5
SMALLEST_LAKE_KM2 = 150
SMALLEST_RADIUS_KM, LARGEST_RADIUS_KM = 4.5, 15
NAME_WIDTH_KM, NAME_HEIGHT_KM = 150, 28
MOST_NAMED = 12  # with more parishes than this, their names would hide one another


def overview(visitor: Visitor) -> dict[str, Any]:
    sizes = dict(
        Tally.objects.filter(area=FINLAND, topic=Topic.PARISH, latest_year__lte=Window.of(visitor).latest)
        .values_list("key")
        .annotate(Sum("records"))
    )
    places, largest = Places(), max(sizes.values(), default=1)
    parishes = []
    named: list[Place] = []
    for parish, records in sorted(sizes.items(), key=lambda size: -size[1]):
        place = places[parish]
        if len(sizes) <= MOST_NAMED and all(_apart(place, other) for other in named):
            named.append(place)
        parishes.append(
            {
                "name": place.name,
                "named": place in named,
                "url": reverse("parish", args=[parish]),
                "records": records,
                "at": f"{place.x} {-place.y}",
                "radius": f"{max(LARGEST_RADIUS_KM * sqrt(records / largest), SMALLEST_RADIUS_KM):.1f}",
            }
        )
    return _drawing() | {"parishes": parishes}


def _apart(one: Place, other: Place) -> bool:
    return abs(one.x - other.x) > NAME_WIDTH_KM or abs(one.y - other.y) > NAME_HEIGHT_KM


@cache
def _drawing() -> dict[str, str]:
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
