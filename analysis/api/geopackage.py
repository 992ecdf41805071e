"""Apart from the other formats, since geopandas takes a second to load and few requests need it."""

from pathlib import Path
from tempfile import TemporaryDirectory

import geopandas
import pandas

from analysis.api.tables import AREAS, PLACES, ROUTES, Feature


def as_geopackage(routes: list[Feature], places: list[Feature], areas: list[Feature]) -> bytes:
    layers = [
        ("routes", "LineString", ROUTES, routes),
        ("places", "Point", PLACES, places),
        ("areas", "MultiPolygon", AREAS, areas),
    ]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "flows.gpkg"
        for name, kind, columns, features in layers:
            table = pandas.DataFrame([row for row, _ in features], columns=list(columns)).astype(columns)
            layer = geopandas.GeoDataFrame(table, geometry=[shape for _, shape in features], crs=4326)
            # The long-term releases of QGIS warn of later versions of the format.
            layer.to_file(
                path,
                layer=name,
                geometry_type=kind,
                promote_to_multi=kind.startswith("Multi"),
                dataset_options={"VERSION": "1.2"},
            )
        return path.read_bytes()
