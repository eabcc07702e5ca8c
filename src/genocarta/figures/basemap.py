"""The ground that maps are drawn on: land, coasts, borders, a graticule and a scale bar."""

from dataclasses import dataclass
from functools import lru_cache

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
_SMALL_PANEL_RESOLUTION = 1 / 160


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
    _draw_ground(ax, ground_layers(view))
    draw_graticule(ax, view)
    if scale := uniform_scale(projection, extent):
        _draw_scale_bar(ax, extent, scale, np.empty((0, 2)) if avoid is None else avoid)


@dataclass(frozen=True)
class Layer:
    name: str
    path: Path
    colour: str
    filled: bool


#: The ground of one view from the bottom up, which any number of panels can share.
Outline = list[Layer]


def ground_layers(view: View, *, borders: bool = True) -> Outline:
    """Nothing where the view is too narrow for the coastlines to be trusted."""
    if np.all(_km_per_unit(view.projection, view.extent) * view.extent.width < NARROWEST_COAST_KM):
        return []
    layers = [
        Layer("sea", view.globe(), SEA, filled=True),
        Layer("land", view.area(coastlines.land()), LAND, filled=True),
        Layer("lakes", view.area(coastlines.lakes()), SEA, filled=True),
    ]
    if borders:
        layers.append(Layer("borders", view.line(coastlines.borders()), BORDER, filled=False))
    shores = np.vstack([coastlines.coasts(), coastlines.lakes()])
    return [*layers, Layer("coasts", view.line(shores), COAST, filled=False)]


def outline(projection: Projection | None, extent: Bbox) -> Outline:
    """Land and sea with only the detail that a small panel shows."""
    return [] if projection is None else _coarse_ground(projection, tuple(extent.extents))  # type: ignore[arg-type]


@lru_cache(maxsize=4)
def _coarse_ground(projection: Projection, extents: tuple[float, ...]) -> Outline:
    return ground_layers(
        View(projection, Bbox.from_extents(*extents), _SMALL_PANEL_RESOLUTION), borders=False
    )


def uniform_scale(projection: Projection, extent: Bbox) -> float | None:
    """The km in a unit of the plane, if one figure holds all over the map."""
    scales = _km_per_unit(projection, extent)
    middle = float(np.median(scales))
    return middle if np.all(np.abs(scales - middle) <= SCALE_TOLERANCE * middle) else None


def draw_outline(ax: Axes, ground: Outline, extent: Bbox) -> None:
    """A basemap for a small panel, with no labels. Its coasts lie over whatever is below zorder 1."""
    ax.set(xlim=extent.intervalx, ylim=extent.intervaly, aspect="equal")
    ax.set_axis_off()  # Even unseen, ticks and spines take longer to draw than the map.
    frame = Rectangle((0, 0), 1, 1, transform=ax.transAxes, fill=False, edgecolor=INK, linewidth=0.4)
    ax.add_artist(frame).set(zorder=3, clip_on=False)
    _draw_ground(ax, ground, line_zorder=0.9)


def _draw_ground(ax: Axes, ground: Outline, line_zorder: float = 0.2) -> None:
    for layer in ground:
        patch = PathPatch(layer.path, color=layer.colour, fill=layer.filled, gid=layer.name, snap=False)
        patch.set(linewidth=0 if layer.filled else 0.3, zorder=0.2 if layer.filled else line_zorder)
        patch.set(joinstyle="round", in_layout=False)
        ax.add_artist(patch)  # add_patch would walk every vertex to update limits that are already fixed.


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
