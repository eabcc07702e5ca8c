"""Scatters of samples, sized for their number."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from genocarta.data.groups import label_names
from genocarta.figures.palette import UNGROUPED, Symbol

#: Above this many points a scatter is a picture inside the PDF, which would otherwise be slow to open.
MOST_VECTOR_POINTS = 3000
#: Markers of one nominal size differ in how much ink they hold.
AREA_FACTORS = {"s": 0.8, "D": 0.65, "*": 1.9, "P": 1.2, "X": 1.2, "p": 1.15}


def marker_area(count: int) -> float:
    """In square points: smaller as the points get more crowded."""
    return float(np.clip(220 / np.sqrt(max(count, 1)), 2, 18))


def colours_and_markers(groups: Sequence[str], symbols: dict[str, Symbol]) -> tuple[np.ndarray, np.ndarray]:
    """A row of RGB and a marker for each label."""
    labels, names = label_names(groups)
    chosen = [symbols.get(name, UNGROUPED) for name in (*names, "")]  # The label for no group is -1.
    colours = to_rgba_array([symbol.colour for symbol in chosen])[:, :3]
    return colours[labels], np.array([symbol.marker for symbol in chosen])[labels]


def draw_points(
    ax: Axes,
    points: np.ndarray,
    colours: np.ndarray,
    markers: np.ndarray,
    *,
    area: float,
    hollow: bool = False,
    **options: Any,
) -> None:
    """Scatter (n, 2) points, each in its own colour and marker. `options` go to `Axes.scatter`."""
    options = {"linewidths": 0.6 if hollow else 0, "rasterized": len(points) > MOST_VECTOR_POINTS} | options
    kinds, counts = np.unique(markers, return_counts=True)
    for marker in kinds[np.argsort(-counts, kind="stable")].tolist():  # So the common cannot bury the rare.
        rows = markers == marker
        paint: dict[str, Any] = {"facecolors": colours[rows]}
        if hollow:
            paint = {"facecolors": "none", "edgecolors": colours[rows]}
        x, y = points[rows].T
        ax.scatter(x, y, s=area * AREA_FACTORS.get(marker, 1), marker=marker, **paint, **options)
