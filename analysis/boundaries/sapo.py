"""The municipalities of 1909, from the SAPO ontology as rOpenGov's sorvi package publishes it."""

import io
import re
import warnings
from typing import Any

import numpy as np
import rdata
import shapely
from shapely.geometry.base import BaseGeometry

from analysis.boundaries.files import Feature, store_matched
from analysis.boundaries.matching import Matcher
from analysis.downloading import download
from analysis.projection import polygons

URL = "https://raw.githubusercontent.com/rOpenGov/sorvi/65a9a2c/data/polygons1909_2009.rda"
SHA256 = "c94953c37bec9526d4728ebe2884d4a82d7c0ead902f9efaf531287b62a1614c"
CREDIT = "municipalities of 1909, SAPO (FinnONTO Consortium, CC BY 3.0)"
YEAR = 1909

# As in http://www.yso.fi/onto/sapo/Porin_mlk(1869-1966)
_VERSION = re.compile(r"/(?P<name>[^/(]+)\((?P<first>\d*)-(?P<last>\d*)\)")


def fetch(url: str) -> str:
    content = download(url, SHA256)
    with warnings.catch_warnings(action="ignore"):  # of R classes that are not needed
        (table,) = rdata.read_rda(io.BytesIO(content)).values()
    names, shapes = [], []
    for uri, geometry in zip(table["x"], table["geometry"], strict=True):
        version = _VERSION.search(uri)
        if version and int(version["first"] or 0) <= YEAR <= int(version["last"] or YEAR):
            names.append(version["name"])
            shapes.append(_shape(geometry))
    features = list(map(Feature, names, shapes, Matcher().match(shapes, [names])))
    return f"{store_matched(features, CREDIT)}\nSource: {CREDIT}."


def _shape(geometry: list[Any]) -> BaseGeometry:
    """R's simple features: a polygon is a list of rings, and a multipolygon a list of those."""
    parts = [geometry] if isinstance(geometry[0], np.ndarray) else geometry
    return polygons(
        shapely.union_all([shapely.make_valid(shapely.Polygon(rings[0], rings[1:])) for rings in parts])
    )
