"""Distances between (n, 2) places: on the Earth, in km along the great circle, unless they are `planar`."""

import numpy as np

from genocarta.geography import sphere


def as_vectors(points: np.ndarray, planar: bool) -> np.ndarray:
    """The places where straight lines can measure them: on their plane, or on the unit sphere."""
    return points if planar else sphere.unit_vectors(points)


def distance_between(start: np.ndarray, end: np.ndarray, planar: bool) -> np.ndarray:
    return np.linalg.norm(start - end, axis=-1) if planar else sphere.great_circle_km(start, end)


def pairwise_distances(points: np.ndarray, planar: bool) -> np.ndarray:
    squared = np.zeros((len(points), len(points)))
    for column in as_vectors(points, planar).T:
        squared += np.square(column[:, None] - column)
    return np.sqrt(squared) if planar else sphere.chord_to_km(np.sqrt(squared))
