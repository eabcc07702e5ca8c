"""An ordination on its own axes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from genocarta.data.map import Map
from genocarta.figures.basemap import draw_basemap
from genocarta.figures.extent import extent_around
from genocarta.figures.legend import MOST_IN_LEGEND, group_entries, legends_below, name_groups
from genocarta.figures.palette import Symbol, group_symbols
from genocarta.figures.points import colours_and_markers, draw_points, marker_area
from genocarta.figures.style import (
    BLUE,
    COLUMN_AND_A_HALF,
    FAINT,
    SINGLE_COLUMN,
    axis_label,
    drawing,
    figure_of,
    label_axes,
)
from genocarta.ordination.result import Ordination
from genocarta.runtime.errors import InputError

SIGNIFICANCE = 0.05
#: More groups of samples than this lie in heaps on two axes, where labels would hide them.
_MOST_LABELLED = 40


def scree(ordination: Ordination, *, ax: Axes | None = None) -> Figure:
    """The percentage of the variance on each axis, and which axes pass the Tracy-Widom test."""
    percent = 100 * ordination.variance_explained
    numbers = np.arange(1, len(percent) + 1)
    # Each test assumes that the axes before it are real, so the first failure ends the sequence.
    passed = np.logical_and.accumulate([test.p_value < SIGNIFICANCE for test in ordination.tracy_widom or ()])
    significant = int(passed.sum()) if ordination.tracy_widom else len(percent)
    with drawing(ax) as ax:
        ax.bar(numbers, percent, width=0.72, color=[BLUE if n <= significant else FAINT for n in numbers])
        ax.set_xlim(0.4, max(len(percent), 3) + 0.6)
        ticks = np.asarray(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]).tick_values(0, len(percent)))
        ax.set_xticks(np.intersect1d(numbers, [1, *ticks]))
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        name = "Principal component" if ordination.method == "pca" else "MDS axis"
        label_axes(ax, name, "Variance explained (%)")
        if ordination.tracy_widom:
            key = [
                (Patch(facecolor=BLUE), f"Tracy–Widom P < {SIGNIFICANCE}", significant > 0),
                (Patch(facecolor=FAINT), "Not significant (Tracy–Widom)", significant < len(percent)),
            ]
            legends_below(ax, [(patch, label) for patch, label, used in key if used])
    return figure_of(ax)


def scores(
    map: Map,
    *,
    variance_explained: Sequence[float] | np.ndarray | None = None,
    groups: Sequence[str] | None = None,
    axes: tuple[int, int] = (0, 1),
    ax: Axes | None = None,
) -> Figure:
    """The points on two of the map's axes, counted from 0, at equal scale.

    A map with one axis is drawn against each point's rank on it.
    """
    shown = (0,) if len(map.axes) == 1 else axes
    if not all(0 <= axis < len(map.axes) for axis in shown):
        raise InputError(
            f"axes={axes} asks for an axis that {map.source} does not have.",
            hint=f"choose two of 0 to {len(map.axes) - 1}.",
        )
    names = tuple(axis_label(map.axes, variance_explained, axis) for axis in shown)
    points = map.coordinates[:, list(shown)]
    labels = [""] * len(points) if groups is None else list(groups)
    symbols = group_symbols(labels)
    looks = colours_and_markers(labels, symbols or dict.fromkeys(labels, Symbol(BLUE, "o")))
    width = SINGLE_COLUMN if len(symbols) <= MOST_IN_LEGEND else COLUMN_AND_A_HALF
    if len(shown) == 1:
        points = np.column_stack([points, np.argsort(np.argsort(points[:, 0], kind="stable")) + 1])
    extent = extent_around(points, flattest=0.62, tallest=1)
    with drawing(ax, width=width, shape=0.62 if len(shown) == 1 else extent.height / extent.width) as ax:
        if len(shown) == 1:
            label_axes(ax, names[0], "Rank")
            ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        else:
            draw_basemap(ax, None, extent, axis_names=names)
        draw_points(ax, points, *looks, area=marker_area(len(points)), alpha=0.85)
        if len(shown) > 1 and (len(symbols) <= _MOST_LABELLED or len(symbols) == len(points)):
            key = name_groups(ax, labels, symbols, points, avoid=points)
        else:
            key = group_entries(labels, symbols)
        legends_below(ax, key)
    return figure_of(ax)
