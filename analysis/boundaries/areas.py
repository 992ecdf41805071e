"""Parishes' areas: real ones where an operator has loaded them, and approximate ones for the rest."""

from collections.abc import Mapping

import shapely
from django.db import transaction
from shapely.geometry.base import BaseGeometry

from analysis.boundaries.basemap import finland
from analysis.models import ParishArea
from analysis.places import Places
from analysis.projection import polygons, rings, to_degrees, to_plane
from records.filters.provinces import FINLAND

# Every parish gets at least a disc this wide, be it an islet or a town inside another's boundary.
DISC_RADIUS_KM = 3.5
OUTLINE_TOLERANCE_KM = 0.6


@transaction.atomic
def store_areas(shapes: Mapping[str, BaseGeometry], source: str) -> None:
    """Takes real boundaries in degrees, by parish."""
    _save([_area(parish, shape, source) for parish, shape in shapes.items()])
    draw_approximate_areas()


@transaction.atomic
def draw_approximate_areas() -> None:
    """Give each parish without a real boundary the land that is nearer to it than to any other."""
    real = dict(ParishArea.objects.exclude(source="").values_list("parish", "shape"))
    taken = shapely.union_all(
        [to_plane(shapely.from_wkb(bytes(shape.wkb))).buffer(0) for shape in real.values()]
    )
    points = {place.id: shapely.Point(place.x, place.y) for place in Places() if place.lies_in(FINLAND)}
    distinct = list(set(points.values()))
    cells = shapely.voronoi_polygons(shapely.MultiPoint(distinct), extend_to=finland(), ordered=True)
    cell_of = dict(zip(distinct, shapely.get_parts(cells), strict=False))
    free = finland() - taken if real else finland()
    areas = []
    for parish, point in points.items():
        if parish not in real and point in cell_of:
            cell = cell_of[point]
            land = polygons(cell & free)
            if real:  # not the slivers between real boundaries
                land = shapely.MultiPolygon([part for part in land.geoms if part.intersects(point)])
            areas.append(_area(parish, to_degrees(land | (cell & point.buffer(DISC_RADIUS_KM, 4))), ""))
    ParishArea.objects.filter(source="").delete()
    _save(areas)


def _area(parish: str, shape: BaseGeometry, source: str) -> ParishArea:
    shape = polygons(shape)
    # Mapped boundaries often run far out to sea, where colour would swamp the coast.
    on_plane = to_plane(shape).buffer(0)
    on_land = on_plane & finland() if source else on_plane
    drawn = on_land if on_land.area > DISC_RADIUS_KM**2 else on_plane
    return ParishArea(
        parish_id=parish,
        shape=memoryview(shapely.to_wkb(shapely.set_srid(shape, 4326), include_srid=True)),
        source=source,
        outline=rings(drawn.simplify(OUTLINE_TOLERANCE_KM)),
    )


def _save(areas: list[ParishArea]) -> None:
    ParishArea.objects.bulk_create(
        areas, update_conflicts=True, unique_fields=["parish"], update_fields=["shape", "source", "outline"]
    )
