"""The genetic map laid over its target."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path

from genocarta.comparison.alignment import Alignment
from genocarta.data.groups import group_means
from genocarta.figures.basemap import distance_unit, draw_basemap
from genocarta.figures.extent import extent_around, page_size
from genocarta.figures.legend import Entry, group_entries, legends_below, marker_entry
from genocarta.figures.palette import UNGROUPED, Symbol, group_symbols, position_colours
from genocarta.figures.points import colours_and_markers, draw_points, marker_area
from genocarta.figures.style import FAINT, INK, MUTED, drawing, figure_of, printable
from genocarta.spatial.layout import principal_directions

#: Up to this many sites all get an arrow; of more, only an even spread of `THINNED_ARROWS` do.
MOST_ARROWS, THINNED_ARROWS = 250, 120
_CROWDED = 60
#: Points whose spread across their main line is under this share of that along it are a transect.
_THINNEST_MAP = 0.02
_ARROW = Path(
    [(-1, 0), (1, 0), (0.4, 0.25), (1, 0), (0.4, -0.25)],
    [Path.MOVETO, Path.LINETO, Path.MOVETO, Path.LINETO, Path.LINETO],
)


def aligned_map(alignment: Alignment, *, ax: Axes | None = None) -> Figure:
    """Every sample at its fitted position, and an arrow from each site to the mean of its samples.

    If the sites and the fitted positions all lie on one line, where the arrows would cover each other,
    the fitted position along it is plotted against the true one.
    """
    in_fit = alignment.unit >= 0
    unit = np.unique(alignment.unit[in_fit], return_inverse=True)[1]
    fitted, sites = alignment.fitted[:, :2], group_means(alignment.target[in_fit, :2], unit)
    symbols = group_symbols(alignment.groups or ())
    sample_looks, site_looks = _looks(alignment, symbols, sites, unit)

    projection, axis_names = alignment.projection, alignment.target_axes
    direction = _common_line(np.vstack([sites, fitted[in_fit]]))
    if direction is not None:
        sites, fitted, axis_names = _along_line(alignment, direction, sites, unit)
        projection = None

    everything = np.vstack([sites, fitted])
    extent = extent_around(everything)
    with drawing(ax, **page_size(extent, groups=len(symbols))) as ax:
        draw_basemap(ax, projection, extent, axis_names=axis_names, avoid=everything)
        if direction is not None:
            ax.axline(tuple(sites[0]), slope=1, color=FAINT, linewidth=0.6, zorder=0.5)
        area = marker_area(len(fitted))
        colours, markers = sample_looks
        draw_points(ax, fitted[in_fit], colours[in_fit], markers[in_fit], area=area, alpha=0.8, zorder=2)
        draw_points(
            ax, fitted[~in_fit], colours[~in_fit], markers[~in_fit], area=max(area, 8), hollow=True, zorder=2
        )
        shown = _with_arrows(sites)
        _draw_sites(ax, sites, shown, *site_looks)
        # Where most sites have one sample, arrowheads on top would hide the very points they aim at.
        _draw_arrows(
            ax,
            sites[shown],
            group_means(fitted[in_fit], unit)[shown],
            on_top=len(unit) > 2 * len(sites) or not shown.all(),
        )
        legends_below(ax, _key(alignment, shown), group_entries(alignment.groups or (), symbols))
    return figure_of(ax)


def _looks(
    alignment: Alignment, symbols: dict[str, Symbol], sites: np.ndarray, unit: np.ndarray
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """The colours and markers of the samples, and of the sites."""
    in_fit = alignment.unit >= 0
    if not symbols or alignment.groups is None:
        site_colours = position_colours(sites)
        colours = np.tile(to_rgb(MUTED), (len(in_fit), 1))
        colours[in_fit] = site_colours[unit]
        return (colours, np.full(len(in_fit), "o")), (site_colours, np.full(len(sites), "o"))
    site_groups: dict[int, str] = {}
    for site, row in zip(unit.tolist(), np.flatnonzero(in_fit), strict=True):
        if site_groups.setdefault(site, alignment.groups[row]) != alignment.groups[row]:
            site_groups[site] = ""  # A site that several groups share takes the colour of none.
    return (
        colours_and_markers(alignment.groups, symbols),
        colours_and_markers([site_groups[site] for site in range(len(sites))], symbols),
    )


def _common_line(points: np.ndarray) -> np.ndarray | None:
    """The direction of the line that all the points lie on, if there is one."""
    spread, directions = principal_directions(points)
    return None if spread[1] > _THINNEST_MAP * spread[0] else directions[0]


def _along_line(
    alignment: Alignment, direction: np.ndarray, sites: np.ndarray, unit: np.ndarray
) -> tuple[np.ndarray, np.ndarray, tuple[str, str]]:
    """Sites and samples as (true, fitted) positions along a line, and the names of those two axes."""
    true, fitted = sites @ direction, alignment.fitted[:, :2] @ direction
    if alignment.projection is None and direction.max() > 1 - 1e-9:
        name = printable(alignment.target_axes[int(np.argmax(direction))])
    else:
        true, fitted = true - true.min(), fitted - true.min()
        name = f"position on transect{distance_unit(alignment.projection)}"
    # Samples out of the fit have no true position to trust, so they stand in the left margin.
    across = np.full(len(fitted), true.min() - 0.06 * np.ptp(true))
    across[alignment.unit >= 0] = true[unit]
    return (
        np.column_stack([true, true]),
        np.column_stack([across, fitted]),
        (f"Target {name}", f"Fitted {name}"),
    )


def _with_arrows(sites: np.ndarray) -> np.ndarray:
    """A mask of all the sites, or of a few, each as far as possible from those chosen before it."""
    if len(sites) <= MOST_ARROWS:
        return np.ones(len(sites), bool)
    # A lattice is full of ties, which in row order would all go to one side of it.
    order = np.random.default_rng(0).permutation(np.lexsort(sites.T))
    chosen, gap = np.zeros(len(sites), bool), np.full(len(sites), np.inf)
    for _ in range(THINNED_ARROWS):
        farthest = order[np.argmax(gap[order])]
        chosen[farthest] = True
        gap = np.where(chosen, -1, np.minimum(gap, np.linalg.norm(sites - sites[farthest], axis=1)))
    return chosen


def _draw_sites(
    ax: Axes, sites: np.ndarray, shown: np.ndarray, colours: np.ndarray, markers: np.ndarray
) -> None:
    """Outlined symbols for the sites that have an arrow, and specks for the rest."""
    area = 22 if shown.sum() > _CROWDED else 32
    draw_points(
        ax,
        sites[shown],
        colours[shown],
        markers[shown],
        area=area,
        edgecolors="black",
        linewidths=0.7,
        zorder=4,
    )
    rest = sites[~shown]
    black, dots = np.zeros((len(rest), 3)), np.full(len(rest), "o")
    draw_points(ax, rest, black, dots, area=min(3, 3000 / len(sites)), zorder=2.5)


def _draw_arrows(ax: Axes, starts: np.ndarray, ends: np.ndarray, *, on_top: bool) -> None:
    ax.quiver(
        *starts.T,
        *(ends - starts).T,
        angles="xy",
        scale_units="xy",
        scale=1,
        units="inches",
        width=(0.45 if len(starts) > _CROWDED else 0.6) / 72,
        headwidth=7,
        headlength=9 if on_top else 13,
        headaxislength=8 if on_top else 12,
        color=INK,
        alpha=0.85 if on_top else 0.6,
        zorder=3 if on_top else 1.5,
    )


def _key(alignment: Alignment, shown: np.ndarray) -> list[Entry]:
    site = "Sampling site" if alignment.projection else "Target position"
    arrow = "To the mean fitted position"
    grey = UNGROUPED.colour
    entries = [
        marker_entry(site, "o", grey, markersize=5.5, markeredgecolor="black", markeredgewidth=0.7),
        marker_entry("Fitted position", "o", grey, markersize=3.5),
    ]
    if not shown.all():
        arrow += f" (drawn for {shown.sum()} of {len(shown):,})"
        entries.insert(1, marker_entry(f"{site} without an arrow", "o", "black", markersize=1.7))
    entries.append(marker_entry(arrow, _ARROW, INK, markersize=9, markeredgewidth=0.6, fillstyle="none"))
    if (alignment.unit < 0).any():
        entries.append(marker_entry("Not in the fit", "o", MUTED, fillstyle="none", markeredgewidth=0.6))
    return entries
