"""Matrices of distances: alone, and against each other."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from genocarta.comparison.result import Mantel
from genocarta.data.distances import DistanceMatrix
from genocarta.figures.style import (
    BLUE,
    COLUMN_AND_A_HALF,
    DOUBLE_COLUMN,
    FONT_SIZE,
    VERMILION,
    drawing,
    figure_of,
    label_axes,
    printable,
)
from genocarta.runtime.phrases import p_text

MOST_ROWS, MOST_LABELS = 1500, 80
MOST_DOTS, MOST_PAIRS = 3000, 300_000
_ROOMY_LABELS, _BINS = 32, 12


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def distance_heat_map(distances: DistanceMatrix, name: str, *, ax: Axes | None = None) -> Figure:
    """Rows in the order of an average-linkage tree. Of very many, an even spread is shown."""
    total = len(distances.ids)
    rows = np.linspace(0, total - 1, min(total, MOST_ROWS)).astype(int)
    condensed = squareform(np.maximum(distances.values[np.ix_(rows, rows)], 0), checks=False)
    rows = rows[leaves_list(linkage(condensed, "average"))]
    values = np.where(np.eye(len(rows)), np.nan, distances.values[np.ix_(rows, rows)])
    width = DOUBLE_COLUMN if _ROOMY_LABELS < len(rows) <= MOST_LABELS else COLUMN_AND_A_HALF
    with drawing(ax, width=width, shape=1) as ax:
        image = ax.imshow(values, cmap="viridis", interpolation="nearest", aspect="auto")
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0, labelsize=min(FONT_SIZE, max(4.8, 340 / len(rows))))
        labels = [printable(distances.ids[row]) for row in rows] if len(rows) <= MOST_LABELS else []
        ax.set_yticks(range(len(labels)), labels, parse_math=False)
        ax.set_xticks(range(len(labels)), labels, rotation=90, parse_math=False)
        if not labels:
            label_axes(ax, f"{len(rows):,} of {total:,} rows" if len(rows) < total else f"{total:,} rows", "")
        figure_of(ax).colorbar(image, cax=ax.inset_axes((1.02, 0.2, 0.025, 0.6)), label=_capitalised(name))
    return figure_of(ax)


def _edges(values: np.ndarray, bins: int) -> np.ndarray:
    """Where values come in equal steps, as on a few bands, each bin holds a whole number of them."""
    distinct = np.unique(values.round(9))
    step = np.diff(distinct).min() if len(distinct) > 1 else 1
    if np.ptp(distinct) > 10 * bins * step:
        return np.linspace(values.min(), values.max(), bins + 1)
    width = step * max(1, np.ceil(np.ptp(distinct) / step / bins))
    return np.arange(distinct[0] - step / 2, distinct[-1] + width, width)


def distance_scatter(test: Mantel, first: str, second: str, *, ax: Axes | None = None) -> Figure:
    """One matrix's distances against the other's: dots, or their density where they are many."""
    if test.n * (test.n - 1) <= 2 * MOST_PAIRS:
        pairs = np.tril_indices(test.n, -1)
    else:
        rng = np.random.default_rng(0)
        rows = rng.integers(test.n, size=MOST_PAIRS)
        pairs = (rows, (rows + rng.integers(1, test.n, MOST_PAIRS)) % test.n)
    y, x = (matrix[pairs] for matrix in test.distances)
    with drawing(ax, shape=0.75) as ax:
        if len(x) <= MOST_DOTS:
            ax.scatter(x, y, s=np.clip(150 / np.sqrt(len(x)), 3, 14), color=BLUE, alpha=0.55, linewidths=0)
        else:
            counts, across, up = np.histogram2d(x, y, (_edges(x, 80), _edges(y, 60)))
            shades = LinearSegmentedColormap.from_list("pairs", ["#bcd9ec", BLUE, "#06243a"])
            extent = (across[0], across[-1], up[0], up[-1])
            image = ax.imshow(counts.T, shades, LogNorm(1), extent=extent, origin="lower", aspect="auto")
            bar = ax.inset_axes((1.03, 0.2, 0.03, 0.6))
            figure_of(ax).colorbar(image, cax=bar, label="Pairs", format="{x:,.0f}").minorticks_off()
        if len(x) >= 10 * _BINS:
            bins = np.array_split(np.argsort(x, kind="stable"), _BINS)
            means = np.array([(x[rows].mean(), y[rows].mean()) for rows in bins])
            ax.plot(*means.T, color=VERMILION, marker="o", markersize=2.5)
        tested = "" if test.p_value is None else f", {p_text(test.p_value)}"
        ax.set_title(f"Mantel r = {test.r:.3f}{tested}", loc="left", fontsize=FONT_SIZE)
        ax.locator_params(nbins=6)
        label_axes(ax, _capitalised(second), _capitalised(first))
    return figure_of(ax)
