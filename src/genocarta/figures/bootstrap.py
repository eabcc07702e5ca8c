"""What resampling loci does to a fit."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from genocarta.comparison.alignment import Alignment
from genocarta.data.ids import rows_among
from genocarta.figures.aligned import colours_by_site
from genocarta.figures.basemap import draw_basemap
from genocarta.figures.extent import extent_around, page_size
from genocarta.figures.legend import legends_below, marker_entry, name_groups
from genocarta.figures.palette import Symbol, group_symbols
from genocarta.figures.points import MOST_VECTOR_POINTS, colours_and_markers, draw_points, marker_area
from genocarta.figures.scene import flat_scene
from genocarta.figures.style import BLUE, FAINT, MUTED, VERMILION, drawing, figure_of, label_axes
from genocarta.stability.bootstrap import Bootstrap, Ellipses

#: With more samples than this, their ellipses would hide each other, so only groups get one.
MOST_SAMPLE_ELLIPSES = 300


def _draw_ellipses(
    ax: Axes, ellipses: Ellipses, colours: np.ndarray, opacity: float, linewidth: float
) -> None:
    shapes = ellipses.columns("name")
    collection = EllipseCollection(
        2 * np.asarray(shapes["semi_major"]),
        2 * np.asarray(shapes["semi_minor"]),
        np.asarray(shapes["angle_degrees"]),
        units="xy",
        offsets=ellipses.centres,
        offset_transform=ax.transData,
        facecolors=np.column_stack([colours, np.full(len(colours), opacity)]),
        edgecolors=colours,
        linewidths=linewidth,
        rasterized=len(colours) > MOST_VECTOR_POINTS,
        zorder=2,
    )
    ax.add_collection(collection, autolim=False)


def ellipse_map(found: Bootstrap, alignment: Alignment, *, ax: Axes | None = None) -> Figure:
    """The aligned map with 95% ellipses: for each sample, or for each group if the samples are many."""
    symbols = group_symbols(alignment.groups or ())
    label_of = dict(zip(alignment.ids, alignment.groups or [""] * len(alignment.ids), strict=True))
    labels, points = [label_of[name] for name in found.samples.names], found.samples.centres
    palette = symbols or dict.fromkeys(labels, Symbol(BLUE, "o"))
    colours, markers = colours_and_markers(labels, palette)
    if not symbols:
        colours = colours_by_site(flat_scene(alignment))[rows_among(found.samples.names, alignment.ids)]
    by_group = found.groups if len(points) > MOST_SAMPLE_ELLIPSES else None
    reach = np.asarray(found.samples.columns("name")["semi_major"])[:, None]
    extent = extent_around(np.vstack([points - reach, points + reach]), margin=0.04)
    with drawing(ax, **page_size(extent, groups=len(symbols))) as ax:
        draw_basemap(ax, alignment.projection, extent, axis_names=alignment.target_axes, avoid=points)
        if by_group:
            _draw_ellipses(ax, by_group, colours_and_markers(by_group.names, palette)[0], 0.35, 0.7)
        else:
            _draw_ellipses(ax, found.samples, colours, min(0.15, 30 / len(points)), 0.35)
        area = marker_area(len(points)) / 2
        draw_points(ax, points, colours, markers, area=area, alpha=0.5 if by_group else 1, zorder=1.5)
        name = f"95% ellipse of a {'group mean' if by_group else 'point'}"
        key = [marker_entry(name, "o", MUTED, markersize=7, fillstyle="none", markeredgewidth=0.6)]
        legends_below(ax, key, name_groups(ax, labels, symbols, points, avoid=points))
    return figure_of(ax)


def resample_histogram(found: Bootstrap, *, ax: Axes | None = None) -> Figure:
    t = found.t
    with drawing(ax) as ax:
        counts, edges = np.histogram(found.distribution.round(9), 30)
        ax.stairs(counts, edges, fill=True, facecolor=FAINT, edgecolor=MUTED, linewidth=0.4)
        ax.axvline(t.estimate, color=VERMILION, linewidth=1.2)
        ax.plot([t.lower, t.upper], [1.1 * counts.max()] * 2, color=BLUE, marker="|", markersize=6)
        ax.locator_params(nbins=5)
        label_axes(ax, "Procrustes similarity, t", f"Resamples (of {found.resamples:,})")
        key = [
            (Patch(facecolor=FAINT), "Resamples"),
            (Line2D([], [], color=VERMILION), "Observed"),
            (Line2D([], [], color=BLUE), "95% interval"),
        ]
        legends_below(ax, key)
    return figure_of(ax)
