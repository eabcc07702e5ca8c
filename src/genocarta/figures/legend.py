"""Legends under the axes, where they cover no data however many entries they have."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import offset_copy

from genocarta.data.groups import label_names
from genocarta.figures.labels import draw_labels
from genocarta.figures.palette import UNGROUPED, Symbol
from genocarta.figures.points import AREA_FACTORS
from genocarta.figures.style import FONT_SIZE, figure_of, new_figure, printable, styled, text_width

Entry = tuple[Artist, str]

#: Of more groups than this, a legend's symbols are hard to tell apart, so maps name them in place.
MOST_IN_LEGEND = 12
#: A group that spreads over more than this share of the map stays in the legend.
_WIDEST_LABELLED = 0.12
# In multiples of the font size.
_HANDLE, _HANDLE_GAP, _COLUMN_GAP = 1.2, 0.4, 1.3


def marker_entry(label: str, marker: str | Path, colour: str, **options: Any) -> Entry:
    """`options` go to `Line2D`."""
    options = {"markersize": 4.5 * AREA_FACTORS.get(str(marker), 1) ** 0.5, "markeredgewidth": 0} | options
    return Line2D([], [], linestyle="none", marker=marker, color=colour, **options), label


def group_entries(groups: Sequence[str], symbols: dict[str, Symbol]) -> list[Entry]:
    """An entry for each of `symbols` that `groups` uses."""
    present = set(groups)
    if not symbols:
        return []
    named = [(printable(name), symbol) for name, symbol in symbols.items() if name in present]
    if "" in present:
        named.append(("No group", UNGROUPED))
    return [marker_entry(name, symbol.marker, symbol.colour) for name, symbol in named]


def name_groups(
    ax: Axes, groups: Sequence[str], symbols: dict[str, Symbol], places: np.ndarray, *, avoid: np.ndarray
) -> list[Entry]:
    """Label many groups where they lie, and return legend entries for the rest, or for all of a few.

    `places` has a row for each of `groups`, with NaN where there is none to point at.
    """
    anchors = group_anchors(groups, places) if len(symbols) > MOST_IN_LEGEND else {}
    labelled: set[str] = set()
    if anchors:
        colours = [symbols[name].colour for name in anchors]
        labelled = draw_labels(ax, list(anchors), np.array(list(anchors.values())), colours, avoid=avoid)
    return group_entries([group for group in groups if group not in labelled], symbols)


def group_anchors(groups: Sequence[str], places: np.ndarray) -> dict[str, np.ndarray]:
    """The most central place of each group that is compact enough for a label to stand for it."""
    labels, names = label_names(groups)
    known = np.isfinite(places).all(axis=1)
    anchors, span = {}, np.ptp(places[known], axis=0).max()
    for label, name in enumerate(names):
        if len(members := places[known & (labels == label)]):
            gaps = np.linalg.norm(members - np.median(members, axis=0), axis=1)
            if np.quantile(gaps, 0.75) <= _WIDEST_LABELLED * span:
                anchors[name] = members[gaps.argmin()]
    return anchors


def legend_height(entries: Sequence[Entry], width: float) -> float:
    """The inches that `legends_below` needs for one block under axes `width` inches wide."""
    if not entries:
        return 0
    with styled():
        ax = new_figure(width, 1).add_axes((0, 0, 1, 1), xticks=[])
        legends_below(ax, entries)
        return -ax.artists[0].get_window_extent().y0 / ax.figure.dpi


def legends_below(ax: Axes, *blocks: Sequence[Entry]) -> None:
    """Stack a legend for each block under the axis labels, in as many columns as fit. Call it last."""
    figure = figure_of(ax)
    points_per_pixel = 72 / figure.dpi
    ax.apply_aspect()
    frame = ax.get_window_extent()
    lowest = ax.xaxis.get_tightbbox() or frame
    drop = max(frame.y0 - lowest.y0, 0) * points_per_pixel
    for entries in filter(None, blocks):
        handles, labels = zip(*entries, strict=True)
        legend = Legend(
            ax,
            handles,
            ["label"] * len(labels),
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=offset_copy(ax.transAxes, figure, y=-drop - FONT_SIZE, units="points"),
            ncols=_columns(labels, 0.94 * frame.width * points_per_pixel),
            borderaxespad=0,
            borderpad=0,
            columnspacing=_COLUMN_GAP,
            handlelength=_HANDLE,
            handletextpad=_HANDLE_GAP,
            labelspacing=0.35,
        )
        # Set afterwards because matplotlib drops a label that starts with an underscore.
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)
        ax.add_artist(legend).set_clip_on(False)
        drop += legend.get_window_extent().height * points_per_pixel + FONT_SIZE


def _columns(labels: Sequence[str], room: float) -> int:
    """The columns that need the fewest rows within `room` points."""
    widths = [text_width(label) for label in labels]
    for rows in range(1, len(labels)):
        columns = -(-len(labels) // rows)
        text = sum(column.max() for column in np.array_split(widths, columns))
        if text + FONT_SIZE * (columns * (_HANDLE + _HANDLE_GAP + _COLUMN_GAP) - _COLUMN_GAP) <= room:
            return columns
    return 1
