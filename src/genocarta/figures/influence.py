"""The map without each group."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genocarta.figures.style import (
    BLUE,
    COLUMN_AND_A_HALF,
    FAINT,
    FONT_SIZE,
    VERMILION,
    drawing,
    figure_of,
    label_axes,
    printable,
)
from genocarta.stability.influence import LeftOut

MOST_ROWS = 40


def influence_plot(found: Sequence[LeftOut], t: float, *, ax: Axes | None = None) -> Figure:
    """A row for each group; of many, for those that move either similarity most."""
    values = np.array([(each.t_to_geography, each.t_to_full) for each in found], float)
    ranks = np.argsort(np.argsort(-np.abs(values - [t, 1]), axis=0), axis=0).min(axis=1)
    shown = np.argsort(ranks, kind="stable")[:MOST_ROWS]
    shown = shown[np.argsort(values[shown, 0])]
    rows = np.arange(len(shown))
    with drawing(ax, width=COLUMN_AND_A_HALF, shape=max(0.25, 0.031 * len(rows))) as ax:
        ax.set_axis_off()
        sides = [ax.inset_axes((left, 0, 0.46, 1)) for left in (0, 0.54)]
        for side, column, full, name in zip(
            sides, values[shown].T, (t, 1), ("geography", "the full map"), strict=True
        ):
            side.axvline(full, color=VERMILION, linewidth=0.8)
            side.hlines(rows, full, column, color=FAINT, linewidth=0.8)
            side.scatter(column, rows, s=12, color=BLUE, linewidths=0, zorder=3)
            side.set(ylim=(-0.7, len(rows) - 0.3), yticks=[])
            side.locator_params("x", nbins=4)
            label_axes(side, f"t to {name}", "")
        sides[0].set_yticks(rows, [printable(found[row].group) for row in shown], parse_math=False)
        some = f" (the {len(rows)} that matter most, of {len(found):,})" * (len(rows) < len(found))
        sides[0].set_title(
            f"Group left out{some}; the line marks none left out", loc="left", fontsize=FONT_SIZE
        )
    return figure_of(ax)
