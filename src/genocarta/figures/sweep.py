"""Similarity against a cut-off, and the map at each."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from genocarta.figures.aligned import colours_by_site
from genocarta.figures.basemap import draw_outline, outline
from genocarta.figures.extent import extent_around
from genocarta.figures.legend import group_entries, legend_height, legends_below
from genocarta.figures.palette import group_symbols
from genocarta.figures.panels import page_width, panels, wrapped
from genocarta.figures.points import colours_and_markers, draw_points, marker_area
from genocarta.figures.scene import flat_scene
from genocarta.figures.style import (
    BLUE,
    FONT_SIZE,
    MUTED,
    drawing,
    figure_of,
    label_axes,
    printable,
)
from genocarta.stability.sweep import Sweep

MOST_MAPS = 12


def sweep_curve(found: Sweep, *, ax: Axes | None = None) -> Figure:
    """t and RV at each cut-off; a cut-off without a map leaves a gap."""
    cutoffs, t, rv = np.array([(step.cutoff, step.t, step.rv) for step in found.steps], float).T
    with drawing(ax) as ax:
        ax.plot(cutoffs, rv, color=MUTED, linestyle=":", marker="s", markersize=2.5, clip_on=False)
        ax.plot(cutoffs, t, color=BLUE, marker="o", markersize=3.5, clip_on=False)
        ax.set_ylim(0, 1)
        ax.locator_params("x", nbins=6)
        label_axes(ax, f"Samples kept: {printable(found.by)} {found.keep}", f"Similarity to {found.target}")
        key = [
            (Line2D([], [], color=BLUE, marker="o", markersize=3.5), "Procrustes t"),
            (Line2D([], [], color=MUTED, linestyle=":", marker="s", markersize=2.5), "RV"),
        ]
        legends_below(ax, key)
    return figure_of(ax)


def sweep_maps(found: Sweep, *, ax: Axes | None = None) -> Figure:
    """The aligned map at each cut-off, or at an even spread of many, on one scale."""
    maps = [(step, step.alignment) for step in found.steps if step.alignment]
    maps = [maps[at] for at in np.linspace(0, len(maps) - 1, min(len(maps), MOST_MAPS)).round().astype(int)]
    labels = [label for _, each in maps for label in each.groups or [""]]
    symbols = group_symbols(labels)
    key = group_entries(labels, symbols)
    extent = extent_around(np.vstack([each.fitted[:, :2] for _, each in maps]))
    grounds = {each.projection: outline(each.projection, extent) for _, each in maps}
    widest = max((each for _, each in maps), key=lambda each: len(each.ids))
    by_site = dict(zip(widest.ids, colours_by_site(flat_scene(widest)), strict=True))
    rows, columns = wrapped(len(maps), 4 if extent.height > 0.8 * extent.width else 3)
    shape, footer = extent.height / extent.width, legend_height(key, page_width(columns))
    with panels(ax, rows, columns, shape=shape, margins=(0.06, 0.04, 0.32), footer=footer) as page:
        for index, (step, each) in enumerate(maps):
            panel = page.panel(*divmod(index, columns))
            draw_outline(panel, grounds[each.projection], extent)
            colours, markers = colours_and_markers(each.groups or [""] * len(each.ids), symbols)
            if not symbols:
                colours = np.array(
                    [by_site.get(name, grey) for name, grey in zip(each.ids, colours, strict=True)]
                )
            draw_points(
                panel, each.fitted[:, :2], colours, markers, area=marker_area(len(each.ids)) * 0.6, zorder=2
            )
            title = f"{printable(found.rule(step))}\nt = {step.t:.3f}, n = {step.samples:,}"
            panel.set_title(title, loc="left", fontsize=FONT_SIZE, pad=3, parse_math=False)
        holder = page.axes((0, footer + 0.05, page.size[0], 0.01))
        holder.set_axis_off()
        holder.set_xticks([])
        legends_below(holder, key)
    return page.figure
