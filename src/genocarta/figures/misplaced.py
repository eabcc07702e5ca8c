"""Samples that fit another site better than their own, on the map."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from genocarta.figures.basemap import draw_basemap
from genocarta.figures.extent import extent_around, page_size
from genocarta.figures.labels import draw_labels
from genocarta.figures.legend import legends_below, marker_entry
from genocarta.figures.points import MOST_VECTOR_POINTS, marker_area
from genocarta.figures.style import FAINT, INK, MUTED, VERMILION, drawing, figure_of
from genocarta.geography.projections import Projection
from genocarta.spatial.null.result import Screen

_MOST_NAMED = 10


def _names(ids: list[str], starts: np.ndarray) -> tuple[list[str], np.ndarray]:
    """A label for each of the first few places that arrows start from, and those places."""
    _, first, counts = np.unique(starts, axis=0, return_index=True, return_counts=True)
    order = np.argsort(first)[:_MOST_NAMED]
    names = [ids[first[at]] + f" and {counts[at] - 1} more" * int(counts[at] > 1) for at in order]
    return names, starts[first[order]]


def misplaced_map(
    screen: Screen, shown: np.ndarray, projection: Projection | None, *, ax: Axes | None = None
) -> Figure:
    """An arrow from each of the rows `shown` to the site that it fits best."""
    points = screen.locations if projection is None else projection.forward(screen.locations)
    sites, extent = np.unique(points, axis=0), extent_around(points, flattest=0.2)
    with drawing(ax, **page_size(extent)) as ax:
        draw_basemap(ax, projection, extent, avoid=sites)
        crowded = len(sites) > MOST_VECTOR_POINTS
        ax.scatter(
            sites[:, 0],
            sites[:, 1],
            s=marker_area(len(sites)) / 2,
            c=FAINT,
            linewidths=0,
            zorder=2,
            rasterized=crowded,
        )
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
                ax.scatter(
                    points[rows, 0],
                    points[rows, 1],
                    s=14,
                    c=colour,
                    edgecolors=INK,
                    linewidths=0.3,
                    zorder=layer + 0.5,
                )
                key.append(marker_entry(label, "o", colour))
        if len(named := shown[screen.flagged[shown]] if screen.flagged.any() else shown):
            names, places = _names([screen.ids[row] for row in named], points[named])
            along_arrows = np.linspace(points[shown], points[screen.best[shown]], 30).reshape(-1, 2)
            draw_labels(ax, names, places, [INK] * len(names), avoid=along_arrows)
        legends_below(ax, key)
    return figure_of(ax)
