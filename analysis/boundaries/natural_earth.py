"""Draws static/analysis/basemap.json from Natural Earth's 1:10 million shapefiles (public domain).

python -m analysis.boundaries.natural_earth NATURAL_EARTH_FOLDER static/analysis/basemap.json
"""

import json
import sys
from pathlib import Path

import geopandas
import shapely
from shapely.geometry.base import BaseGeometry

from analysis.projection import rings, to_plane

FRAME = shapely.box(-6, 50, 58, 74)
DETAILED = shapely.box(16, 57.5, 37, 71.5)
FINE, COARSE = 0.006, 0.05  # degrees that a simplified line may stray
SMALLEST_FAR_SHAPE = 0.1  # square degrees
RESERVOIRS = "Lokan|Lokka|Porttipah"  # dammed in the 1960s and 1970s

# What Finland ceded in 1940 and 1944. Only the eastern sides matter, and they are sketched from
# landmarks: expect them to be off by ten kilometres or so.
# fmt: off
CEDED = [
    # The Gulf islands, the Isthmus to the Rajajoki, Ladoga's north shore and Border Karelia
    [(26.8, 60.6), (26.8, 59.75), (27.4, 59.75), (28.0, 59.92), (28.7, 60.02), (29.6, 60.1), (29.96, 60.15),
     (30.03, 60.24), (30.12, 60.3), (30.1, 60.37), (30.3, 60.45), (30.55, 60.48), (30.8, 60.5),
     (32.15, 61.25), (32.2, 61.45), (32.2, 61.62), (32.45, 61.8), (32.9, 61.9), (32.85, 62.03),
     (32.65, 62.15), (32.6, 62.35), (32.25, 62.55), (31.9, 62.75), (31.58, 62.91), (30.0, 62.9)],
    # Eastern Kuusamo and Salla
    [(29.0, 65.7), (30.12, 65.68), (30.45, 66.0), (30.5, 66.3), (30.25, 66.65), (30.2, 67.0), (30.05, 67.35),
     (30.0, 67.68), (28.0, 67.7)],
    # Petsamo, from Korvatunturi to the Rybachy Peninsula
    [(29.33, 68.08), (32.0, 69.6), (32.08, 69.8), (31.95, 70.05), (28.0, 70.05), (28.0, 68.1)],
]
# fmt: on


def draw(folder: Path) -> dict[str, BaseGeometry]:
    countries = _read(folder, "ne_10m_admin_0_countries").set_index("ADM0_A3").geometry
    ceded = countries["RUS"] & shapely.union_all([shapely.Polygon(ring) for ring in CEDED])
    finland = shapely.union_all([countries["FIN"], countries["ALD"], ceded])
    lakes = _read(folder, "ne_10m_lakes")
    lakes = lakes[~lakes["name"].fillna("").str.contains(RESERVOIRS)]
    # Ladoga is drawn as sea, so that no parish's area runs out into it.
    is_ladoga = lakes["name"].fillna("").str.contains("Ladoga")
    ladoga = lakes[is_ladoga].union_all()
    return {
        "abroad": _thinned(countries.drop(["FIN", "ALD"]).union_all() - ceded - ladoga),
        "finland": (finland - ladoga).simplify(FINE),
        "lakes": _thinned(lakes[~is_ladoga].union_all()),
    }


def _read(folder: Path, name: str) -> geopandas.GeoDataFrame:
    shapes = geopandas.read_file(next(folder.rglob(f"{name}.shp")), bbox=FRAME.bounds)
    return shapes.set_geometry(shapes.make_valid().intersection(FRAME))


def _thinned(shape: BaseGeometry) -> BaseGeometry:
    near = (shape & DETAILED.buffer(0.2)).simplify(FINE)
    far = [part for part in shapely.get_parts(shape - DETAILED) if part.area > SMALLEST_FAR_SHAPE]
    return shapely.union_all([near, *(part.simplify(COARSE) for part in far)])


def main(folder: Path, target: Path) -> None:
    layers = {name: rings(to_plane(shape.segmentize(1))) for name, shape in draw(folder).items()}
    target.write_text(json.dumps(layers, separators=(",", ":")))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
