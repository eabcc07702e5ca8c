"""Observed eigenvalues and similarities beside those of the spatial null."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from genocarta.figures.legend import Entry, legends_below, marker_entry
from genocarta.figures.style import BLUE, FAINT, MUTED, VERMILION, drawing, figure_of, label_axes
from genocarta.spatial.null.result import Component, ExpectedT


def scree_with_band(components: Sequence[Component], *, ax: Axes | None = None) -> Figure:
    """Each eigenvalue over the range that the null gives it."""
    numbers, values = np.array([(each.pc, each.eigenvalue) for each in components]).T
    low, high = np.array([each.eigenvalue_range for each in components]).T
    departs = np.array([each.departs for each in components])
    with drawing(ax) as ax:
        ax.bar(numbers, high - low, 0.7, low, color=FAINT, edgecolor=FAINT, linewidth=0.8)
        key: list[Entry] = [(Patch(facecolor=FAINT), "Distance decay alone")]
        for rows, label, marker, colour in (
            (~departs, "Observed", "o", BLUE),
            (departs, "Departure", "^", VERMILION),
        ):
            if rows.any():
                ax.plot(numbers[rows], values[rows], marker, color=colour, markersize=4, markeredgewidth=0)
                key.append(marker_entry(label, marker, colour))
        ax.set(xticks=numbers, xlim=(0.4, max(len(numbers), 3) + 0.6), ylim=(0, 1.06 * max(*values, *high)))
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        label_axes(ax, "Principal component", "Eigenvalue")
        legends_below(ax, key)
    return figure_of(ax)


def t_histogram(t: ExpectedT, counted: str, *, ax: Axes | None = None) -> Figure:
    """The similarities of draws from the null, which are called `counted`, and the observed one."""
    low, high = min(t.draws.min(), t.observed), max(t.draws.max(), t.observed)
    margin = max(0.08 * (high - low), 0.002)
    with drawing(ax) as ax:
        width = max(np.ptp(t.draws) / 14, (high - low + 2 * margin) / 70)
        counts, edges = np.histogram(t.draws, np.arange(t.draws.min(), t.draws.max() + 1.001 * width, width))
        percent = 100 * counts / counts.sum()
        ax.stairs(percent, edges, fill=True, facecolor=FAINT, edgecolor=MUTED, linewidth=0.4)
        ax.axvline(t.observed, color=VERMILION, linewidth=1.2)
        ax.set(xlim=(max(0, low - margin), min(1, high + margin)), ylim=(0, 1.08 * percent.max()))
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        label_axes(ax, "Procrustes similarity, t", counted)
        line = marker_entry(
            f"Observed t = {t.observed:.3f}", "|", VERMILION, markersize=7, markeredgewidth=1.2
        )
        legends_below(ax, [(Patch(facecolor=FAINT), "Distance decay alone"), line])
    return figure_of(ax)
