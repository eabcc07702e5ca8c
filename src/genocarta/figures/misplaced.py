"""Samples that fit another site better than their own, on the map."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from genocarta.figures.basemap import draw_basemap
from genocarta.figures.extent import extent_around, page_size
from genocarta.figures.legend import legends_below, marker_entry
from genocarta.figures.points import MOST_VECTOR_POINTS, marker_area
from genocarta.figures.style import FAINT, FONT_SIZE, INK, MUTED, VERMILION, drawing, figure_of, printable
from genocarta.geography.projections import Projection
from genocarta.spatial.null.result import Screen

_MOST_NAMED = 10


def _name(ax: Axes, names: list[str], starts: np.ndarray, ends: np.ndarray) -> None:
    """Label each start on the side away from its arrow if there is room, and else on another."""
    taken, frame = [], ax.get_window_extent()
    for name, start, end in zip(names, starts, ends, strict=True):
        label = ax.annotate(printable(name), start, (0, 0), textcoords="offset points", va="center", zorder=6)
        label.set(fontsize=FONT_SIZE - 1, parse_math=False)
        away = 1 if start[0] >= end[0] else -1
        for side, rise in [(side, rise) for rise in (0, 7, -7, 14, -14) for side in (away, -away)]:
            label.set(position=(4 * side, rise), ha="left" if side > 0 else "right")
            box = label.get_window_extent()
            if frame.contains(*box.min) and frame.contains(*box.max) and not box.count_overlaps(taken):
                taken.append(box)
                break
        else:
            label.remove()


def misplaced_map(
    screen: Screen, shown: np.ndarray, projection: Projection | None, *, ax: Axes | None = None
) -> Figure:
    """An arrow from each of the rows `shown` to the site that it fits best."""
    points = screen.locations if projection is None else projection.forward(screen.locations)
    sites, extent = np.unique(points, axis=0), extent_around(points)
    with drawing(ax, **page_size(extent)) as ax:
        draw_basemap(ax, projection, extent, avoid=sites)
        crowded = len(sites) > MOST_VECTOR_POINTS
        ax.scatter(*sites.T, marker_area(len(sites)) / 2, FAINT, linewidths=0, zorder=2, rasterized=crowded)
        key = [marker_entry("Sampling site", "o", FAINT, markersize=3.5)]
        for flagged, label, colour, dashes in (
            (True, "Fits the site at the arrow's head clearly better", VERMILION, "-"),
            (False, "Next in rank, not flagged", MUTED, (0, (3, 2))),
        ):
            rows, layer = shown[screen.flagged[shown] == flagged], 3 + flagged
            for start, end in zip(points[rows], points[screen.best[rows]], strict=True):
                # Curved, so that the two arrows of a swap do not cover each other.
                arrow = FancyArrowPatch(start, end, connectionstyle="arc3,rad=0.12", arrowstyle="-|>")
                arrow.set(color=colour, linewidth=0.5 + 0.4 * flagged, linestyle=dashes, zorder=layer)
                arrow.set_mutation_scale(7)
                ax.add_artist(arrow)
            if len(rows):
                ax.scatter(*points[rows].T, 14, colour, edgecolors=INK, linewidths=0.3, zorder=layer + 0.5)
                key.append(marker_entry(label, "o", colour))
        named = shown[:_MOST_NAMED]
        _name(ax, [screen.ids[row] for row in named], points[named], points[screen.best[named]])
        legends_below(ax, key)
    return figure_of(ax)
