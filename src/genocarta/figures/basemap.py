"""The ground that maps are drawn on: land, coasts, borders, a graticule and a scale bar."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.transforms import Bbox

from genocarta.figures.extent import grid_over
from genocarta.figures.graticule import draw_graticule
from genocarta.figures.projected import View
from genocarta.figures.style import INK, label_axes, printable
from genocarta.geography import coastlines, sphere
from genocarta.geography.projections import Projection

SEA, LAND, COAST, BORDER = "#e6eef4", "#fcfbf7", "#8797a3", "#c4c0b6"
#: The coastlines are good to a few km, so a narrower map would put sites on the wrong side of them.
NARROWEST_COAST_KM = 40
#: A scale bar is drawn only if the scale is this close to it everywhere on the map, in both directions.
SCALE_TOLERANCE = 0.15


def draw_basemap(
    ax: Axes,
    projection: Projection | None,
    extent: Bbox,
    *,
    axis_names: tuple[str, ...] = ("x", "y"),
    avoid: np.ndarray | None = None,
) -> None:
    """Fix `ax` on `extent` of the projection's plane, at equal aspect, and draw the ground below zorder 1.

    Without a projection the axes are plain, and named by `axis_names`. The scale bar takes the corner with
    the fewest of the (n, 2) points in `avoid`. Call it inside `drawing`.
    """
    ax.set(xlim=extent.intervalx, ylim=extent.intervaly, aspect="equal")
    ax.apply_aspect()
    ax.spines[:].set_visible(True)
    if projection is None:
        x, y = [*axis_names, ""][:2]
        label_axes(ax, printable(x), printable(y))
        return
    view = View(projection, extent)
    scales = _km_per_unit(projection, extent)
    if not np.all(scales * extent.width < NARROWEST_COAST_KM):
        _draw_ground(ax, view)
    draw_graticule(ax, view)
    if np.all(np.abs(scales - np.median(scales)) <= SCALE_TOLERANCE * np.median(scales)):
        _draw_scale_bar(ax, extent, float(np.median(scales)), np.empty((0, 2)) if avoid is None else avoid)


def _draw_ground(ax: Axes, view: View) -> None:
    layers = [
        PathPatch(view.globe(), facecolor=SEA, linewidth=0, gid="sea"),
        PathPatch(view.area(coastlines.land()), facecolor=LAND, linewidth=0, gid="land"),
        PathPatch(view.line(coastlines.borders()), fill=False, color=BORDER, linewidth=0.3, gid="borders"),
        PathPatch(view.line(coastlines.coasts()), fill=False, color=COAST, linewidth=0.3, gid="coasts"),
    ]
    for layer in layers:
        layer.set(zorder=0.2, joinstyle="round", snap=False, in_layout=False)
        ax.add_artist(layer)  # add_patch would walk every vertex to update limits that are already fixed.


def _km_per_unit(projection: Projection, extent: Bbox) -> np.ndarray:
    """The scale across and up the map at places all over it; NaN beyond the edge of the world."""
    places = grid_over(extent.expanded(0.8, 0.8), 5).reshape(-1, 2)
    step = extent.width / 1000
    here = projection.inverse(places)
    distances = [sphere.great_circle_km(here, projection.inverse(places + move)) for move in step * np.eye(2)]
    return np.concatenate(distances) / step


def _draw_scale_bar(ax: Axes, extent: Bbox, km_per_unit: float, avoid: np.ndarray) -> None:
    longest = 0.2 * extent.width * km_per_unit
    power = 10 ** np.floor(np.log10(longest))
    km = max(digit * power for digit in (1, 2, 5) if digit * power <= longest)
    length, margin = km / km_per_unit, 0.025 * extent.width
    places = [
        Bbox.from_bounds(x, y, length, margin)
        for y in (extent.y0 + margin, extent.y1 - 2 * margin)
        for x in (extent.x0 + margin, extent.x1 - margin - length)
    ]
    place = min(places, key=lambda place: place.padded(margin).count_contains(avoid))
    ends, y = place.intervalx, place.y0
    ax.plot(ends, [y, y], color=INK, linewidth=1.2, solid_capstyle="butt", zorder=6, gid="scale-bar")
    label = f"{km:,g} km" if km >= 1 else f"{km * 1000:g} m"
    ax.annotate(label, (sum(ends) / 2, y), (0, 3), textcoords="offset points", ha="center", zorder=6)
