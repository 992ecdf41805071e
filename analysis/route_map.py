"""The map of one person's moves: plain SVG, like the home page's."""

from collections import Counter
from collections.abc import Sequence
from math import hypot
from typing import Any

from analysis.overview import drawing
from analysis.projection import PLANE
from records.models import Parish
from records.pages.wording import place_name

SIDE = 100  # of the picture, in its own units
LEAST_SIDE_KM, MARGIN = 180, 1.7
DOT, BEND, LABEL_ROOM = 2.2, 0.22, 14

Point = tuple[float, float]


def route_map(moves: Sequence[tuple[Parish | None, Parish | None]]) -> dict[str, Any] | None:
    """Moves are numbered as given. A place whose point only marks a country is left out."""
    places = [
        place
        for place in dict.fromkeys(end for move in moves for end in move)
        if place and not place.symbolic
    ]
    if not places:
        return None
    xs, ys = zip(*map(_on_plane, places), strict=True)
    scale = SIDE / max(LEAST_SIDE_KM, MARGIN * (max(xs) - min(xs)), MARGIN * (max(ys) - min(ys)))
    left, top = (SIDE / 2 - scale * (min(axis) + max(axis)) / 2 for axis in (xs, ys))

    def point(place: Parish) -> Point:
        x, y = _on_plane(place)
        return left + scale * x, top + scale * y

    at, times, arrows = {place: point(place) for place in places}, Counter[tuple](), []
    for number, (origin, destination) in enumerate(moves, 1):
        if origin and destination and origin in at and destination in at and at[origin] != at[destination]:
            times[origin, destination] += 1
            arrows.append(
                _arrow(at[origin], at[destination], times[origin, destination]) | {"number": number}
            )
    towns: dict[Parish, Point] = {}
    for town in Parish.objects.filter(kind="town"):  # to find one's bearings by
        x, y = point(town)
        free = all(abs(x - a) > 2 * LABEL_ROOM or abs(y - b) > LABEL_ROOM for a, b in (at | towns).values())
        if free and LABEL_ROOM < x < SIDE - LABEL_ROOM and LABEL_ROOM / 2 < y < SIDE - LABEL_ROOM / 2:
            towns[town] = x, y
    return {
        "land": drawing()["land"],
        "transform": f"translate({left:.2f} {top:.2f}) scale({scale:.4f})",
        "arrows": arrows,
        "places": [_dot(place, *at[place]) for place in places],
        "towns": [_dot(town, *towns[town]) for town in towns],
    }


def _on_plane(place: Parish) -> Point:
    x, y = PLANE(place.point.x, place.point.y)
    return x, -y


def _dot(place: Parish, x: float, y: float) -> dict[str, Any]:
    """Its name is on the side away from the middle, where the arrows are."""
    return {"name": place_name(place), "at": f"{x:.1f} {y:.1f}", "below": y > SIDE / 2}


def _arrow(start: Point, end: Point, time: int) -> dict[str, Any]:
    """It bends to its left, so that a return is beside it, and further each time that the way is gone."""
    (x, y), (dx, dy) = start, (end[0] - start[0], end[1] - start[1])
    bend = time * max(BEND, 3 * DOT / hypot(dx, dy))
    control = x + dx / 2 + dy * bend, y + dy / 2 - dx * bend
    short = DOT / hypot(control[0] - end[0], control[1] - end[1])
    tip = [own + short * (pull - own) for own, pull in zip(end, control, strict=True)]
    return {
        "path": "M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}".format(*start, *control, *tip),
        "middle": f"{x + dx / 2 + dy * bend / 2:.1f} {y + dy / 2 - dx * bend / 2:.1f}",
    }
