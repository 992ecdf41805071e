"""Distances for weighing places against each other. The published ones are PostGIS's, on the ellipsoid."""

import numpy as np
from numpy.typing import ArrayLike

EARTH_RADIUS_KM = 6371.0


def great_circle_km(lat: ArrayLike, lon: ArrayLike, to_lat: ArrayLike, to_lon: ArrayLike) -> np.ndarray:
    """The distance on a sphere between points in degrees, by the haversine formula. Arrays broadcast."""
    lat, lon, to_lat, to_lon = (np.radians(degrees) for degrees in (lat, lon, to_lat, to_lon))
    north, east = np.sin((to_lat - lat) / 2), np.sin((to_lon - lon) / 2)
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(north**2 + np.cos(lat) * np.cos(to_lat) * east**2))
