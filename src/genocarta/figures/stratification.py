"""Genomic inflation against the number of PCs, and QQ plots."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter
from scipy.special import betaincinv

from genocarta.figures.legend import Entry, legends_below, marker_entry
from genocarta.figures.panels import panels
from genocarta.figures.style import BLUE, FONT_SIZE, MUTED, VERMILION, drawing, figure_of, label_axes
from genocarta.spatial.stratification.inflation import Model, Stratification

_BAND = "#dfe4e8"
_QQ_POINTS = 500


def inflation_curve(found: Stratification, *, ax: Axes | None = None) -> Figure:
    """Inflation with each number of PCs, beside that with the coordinates."""
    inflation = np.array([model.inflation for model in found.models])
    limit = found.max_inflation
    with drawing(ax) as ax:
        ax.axhspan(1 / limit, limit, color=_BAND, linewidth=0)
        ax.axhline(1, color=MUTED, linewidth=0.5)
        ax.plot(inflation, color=BLUE, marker="o", markersize=3)
        key: list[Entry] = [(Patch(facecolor=_BAND), f"{1 / limit:.2f} to {limit:.2f}")]
        if found.sufficient_pcs is not None:
            ring = {"markersize": 7, "fillstyle": "none", "markeredgewidth": 0.8}
            ax.plot(found.sufficient_pcs, found.best.inflation, "o", color=BLUE, **ring)  # type: ignore[arg-type]
            key.append(marker_entry("Fewest that suffice", "o", BLUE, **ring))
        if found.geography and np.isfinite(found.geography.inflation):
            ax.axhline(found.geography.inflation, color=VERMILION, linestyle=(0, (3, 1.5)))
            key.append((Line2D([], [], color=VERMILION, linestyle=(0, (3, 1.5))), "Coordinates, no PCs"))
        if np.nanmax(inflation) > 3:  # Otherwise the first point would flatten all the rest.
            ax.set_yscale("log")
            ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
            ax.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
            ax.yaxis.set_minor_locator(NullLocator())
        ax.xaxis.set_major_locator(MaxNLocator(11, integer=True, steps=[1, 2, 5, 10]))
        label_axes(ax, "PCs used as covariates", "Genomic inflation, λ")
        legends_below(ax, key)
    return figure_of(ax)


def _draw_qq(ax: Axes, model: Model) -> None:
    p_values = np.sort(model.p_values[np.isfinite(model.p_values)])
    count = len(p_values)
    ranks = np.unique(np.rint(np.geomspace(1, count, _QQ_POINTS)).astype(int))  # The rest would overlap.
    expected = -np.log10(ranks / (count + 1))
    low, high = (-np.log10(betaincinv(ranks, count + 1 - ranks, tail)) for tail in (0.975, 0.025))
    ax.fill_between(expected, low, high, color=_BAND, linewidth=0)
    ax.plot(expected[[0, -1]], expected[[0, -1]], color=MUTED, linewidth=0.5)
    observed = -np.log10(np.maximum(p_values[ranks - 1], 1e-300))
    ax.scatter(expected, observed, s=4, color=VERMILION if model.pcs is None else BLUE, linewidths=0)
    ax.set(xlim=(0, None), ylim=(0, None))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    label_axes(ax, "Expected −log10 P", "Observed −log10 P")
    ax.set_title(f"{model.name}, λ = {model.inflation:.2f}", fontsize=FONT_SIZE + 1, y=1, pad=3)


def qq_plots(found: Stratification, *, ax: Axes | None = None) -> Figure:
    """With no PCs, with the best number, with all that were tried, and with the coordinates."""
    wanted = dict.fromkeys([found.models[0], found.best, found.models[-1], found.geography])
    models = [model for model in wanted if model and np.isfinite(model.inflation)]
    with panels(ax, 1, len(models), shape=1, margins=(0.46, 0.33, 0.17), widest=2.4) as page:
        for column, model in enumerate(models):
            _draw_qq(page.panel(0, column), model)
    return page.figure
