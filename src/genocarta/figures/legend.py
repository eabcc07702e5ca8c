"""Legends under the axes, where they cover no data however many entries they have."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import offset_copy

from genocarta.figures.palette import MOST_GROUPS, UNGROUPED, Symbol
from genocarta.figures.points import AREA_FACTORS
from genocarta.figures.style import FONT_SIZE, figure_of, printable

Entry = tuple[Artist, str]

# In multiples of the font size.
_HANDLE, _HANDLE_GAP, _COLUMN_GAP = 1.2, 0.4, 1.3


def marker_entry(label: str, marker: str | Path, colour: str, **options: Any) -> Entry:
    """`options` go to `Line2D`."""
    options = {"markersize": 4.5 * AREA_FACTORS.get(str(marker), 1) ** 0.5, "markeredgewidth": 0} | options
    return Line2D([], [], linestyle="none", marker=marker, color=colour, **options), label


def group_entries(groups: Sequence[str], symbols: dict[str, Symbol]) -> list[Entry]:
    """An entry for each of `symbols` that `groups` uses, or one saying why there are none."""
    present = set(groups)
    if not symbols:
        note = f"The {len(present - {''}):,} groups are too many to tell apart"
        return [(Line2D([], [], linestyle="none"), note)] if len(present - {""}) > MOST_GROUPS else []
    named = [(printable(name), symbol) for name, symbol in symbols.items() if name in present]
    if "" in present:
        named.append(("No group", UNGROUPED))
    return [marker_entry(name, symbol.marker, symbol.colour) for name, symbol in named]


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
    font = FontProperties(size=FONT_SIZE)
    widths = [text_to_path.get_text_width_height_descent(label, font, ismath=False)[0] for label in labels]
    for rows in range(1, len(labels)):
        columns = -(-len(labels) // rows)
        text = sum(column.max() for column in np.array_split(widths, columns))
        if text + FONT_SIZE * (columns * (_HANDLE + _HANDLE_GAP + _COLUMN_GAP) - _COLUMN_GAP) <= room:
            return columns
    return 1
