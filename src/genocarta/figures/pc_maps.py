"""Each axis of a map over geography (Novembre & Stephens 2008)."""

from functools import cached_property, lru_cache

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from genocarta.figures.basemap import Outline, draw_outline, outline
from genocarta.figures.extent import extent_around
from genocarta.figures.panels import Page, panels, wrapped
from genocarta.figures.scene import distance_unit
from genocarta.figures.style import FAINT, FONT_SIZE, INK, MUTED, axis_label, label_axes, styled
from genocarta.figures.surface import Smoother, smoother
from genocarta.spatial.layout import Layout
from genocarta.spatial.pc_maps import PcMaps

COLOURS = colormaps["RdBu_r"]
SMOOTHED = "Smoothed for display only, and blank far from any site (dots). No analysis uses the surface."
_CURVES = ("transect", "ring")
#: A page has many panels, so more sites than this would make its PDF and SVG slow to write and to open.
_MOST_VECTOR_SITES = 500


class _Ground:
    """What the panels of one layout share, worked out once."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        points = layout.positions if layout.corners is None else layout.corners.reshape(-1, 2)
        tight = layout.kind == "grid" and layout.projection is None
        self.extent = extent_around(points, flattest=0.2, tallest=1.6, margin=0 if tight else 0.12)

    @cached_property
    def outline(self) -> Outline:
        return outline(self.layout.projection, self.extent)

    @cached_property
    def smoother(self) -> Smoother:
        return smoother(self.layout, self.extent)


_ground = lru_cache(maxsize=4)(_Ground)


def _colours(values: np.ndarray, at_sites: np.ndarray) -> np.ndarray:
    # The few most extreme sites saturate, so that one outlier cannot wash out all the rest.
    limit = np.nanquantile(np.abs(at_sites), 0.97) or np.nanmax(np.abs(at_sites)) or 1
    return COLOURS(0.5 + 0.44 * np.clip(values / limit, -1, 1))


def _dot_area(ax: Axes, sites: int) -> float:
    inches = np.divide(ax.get_window_extent().size, ax.figure.dpi)
    return float(np.clip(650 * inches.prod() / sites, 2, 10 * inches.max()))


def _draw_curve(ax: Axes, layout: Layout, values: np.ndarray) -> None:
    order = np.argsort(layout.along)
    order = order[np.isfinite(values[order])]
    along, values = layout.along[order], values[order]
    ax.axhline(0, color=FAINT, linewidth=0.5)
    ax.plot(along, values, color=MUTED, linewidth=0.6)
    area = _dot_area(ax, 3 * len(along))
    ax.scatter(along, values, area, _colours(values, values), edgecolors=INK, linewidths=0.2, zorder=3)
    ax.yaxis.set_major_locator(MaxNLocator(3, symmetric=True, steps=[1, 2, 5, 10]))
    ax.set_ylim(np.array([-1.12, 1.12]) * (np.abs(values).max() or 1))
    if layout.kind == "ring":
        ax.set_xticks([0, 90, 180, 270, 360], "ENWSE")
        label_axes(ax, "Position around the ring", "Mean score")
    else:
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        label_axes(ax, f"Position on transect{distance_unit(layout.projection)}", "Mean score")
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set_fontsize(FONT_SIZE)
        axis.labelpad = 1.5


def _draw_on_plane(ax: Axes, layout: Layout, values: np.ndarray, smooth: bool) -> None:
    ground = _ground(layout)
    draw_outline(ax, ground.outline, ground.extent)
    colours, crowded = _colours(values, values), len(values) > _MOST_VECTOR_SITES
    if smooth:
        picture = _colours(ground.smoother(values), values)
        near = ground.smoother.near
        # A grey rim tells a score of zero from no surface at all.
        picture[near < 1, :3] = 0.45
        picture[..., 3] *= near
        left, bottom, right, top = ground.extent.extents
        pixels = (255 * picture).astype(np.uint8)
        ax.imshow(pixels, origin="lower", extent=(left, right, bottom, top), interpolation="none", zorder=0.5)
        x, y = layout.positions.T
        ax.scatter(x, y, s=min(1.5, 400 / len(values)), color=INK, linewidths=0, zorder=2)
    elif layout.corners is not None:
        cells = PolyCollection(layout.corners, facecolors=colours, edgecolors="face", linewidths=0.15)  # type: ignore[arg-type]
        cells.set(zorder=0.5, rasterized=crowded)
        ax.add_collection(cells, autolim=False)
    else:
        order = np.argsort(np.abs(values))[: np.isfinite(values).sum()]  # The strongest on top.
        x, y = layout.positions[order].T
        ax.scatter(
            x,
            y,
            _dot_area(ax, len(x)),
            colours[order],
            edgecolors=INK,
            linewidths=0.25,
            zorder=2,
            rasterized=crowded,
        )


def draw_pc_map(ax: Axes, layout: Layout, values: np.ndarray, *, smooth: bool = False) -> None:
    """One value for each site: a heat map on a grid, a curve on a transect or ring, else coloured sites.

    With `smooth` it is a surface, which the caller must label as `SMOOTHED`.
    """
    with styled():
        if layout.kind in _CURVES and not smooth:
            _draw_curve(ax, layout, values)
        else:
            _draw_on_plane(ax, layout, values, smooth)


def _draw_key(page: Page, smooth: bool) -> None:
    middle = page.size[0] / 2
    bar = page.axes((middle - 0.6, 0.06 + 0.15 * smooth, 1.2, 0.07))
    bar.imshow(_colours(np.linspace(-1, 1, 64)[None], np.ones(1)), aspect="auto", interpolation="none")
    bar.set_axis_off()
    for x, side, text in ((-0.04, "right", "Negative"), (1.04, "left", "Positive")):
        bar.text(x, 0.4, text, transform=bar.transAxes, ha=side, va="center")
    bar.text(0.5, 1.6, "Mean score, on each panel's own scale", transform=bar.transAxes, ha="center")
    if smooth:
        page.text(middle, 0.06, SMOOTHED, ha="center", color=MUTED, wrap=True)


def pc_maps(*maps: PcMaps, count: int = 6, smooth: bool = False, ax: Axes | None = None) -> Figure:
    """The first `count` axes of one map, or of several in a row each under their titles."""
    count = min(count, max(len(each.axes) for each in maps))
    curves = [each.layout.kind in _CURVES and not smooth for each in maps]
    sizes = [_ground(each.layout).extent.size for each in maps]
    shape = max(
        0.6 if curve else height / width for curve, (width, height) in zip(curves, sizes, strict=True)
    )
    abreast = 6 if shape > 1.25 else 4 if shape > 0.95 and count % 3 else 3 if shape > 0.4 else 2
    rows, columns = wrapped(count, abreast) if len(maps) == 1 else (len(maps), count)
    with panels(
        ax,
        rows,
        columns,
        shape=shape,
        margins=(0.5, 0.34, 0.18) if any(curves) else (0.06, 0.04, 0.18),
        footer=0 if all(curves) else 0.3 + 0.15 * smooth,
        row_titles=len(maps) > 1,
    ) as page:
        for row, each in enumerate(maps):
            for axis in range(min(count, len(each.axes))):
                panel = page.panel(*divmod(row * count + axis, columns))
                draw_pc_map(panel, each.layout, each.values[:, axis], smooth=smooth)
                title = axis_label(each.axes, each.variance_explained, axis)
                panel.set_title(title, fontsize=FONT_SIZE + (columns < 5), y=1, pad=3)
            if len(maps) > 1:
                page.row_title(row, each.title)
        if not all(curves):
            _draw_key(page, smooth)
    return page.figure
