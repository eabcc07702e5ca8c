"""A habitat: its demes, the migration between them, and where it was sampled."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genocarta.figures.basemap import draw_basemap
from genocarta.figures.extent import extent_around, page_size
from genocarta.figures.points import MOST_VECTOR_POINTS
from genocarta.figures.style import BLUE, INK, VERMILION, drawing, figure_of
from genocarta.geography.distances import distance_between
from genocarta.geography.projections import candidate_projections
from genocarta.simulation.habitat import Habitat

_GREY, _GREEN = "#a9b0b7", "#009e73"
#: An edge longer than this many spacings is a link.
_LINK = 1.9


def habitat_map(habitat: Habitat, demes: np.ndarray, *, ax: Axes | None = None) -> Figure:
    """Edges are grey, or coloured where their rate is not the usual one. `demes` are those sampled."""
    projection = None if habitat.planar else candidate_projections(habitat.positions, "auto", None)[0]
    places = projection.forward(habitat.positions) if projection else habitat.positions
    extent = extent_around(places, flattest=0.25)
    segments = places[habitat.edges]
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    # An edge that leaves one side of a world map for the other would be drawn right across it.
    shown = (lengths < 0.8 * extent.width) | (projection is None or projection.cut_longitude is None)
    start, end = habitat.positions[habitat.edges.T]
    near = distance_between(start, end, habitat.planar) < _LINK * habitat.spacing
    rates = np.where(near, habitat.rates, np.nan)
    usual = np.median(habitat.rates[near] if near.any() else habitat.rates)
    kinds = [
        (f"4Nm = {usual:.3g}", _GREY, np.abs(rates / usual - 1) <= 0.001, 0.6),
        ("Less migration", VERMILION, rates < 0.999 * usual, 1.3),
        ("More migration", BLUE, rates > 1.001 * usual, 1.3),
        ("Long-range link", _GREEN, ~near, 1.3),
    ]
    size = page_size(extent)
    points_apart = 72 * size["width"] * np.median(lengths) / extent.width
    crowded = len(segments) > MOST_VECTOR_POINTS
    with drawing(ax, **size) as ax:
        draw_basemap(ax, projection, extent, avoid=places)
        for label, colour, chosen, width in kinds:
            if chosen.any():
                line = np.insert(segments[chosen & shown], 2, np.nan, axis=1).reshape(-1, 2)
                width *= min(1, points_apart / 6)
                ax.plot(*line.T, color=colour, linewidth=width, label=label, rasterized=crowded)
        x, y = places[np.unique(demes)].T
        area = np.clip(0.45 * points_apart, 1, 4.5) ** 2
        ax.scatter(x, y, s=area, color=INK, linewidths=0, zorder=3, label="Sampled deme", rasterized=crowded)
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=5, borderaxespad=0.2)
    return figure_of(ax)
