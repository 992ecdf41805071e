"""Takes parishes' areas from a GeoJSON, GeoPackage or Shapefile in any coordinate system."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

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
NAMING_COLUMNS = 3


class Feature(NamedTuple):
    name: str  # for the operator
    shape: BaseGeometry | None
    parish: str | None


class BoundaryError(ValueError):
    pass


def add_boundaries(path: Path) -> str:
    """Says what was loaded and what was left out. A file that fails changes nothing."""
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
    if not any(layer.geometry.notna().any() for layer in layers.values()):
        raise BoundaryError("holds no polygons")
    matcher = Matcher()
    matched = {name: _match(layer, matcher) for name, layer in layers.items()}
    best = max(matched, key=lambda name: len({feature.parish for feature in matched[name]} - {None}))
    others = (
        f"Left out the layer {name!r}: {best!r} matches more parishes." for name in layers if name != best
    )
    return "\n".join([store_matched(matched[best], source=path.stem), *others])


def store_matched(features: Sequence[Feature], source: str) -> str:
    """Returns what was loaded, and a line for each feature that was left out."""
    parts, dropped = defaultdict(list), []
    for name, shape, parish in features:
        if parish:
            parts[parish].append(shape)
        else:
            dropped.append(
                f"Left out {name}: it {'has no polygon' if shape is None else 'matches no parish'}."
            )
    if not parts:
        raise BoundaryError(
            "no polygon matches a parish. Check its coordinate system, and that a column has names or ids"
        )
    store_areas({parish: shapely.union_all(each) for parish, each in parts.items()}, source[:300])
    loaded = f"Loaded the boundaries of {len(parts)} {'parish' if len(parts) == 1 else 'parishes'}."
    return "\n".join([loaded, *dropped])


def _match(layer: geopandas.GeoDataFrame, matcher: Matcher) -> list[Feature]:
    texts = [layer[name].tolist() for name in layer.columns.drop(layer.geometry.name)]
    texts = [column for column in texts if any(isinstance(value, str) for value in column)]
    shapes = list(layer.geometry)
    drawn = [index for index, shape in enumerate(shapes) if shape is not None]
    found = matcher.match([shapes[i] for i in drawn], [[column[i] for i in drawn] for column in texts])
    parishes = dict(zip(drawn, found, strict=True))
    # The columns that tell the features apart name them best.
    naming = sorted(texts, key=lambda column: -len(set(map(str, column))))[:NAMING_COLUMNS]
    features = []
    for index, shape in enumerate(shapes):
        values = ", ".join(repr(column[index][:60]) for column in naming if isinstance(column[index], str))
        features.append(
            Feature(f"feature {index + 1}" + f" ({values})" * bool(values), shape, parishes.get(index))
        )
    return features


def _polygon_layers(path: Path) -> dict[str, geopandas.GeoDataFrame]:
    """The layers by name, in degrees. A feature without a polygon stays, with None for its shape."""
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        if not file.read(16).startswith(SIGNATURES.get(suffix, b"")):
            raise BoundaryError(f"is not a {DRIVERS[suffix]} file")
    if suffix != ".geojson":
        return _layers(path.resolve())
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "areas.geojson")
        copy.write_text(json.dumps(_checked_geojson(path)))
        return _layers(f"GeoJSON:{copy}")


def _layers(source: Path | str) -> dict[str, geopandas.GeoDataFrame]:
    layers = {}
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
        layer = layer.to_crs(4326)
        if np.any(np.abs(shapely.get_coordinates(layer.geometry)) > (180, 90)):
            raise BoundaryError(
                "has coordinates that do not fit its coordinate system. GeoJSON that names none is in degrees"
            )
        shapes = (shape and polygons(shape) for shape in layer.geometry.make_valid())
        layers[name] = layer.set_geometry([shape or None for shape in shapes])
    return layers


def _checked_geojson(path: Path) -> object:
    """The file's content, without what GDAL would download or skip in silence."""

    def checked(member: dict) -> dict:
        if str(member.get("type")).lower() in ("link", "url"):
            raise BoundaryError("gives its coordinate system as a link. Name it, as in EPSG:3067")
        return member

    content = json.loads(path.read_bytes(), object_hook=checked)
    if isinstance(content, dict) and isinstance(features := content.get("features"), list):
        content["features"] = [
            {"geometry": None, **(feature if isinstance(feature, dict) else {}), "type": "Feature"}
            for feature in features
        ]
    return content
