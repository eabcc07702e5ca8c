"""Land, lakes, coasts and borders at 1:50 million, from Natural Earth (public domain, naturalearthdata.com).

Lines are (n, 2) longitude and latitude, with a row of NaN after each line. A line that crosses the
antimeridian runs on past 180 rather than jumping.
"""

from functools import cache
from pathlib import Path

import numpy as np

from genocarta.geography import sphere

CREDIT = "Coastlines, lakes and borders are from Natural Earth (public domain)."
DATA_FILE = Path(__file__).with_name("natural_earth_50m.npz")  #: Made by scripts/make_coastlines.py.
STEPS_PER_DEGREE = 500
_POINTS_PER_PASS = 50_000


@cache
def _lines(name: str) -> np.ndarray:
    with np.load(DATA_FILE) as data:
        points = np.cumsum(data[f"{name}_steps"], axis=1).T / STEPS_PER_DEGREE
        lines = np.insert(points, np.cumsum(data[f"{name}_lengths"]), np.nan, axis=0)
    lines.flags.writeable = False
    return lines


def land() -> np.ndarray:
    """Closed rings around the land. The Caspian's runs the other way round; lakes count as land."""
    return _lines("land")


def lakes() -> np.ndarray:
    """Closed rings around the larger lakes, to be drawn over `land`."""
    return _lines("lakes")


def borders() -> np.ndarray:
    return _lines("borders")


def coasts() -> np.ndarray:
    """The edges of `land`, less those that only close a ring along the antimeridian or the South Pole."""
    rings = land()
    on_seam = np.abs(rings[:, 0]) == 180
    return np.insert(rings, np.flatnonzero(on_seam[:-1] & on_seam[1:]) + 1, np.nan, axis=0)


def is_land(points: np.ndarray) -> np.ndarray:
    """Whether each of (n, 2) longitudes and latitudes is on land, to within a few km of the coast."""
    longitude, latitude = np.asarray(points, float).T
    longitude = sphere.wrap_longitude(longitude)
    crossings = np.zeros(len(longitude), int)
    for rows in np.array_split(np.argsort(longitude), len(longitude) // _POINTS_PER_PASS + 1):
        for turn in (0, 360):
            crossings[rows] += _coasts_to_the_north(longitude[rows] + turn, latitude[rows])
    return crossings % 2 == 1  # The North Pole is at sea.


def _coasts_to_the_north(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    """How many edges of the land lie due north of each point. Longitudes must be sorted."""
    rings = land()
    edges = np.hstack([rings[:-1], rings[1:]])
    edges = edges[np.isfinite(edges).all(axis=1)]
    first, stop = np.searchsorted(longitude, np.sort(edges[:, ::2], axis=1)).T
    spanned = stop - first
    point = np.arange(spanned.sum()) + np.repeat(stop - np.cumsum(spanned), spanned)
    x0, y0, x1, y1 = np.repeat(edges, spanned, axis=0).T
    north = y0 + (longitude[point] - x0) * (y1 - y0) / (x1 - x0) > latitude[point]
    return np.bincount(point[north], minlength=len(longitude))
