"""Takes parishes' areas from a GeoJSON, GeoPackage or Shapefile in any coordinate system."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import geopandas
import numpy as np
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj.exceptions import ProjError
from shapely.geometry.base import BaseGeometry

from analysis.boundaries.areas import store_areas
from analysis.boundaries.matching import Matcher
from analysis.projection import polygons

# GDAL goes by content, and some formats that it knows fetch from other files and hosts.
DRIVERS = {".geojson": "GeoJSON", ".gpkg": "GPKG", ".shp": "ESRI Shapefile"}
SIGNATURES = {".gpkg": b"SQLite format 3\0", ".shp": b"\0\0\x27\x0a"}
MOST_POLYGONS = 20_000


class BoundaryError(ValueError):
    pass


def add_boundaries(path: Path) -> str:
    """Returns a line that says what was loaded. A file that fails changes nothing."""
    try:
        layers = _polygon_layers(path)
    except (
        DataSourceError,
        DataLayerError,
        ProjError,
        OSError,
        UnicodeError,
        json.JSONDecodeError,
        shapely.errors.ShapelyError,
    ) as error:
        raise BoundaryError(f"cannot be read as {DRIVERS[path.suffix.lower()]}: {error}") from None
    if not layers:
        raise BoundaryError("holds no polygons")
    matcher = Matcher()
    matched = []
    for layer in layers:
        columns = [layer[name].tolist() for name in layer.columns.drop(layer.geometry.name)]
        shapes = list(layer.geometry)
        matched.append(
            (shapes, matcher.match(shapes, [c for c in columns if any(isinstance(v, str) for v in c)]))
        )
    return store_matched(*max(matched, key=lambda layer: len(set(layer[1]) - {None})), source=path.stem)


def store_matched(shapes: Sequence[BaseGeometry], parishes: Iterable[str | None], source: str) -> str:
    parts = defaultdict(list)
    for shape, parish in zip(shapes, parishes, strict=True):
        parts[parish].append(shape)
    unmatched = len(parts.pop(None, []))
    if not parts:
        raise BoundaryError(
            "no polygon matches a parish. Check its coordinate system, and that a column has names or ids"
        )
    store_areas({parish: shapely.union_all(each) for parish, each in parts.items() if parish}, source[:300])
    left = f" {unmatched} of {len(shapes)} polygons matched no parish." if unmatched else ""
    return f"Loaded the boundaries of {len(parts)} {'parish' if len(parts) == 1 else 'parishes'}.{left}"


def _polygon_layers(path: Path) -> list[geopandas.GeoDataFrame]:
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        if not file.read(16).startswith(SIGNATURES.get(suffix, b"")):
            raise BoundaryError(f"is not a {DRIVERS[suffix]} file")
    if suffix == ".geojson" and _links_to_its_crs(path):
        raise BoundaryError("gives its coordinate system as a link. Name it, as in EPSG:3067")
    source = f"GeoJSON:{path.resolve()}" if suffix == ".geojson" else path.resolve()
    layers = []
    for name, kind in pyogrio.list_layers(source):
        if kind is None or "Point" in kind or "Line" in kind:
            continue
        layer = geopandas.read_file(
            source, layer=name, max_features=MOST_POLYGONS + 1, force_2d=True, on_invalid="fix"
        )
        if len(layer) > MOST_POLYGONS:
            raise BoundaryError(f"holds more than {MOST_POLYGONS} shapes")
        if layer.crs is None:
            raise BoundaryError(
                "does not say its coordinate system. A Shapefile needs its .prj file beside it"
            )
        layer = layer[~(layer.geometry.isna() | layer.geometry.is_empty)].to_crs(4326)
        if len(layer) and not np.all(np.abs(layer.total_bounds) <= (180, 90, 180, 90)):
            raise BoundaryError(
                "has coordinates that do not fit its coordinate system. GeoJSON that names none is in degrees"
            )
        layer = layer.set_geometry(layer.geometry.make_valid().map(polygons).rename(layer.geometry.name))
        if len(layer := layer[~layer.geometry.is_empty]):
            layers.append(layer)
    return layers


def _links_to_its_crs(path: Path) -> bool:
    """GDAL would download it."""
    kinds = set()

    def note(member: dict) -> None:
        kinds.add(str(member.get("type")).lower())

    json.loads(path.read_bytes(), object_hook=note)
    return not kinds.isdisjoint({"link", "url"})
