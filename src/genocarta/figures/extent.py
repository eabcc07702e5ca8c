"""The rectangle of a plane that a figure shows."""

import numpy as np
from matplotlib.transforms import Bbox

from genocarta.figures.style import COLUMN_AND_A_HALF, DOUBLE_COLUMN


def extent_around(
    points: np.ndarray, *, flattest: float = 0.4, tallest: float = 1.1, margin: float = 0.09
) -> Bbox:
    """A margin around (n, 2) points, widened until its height over its width is within the limits."""
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    width, height = high - low + (margin * (high - low).max() if (high > low).any() else 1)
    size = np.array([max(width, height / tallest), max(height, width * flattest)])
    return Bbox([(low + high - size) / 2, (low + high + size) / 2])


def page_size(extent: Bbox, *, groups: int = 0) -> dict[str, float]:
    """The `width` and `shape` with which `drawing` suits a map of this extent and a legend of `groups`."""
    shape = extent.height / extent.width
    wide = shape < 0.75 or (groups > 25 and shape < 1)
    return {"width": DOUBLE_COLUMN if wide else COLUMN_AND_A_HALF, "shape": shape}


def grid_over(extent: Bbox, count: int) -> np.ndarray:
    """Evenly spaced points from corner to corner; shape (count, count, 2), rows from the bottom up."""
    return np.stack(np.meshgrid(*np.linspace(extent.min, extent.max, count).T), axis=-1)
