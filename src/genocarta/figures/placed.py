"""New samples on a reference's axes and on its geography."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from genocarta.data.map import Map
from genocarta.figures.basemap import draw_basemap
from genocarta.figures.extent import extent_around, page_size
from genocarta.figures.labels import draw_labels
from genocarta.figures.legend import legends_below, marker_entry
from genocarta.figures.points import MOST_VECTOR_POINTS, marker_area
from genocarta.figures.style import COLUMN_AND_A_HALF, INK, VERMILION, drawing, figure_of, printable
from genocarta.geography import sphere
from genocarta.ordination.origins import COVERAGE, Origins

#: More names or outlines than these would hide each other.
_MOST_NAMED, _MOST_ELLIPSES, _MOST_CIRCLES = 15, 200, 6
_REFERENCE = "#8f9aa4"
_TURN = np.linspace(0, 2 * np.pi, 181)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def _draw(
    ax: Axes,
    ids: Sequence[str],
    points: np.ndarray,
    known: np.ndarray,
    outlines: np.ndarray,
    names: list[str],
) -> None:
    """`names` are those of the `known` points and of the outlines."""
    for each, colour, size, layer in ((known, _REFERENCE, 0.5, 2), (points, VERMILION, 1, 4)):
        crowded, area = len(each) > MOST_VECTOR_POINTS, size * marker_area(len(each))
        ax.scatter(each[:, 0], each[:, 1], area, colour, linewidths=0, zorder=layer, rasterized=crowded)
    lines = LineCollection(list(outlines), colors=VERMILION, linewidths=0.5, alpha=0.6, zorder=3)
    ax.add_collection(lines, autolim=False)
    if len(ids) <= _MOST_NAMED:
        draw_labels(ax, list(ids), points, [INK] * len(ids), avoid=points)
    key = [
        marker_entry("Placed sample", "o", VERMILION),
        marker_entry(names[0], "o", _REFERENCE, markersize=3.5),
    ]
    ring = marker_entry(names[1], "o", VERMILION, markersize=7, fillstyle="none", markeredgewidth=0.6)
    legends_below(ax, key + [ring] * bool(len(outlines)))


def placed_scores(
    points: Map, covariances: np.ndarray, reference: np.ndarray, *, ax: Axes | None = None
) -> Figure:
    """On the first two axes, or along the only one."""
    plane = np.eye(len(points.axes), 2)
    centres, known = points.coordinates @ plane, reference @ plane
    shown = covariances if len(centres) <= _MOST_ELLIPSES else covariances[:0]
    variances, directions = np.linalg.eigh(plane.T @ shown @ plane)
    reach = np.sqrt(-2 * np.log(1 - COVERAGE) * np.abs(variances))
    outlines = centres[: len(reach), None] + (_CIRCLE * reach[:, None]) @ directions.swapaxes(1, 2)
    extent = extent_around(np.vstack([centres, known]), flattest=0.62, tallest=1, margin=0.16)
    with drawing(ax, width=COLUMN_AND_A_HALF, shape=extent.height / extent.width) as ax:
        draw_basemap(ax, None, extent, axis_names=points.axes)
        _draw(ax, points.ids, centres, known, outlines, ["Reference", f"{COVERAGE:.0%} ellipse"])
    return figure_of(ax)


def _circle(origins: Origins, row: int) -> np.ndarray:
    centre, radius, projection = origins.points[row], origins.radii[row], origins.projection
    if projection is None:
        return centre + radius * _CIRCLE
    angle = radius / sphere.EARTH_RADIUS_KM
    local = np.column_stack([np.sin(angle) * _CIRCLE, np.full(len(_CIRCLE), np.cos(angle))])
    line = projection.forward(
        sphere.from_vectors(local @ sphere.local_axes(projection.inverse(centre[None])[0]))
    )
    steps = np.linalg.norm(np.diff(line, axis=0, append=line[:1]), axis=1)
    line[steps > 20 * np.median(steps)] = np.nan  # Where it leaves one edge of the world for the other.
    return line


def placed_map(ids: Sequence[str], origins: Origins, *, ax: Axes | None = None) -> Figure:
    """Of many samples, only the one with the median radius gets its circle."""
    projection, few = origins.projection, len(ids) <= _MOST_CIRCLES
    sites = np.unique(projection.forward(origins.sites) if projection else origins.sites, axis=0)
    circled = range(len(ids)) if few else [int(np.argsort(origins.radii)[len(ids) // 2])]
    outlines = np.array([_circle(origins, row) for row in circled])
    extent = extent_around(np.vstack([sites, origins.points]), margin=0.16)
    with drawing(ax, **page_size(extent)) as ax:
        draw_basemap(ax, projection, extent, avoid=np.vstack([sites, origins.points]))
        name = f"{COVERAGE:.0%} circle" + f" of {printable(ids[circled[0]])}, a typical one" * (not few)
        _draw(ax, ids, origins.points, sites, outlines, ["Reference site", name])
    return figure_of(ax)
