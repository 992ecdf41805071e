"""The shipped basemap: rings of `finland`, `abroad` and `lakes` on the maps' plane."""

import json
from functools import cache
from pathlib import Path

import shapely
from django.contrib.staticfiles import finders
from shapely.geometry.base import BaseGeometry

from analysis.projection import Ring


def static_file(name: str) -> Path:
    return Path(str(finders.find(name)))


@cache
def layers() -> dict[str, list[Ring]]:
    return json.loads(static_file("analysis/basemap.json").read_bytes())


@cache
def finland() -> BaseGeometry:
    """The land, lakes but Ladoga included, within the borders of 1920 to 1940."""
    return shapely.union_all([shapely.Polygon(ring).buffer(0) for ring in layers()["finland"]])
