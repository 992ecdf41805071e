"""The plane that maps are drawn on, in kilometres."""

import numpy as np
import shapely
from pyproj import Proj
from shapely.geometry.base import BaseGeometry

# Equal-area and centred on Finland. Unlike the national grid, it also has a place for America.
PLANE = Proj("+proj=laea +lat_0=63 +lon_0=26 +ellps=GRS80 +units=km")

Ring = list[list[float]]


def to_plane(shape: BaseGeometry) -> BaseGeometry:
    return shapely.transform(shape, lambda points: np.column_stack(PLANE(*points.T)))


def to_degrees(shape: BaseGeometry) -> BaseGeometry:
    return shapely.transform(
        shape, lambda points: np.column_stack(PLANE(points[:, 0], points[:, 1], inverse=True))
    )


def polygons(shape: BaseGeometry) -> shapely.MultiPolygon:
    """Clipping leaves stray lines and points, which are dropped here."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon([part for part in parts if part.geom_type == "Polygon" and not part.is_empty])


def rings(shape: BaseGeometry) -> list[Ring]:
    """Outer rings and holes, to a tenth of a kilometre."""
    return [
        shapely.get_coordinates(ring).round(1).tolist()
        for ring in shapely.get_rings(shapely.get_parts(polygons(shape)))
    ]
