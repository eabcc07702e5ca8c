"""The permutation test as a picture."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from genocarta.comparison.result import Procrustes
from genocarta.figures.style import FAINT, MUTED, VERMILION, drawing, figure_of, label_axes
from genocarta.runtime.phrases import p_text


def permutation_histogram(procrustes: Procrustes, *, ax: Axes | None = None) -> Figure:
    """The similarity under each arrangement tried, with the observed one marked."""
    null, t = procrustes.null_distribution, procrustes.t
    with drawing(ax) as ax:
        if len(null):
            counts, edges = np.histogram(null, _bin_edges(null))
            ax.stairs(counts, edges, fill=True, facecolor=FAINT, edgecolor=MUTED, linewidth=0.4)
            ax.set_ylim(0, 1.08 * counts.max())
        else:
            ax.text(0.5, 0.5, "No permutations were run", color=MUTED, ha="center", transform=ax.transAxes)
        ax.axvline(t, color=VERMILION, linewidth=1.2, clip_on=False)
        label = f"Observed t = {t:.3f}"
        if procrustes.p_value is not None:
            label += f", {p_text(procrustes.p_value)}"
        ax.annotate(
            label,
            (t, 1),
            (0, 3),
            xycoords=ax.get_xaxis_transform(),
            textcoords="offset points",
            ha="left" if t < 0.25 else "right" if t > 0.75 else "center",
            va="bottom",
            annotation_clip=False,
        )
        ax.set_xlim(0, 1)
        ax.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        tried = f"all {len(null):,}" if procrustes.exact else f"{len(null):,}"
        label_axes(ax, "Procrustes similarity, t", f"Permutations (of {tried})")
    return figure_of(ax)


def _bin_edges(null: np.ndarray) -> np.ndarray:
    """Bins that tile 0 to 1 and cover the values: fine enough to show a narrow null, wide enough to see."""
    wanted = np.clip(np.sqrt(len(null)), 5, 40) / max(np.ptp(null), 1e-9)
    edges = np.linspace(0, 1, int(np.clip(wanted, 20, 250)) + 1)
    edges[-1] = max(1, null.max())  # Rounding can put a perfect fit just above 1.
    first = min(np.searchsorted(edges, null.min(), "right"), len(edges) - 1) - 1
    return edges[first : np.searchsorted(edges, null.max(), "right") + 1]
