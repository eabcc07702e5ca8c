"""Geometry on a spherical Earth. Points are (..., 2) arrays of longitude and latitude in degrees."""

import numpy as np

EARTH_RADIUS_KM = 6371.0


def wrap_longitude(longitude: np.ndarray, start: float = -180) -> np.ndarray:
    """The same meridians in [start, start + 360)."""
    return longitude - 360 * np.floor((longitude - start) / 360)


def unit_vectors(points: np.ndarray) -> np.ndarray:
    longitude, latitude = np.moveaxis(np.radians(points), -1, 0)
    ring = np.cos(latitude)
    return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], axis=-1)


def from_vectors(vectors: np.ndarray) -> np.ndarray:
    """The points that vectors of any length aim at."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.stack([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))], axis=-1))


def local_axes(points: np.ndarray) -> np.ndarray:
    """Unit vectors east, north and up at each point; shape (..., 3, 3)."""
    up = unit_vectors(points)
    longitude = np.radians(points[..., 0])
    east = np.stack([-np.sin(longitude), np.cos(longitude), np.zeros_like(longitude)], axis=-1)
    return np.stack([east, np.cross(up, east), up], axis=-2)


def chord_to_km(chord: np.ndarray | float) -> np.ndarray:
    """The great-circle distance between unit vectors that lie `chord` apart."""
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / 2, 1))


def km_to_chord(distance: float) -> float:
    return 2 * np.sin(distance / (2 * EARTH_RADIUS_KM))


def great_circle_km(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return chord_to_km(np.linalg.norm(unit_vectors(start) - unit_vectors(end), axis=-1))


def bearing_degrees(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The direction in which the great circle leaves `start`, clockwise from north."""
    east, north, _ = np.einsum("...ij,...j->i...", local_axes(start), unit_vectors(end))
    return np.degrees(np.arctan2(east, north)) % 360


def empty_bands(longitudes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The middles and widths of the bands of longitude that hold no point, widest first."""
    west = np.unique(wrap_longitude(longitudes))
    widths = np.diff(west, append=west[0] + 360)
    order = np.argsort(-widths, kind="stable")
    return wrap_longitude(west + widths / 2)[order], widths[order]


def longitude_span(longitudes: np.ndarray) -> tuple[float, float]:
    """The west and east ends of the narrowest band that holds them all. The east may exceed 180."""
    middles, widths = empty_bands(longitudes)
    west = float(wrap_longitude(middles[0] + widths[0] / 2))
    return west, west + 360 - widths[0]


def position_text(point: np.ndarray | tuple[float, float]) -> str:
    """For example ``47.539 N, 15.498 E``."""
    return f"{latitude_text(point[1])}, {longitude_text(point[0])}"


def longitude_text(longitude: float) -> str:
    return f"{round(abs(longitude), 3):g} {'W' if longitude < 0 else 'E'}"


def latitude_text(latitude: float) -> str:
    return f"{round(abs(latitude), 3):g} {'S' if latitude < 0 else 'N'}"
