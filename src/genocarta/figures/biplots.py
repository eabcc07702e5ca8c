"""One axis against another with neighbouring sites joined, which shows horseshoes and Lissajous curves."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from genocarta.figures.palette import position_colours
from genocarta.figures.panels import panels, wrapped
from genocarta.figures.points import marker_area
from genocarta.figures.style import FONT_SIZE, MUTED, axis_label, label_axes, styled
from genocarta.runtime.errors import InputError
from genocarta.spatial.pc_maps import PcMaps

SUCCESSIVE = ((0, 1), (1, 2), (2, 3))


def _draw_network(ax: Axes, maps: PcMaps, points: np.ndarray) -> None:
    layout = maps.layout
    links = np.insert(points[layout.neighbours], 2, np.nan, axis=1).reshape(-1, 2)
    ax.plot(*links.T, color=MUTED, alpha=0.6, linewidth=0.35, zorder=1)
    colours = position_colours(layout.positions)
    ax.scatter(points[:, 0], points[:, 1], s=0.55 * marker_area(len(points)), c=colours, linewidths=0)


def draw_biplot(ax: Axes, maps: PcMaps, pair: tuple[int, int] = (0, 1)) -> None:
    """The sites on two axes, counted from 0, joined to their neighbours and coloured by where they lie."""
    with styled():
        _draw_network(ax, maps, maps.values[:, list(pair)])
        x, y = (axis_label(maps.axes, maps.variance_explained, axis) for axis in pair)
        label_axes(ax, x, y)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            axis.label.set_fontsize(FONT_SIZE)
            axis.labelpad = 1.5
        ax.tick_params(axis="y", labelrotation=90)
        for label in ax.get_yticklabels():
            label.set_verticalalignment("center")


def _draw_key(ax: Axes, maps: PcMaps) -> None:
    _draw_network(ax, maps, maps.layout.positions)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()
    ax.text(0.5, -0.06, "The sites and their neighbours", transform=ax.transAxes, ha="center", va="top")


def biplots(*maps: PcMaps, pairs: Sequence[tuple[int, int]] = SUCCESSIVE, ax: Axes | None = None) -> Figure:
    """The sites as they lie, then on each of `pairs` of axes; several maps get a row each."""
    fewest = min(len(each.axes) for each in maps)
    if not (pairs := [pair for pair in pairs if max(pair) < fewest]):
        raise InputError("a biplot needs two of the map's axes.", hint="compute more with --pcs.")
    count = len(pairs) + 1
    rows, columns = wrapped(count, 4) if len(maps) == 1 else (len(maps), count)
    with panels(ax, rows, columns, shape=1, margins=(0.42, 0.32, 0.05), row_titles=len(maps) > 1) as page:
        for row, each in enumerate(maps):
            key, *rest = (page.panel(*divmod(row * count + place, columns)) for place in range(count))
            _draw_key(key, each)
            for panel, pair in zip(rest, pairs, strict=True):
                draw_biplot(panel, each, pair)
            if len(maps) > 1:
                page.row_title(row, each.title)
    return page.figure
