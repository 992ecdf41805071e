"""Distances between points on the Earth."""

import numpy as np
from numpy.typing import ArrayLike

RADIUS_KM, FLATTENING = 6378.137, 1 / 298.257223563  # WGS 84
LEAST_ANGLE = 1e-12  # radians; keeps a point's distance to itself from dividing by zero


def geodesic_km(lat: ArrayLike, lon: ArrayLike, to_lat: ArrayLike, to_lon: ArrayLike) -> np.ndarray:
    """The distance on the ellipsoid between points in degrees. Arrays broadcast.

    Lambert's formula is right to a metre or two within Finland. An exact method would take ten
    times as long over all the gazetteer's pairs, which every process needs before it interprets.
    """
    one, other = (np.arctan((1 - FLATTENING) * np.tan(np.radians(degrees))) for degrees in (lat, to_lat))
    middle, north = np.sin((one + other) / 2) ** 2, np.sin((other - one) / 2) ** 2
    east = np.sin(np.radians(np.subtract(to_lon, lon)) / 2) ** 2
    haversine = np.maximum(north + np.cos(one) * np.cos(other) * east, LEAST_ANGLE**2)
    angle = 2 * np.arcsin(np.sqrt(haversine))
    along = (angle - np.sin(angle)) * middle * (1 - north) / (1 - haversine)
    across = (angle + np.sin(angle)) * (1 - middle) * north / haversine
    return RADIUS_KM * (angle - FLATTENING / 2 * (along + across))
