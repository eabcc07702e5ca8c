"""The ground that maps are drawn on: land, coasts, borders, a graticule and a scale bar."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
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
_SMALL_PANEL_RESOLUTION = 1 / 220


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
    if _shows_coasts(scales, extent):
        _draw_ground(ax, _outline_of(view, view.line(coastlines.borders())))
    draw_graticule(ax, view)
    if np.all(np.abs(scales - np.median(scales)) <= SCALE_TOLERANCE * np.median(scales)):
        _draw_scale_bar(ax, extent, float(np.median(scales)), np.empty((0, 2)) if avoid is None else avoid)


@dataclass(frozen=True)
class Outline:
    """The ground of one view, which any number of panels can share."""

    sea: Path
    land: Path
    coasts: Path
    borders: Path | None = None


def outline(projection: Projection | None, extent: Bbox) -> Outline | None:
    """Land and sea with only the detail that a small panel shows."""
    if projection is None or not _shows_coasts(_km_per_unit(projection, extent), extent):
        return None
    return _outline_of(View(projection, extent, _SMALL_PANEL_RESOLUTION))


def draw_outline(ax: Axes, ground: Outline | None, extent: Bbox) -> None:
    """A basemap for a small panel, with no labels. Its coasts lie over whatever is below zorder 1."""
    ax.set(xlim=extent.intervalx, ylim=extent.intervaly, aspect="equal")
    ax.set_axis_off()  # Even unseen, ticks and spines take longer to draw than the map.
    frame = Rectangle((0, 0), 1, 1, transform=ax.transAxes, fill=False, edgecolor=INK, linewidth=0.4)
    ax.add_artist(frame).set(zorder=3, clip_on=False)
    if ground:
        _draw_ground(ax, ground, coast_zorder=0.9)


def distance_unit(projection: Projection | None) -> str:
    """What follows the name of a length on the projection's plane."""
    return "" if projection is None else " (degrees)" if projection.name == "none" else " (km)"


def _shows_coasts(scales: np.ndarray, extent: Bbox) -> bool:
    return not np.all(scales * extent.width < NARROWEST_COAST_KM)


def _outline_of(view: View, borders: Path | None = None) -> Outline:
    return Outline(view.globe(), view.area(coastlines.land()), view.line(coastlines.coasts()), borders)


def _draw_ground(ax: Axes, ground: Outline, coast_zorder: float = 0.2) -> None:
    line: dict[str, Any] = {"fill": False, "linewidth": 0.3}
    layers = [
        PathPatch(ground.sea, facecolor=SEA, linewidth=0, gid="sea", zorder=0.2),
        PathPatch(ground.land, facecolor=LAND, linewidth=0, gid="land", zorder=0.2),
    ]
    if ground.borders is not None:
        layers.append(PathPatch(ground.borders, color=BORDER, gid="borders", zorder=0.2, **line))
    layers.append(PathPatch(ground.coasts, color=COAST, gid="coasts", zorder=coast_zorder, **line))
    for layer in layers:
        layer.set(joinstyle="round", snap=False, in_layout=False)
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
