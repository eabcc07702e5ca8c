"""The genetic map laid over its target."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path

from genocarta.comparison.alignment import Alignment
from genocarta.figures.basemap import draw_basemap
from genocarta.figures.extent import extent_around, page_size
from genocarta.figures.legend import Entry, group_entries, legends_below, marker_entry
from genocarta.figures.palette import UNGROUPED, Symbol, group_symbols, position_colours
from genocarta.figures.points import colours_and_markers, draw_points, marker_area
from genocarta.figures.style import FAINT, INK, MUTED, drawing, figure_of, printable

MOST_ARROWS = 120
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
    fitted, sites = alignment.fitted[:, :2], _means(alignment.target[in_fit, :2], unit)
    symbols = group_symbols(alignment.groups or ())
    sample_looks, site_looks = _looks(alignment, symbols, sites, unit)

    projection, axis_names = alignment.projection, alignment.target_axes
    direction = _common_line(np.vstack([sites, fitted[in_fit]]))
    if direction is not None:
        sites, fitted, axis_names = _along_line(alignment, direction, sites, unit)
        projection = None

    extent = extent_around(np.vstack([sites, fitted]))
    with drawing(ax, **page_size(extent)) as ax:
        draw_basemap(ax, projection, extent, axis_names=axis_names)
        if direction is not None:
            ax.axline(tuple(sites[0]), slope=1, color=FAINT, linewidth=0.6, zorder=0.5)
        area = marker_area(len(fitted))
        colours, markers = sample_looks
        draw_points(ax, fitted[in_fit], colours[in_fit], markers[in_fit], area=area, alpha=0.8, zorder=2)
        draw_points(
            ax, fitted[~in_fit], colours[~in_fit], markers[~in_fit], area=max(area, 8), hollow=True, zorder=2
        )
        arrows = _draw_sites(ax, sites, _means(fitted[in_fit], unit), *site_looks)
        legends_below(ax, _key(alignment, len(sites), arrows), group_entries(alignment.groups or (), symbols))
    return figure_of(ax)


def _means(points: np.ndarray, unit: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(unit, column) for column in points.T]) / np.bincount(unit)[:, None]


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
    _, spread, directions = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    if spread[1] > _THINNEST_MAP * spread[0]:
        return None
    return directions[0] * np.sign(directions[0, np.argmax(np.abs(directions[0]))])


def _along_line(
    alignment: Alignment, direction: np.ndarray, sites: np.ndarray, unit: np.ndarray
) -> tuple[np.ndarray, np.ndarray, tuple[str, str]]:
    """Sites and samples as (true, fitted) positions along a line, and the names of those two axes."""
    true, fitted = sites @ direction, alignment.fitted[:, :2] @ direction
    if alignment.projection is None and direction.max() > 1 - 1e-9:
        name = printable(alignment.target_axes[int(np.argmax(direction))])
    else:
        true, fitted = true - true.min(), fitted - true.min()
        name = "position along the transect"
        if alignment.projection is not None:
            name += " (degrees)" if alignment.projection.name == "none" else " (km)"
    # Samples out of the fit have no true position to trust, so they stand in the left margin.
    across = np.full(len(fitted), true.min() - 0.06 * np.ptp(true))
    across[alignment.unit >= 0] = true[unit]
    return (
        np.column_stack([true, true]),
        np.column_stack([across, fitted]),
        (f"True {name}", f"Fitted {name}"),
    )


def _draw_sites(
    ax: Axes, sites: np.ndarray, ends: np.ndarray, colours: np.ndarray, markers: np.ndarray
) -> int:
    """Mark the sites, draw arrows from as many as stay readable, and return how many that is."""
    shown = _evenly_spread(sites, MOST_ARROWS)
    minor = sites[~shown]
    draw_points(
        ax,
        minor,
        np.tile(to_rgb(INK), (len(minor), 1)),
        np.full(len(minor), "o"),
        area=marker_area(len(sites)) / 5,
        alpha=0.5,
        zorder=1.5,
    )
    crowded = shown.sum() > 60
    ax.quiver(
        *sites[shown].T,
        *(ends - sites)[shown].T,
        angles="xy",
        scale_units="xy",
        scale=1,
        units="inches",
        width=(0.4 if crowded else 0.6) / 72,
        headwidth=7,
        headlength=9,
        headaxislength=8,
        color=INK,
        alpha=0.7 if crowded else 0.85,
        zorder=3,
    )
    area = 22 if crowded else 32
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
    return int(shown.sum())


def _evenly_spread(points: np.ndarray, count: int) -> np.ndarray:
    """A mask of at most `count` points, each as far as possible from those chosen before it."""
    chosen = np.full(len(points), len(points) <= count)
    gap = np.full(len(points), np.inf)
    farthest = np.lexsort(points.T)[0]
    while chosen.sum() < min(count, len(points)):
        chosen[farthest] = True
        gap = np.where(chosen, -1, np.minimum(gap, np.linalg.norm(points - points[farthest], axis=1)))
        farthest = np.argmax(gap)
    return chosen


def _key(alignment: Alignment, sites: int, arrows: int) -> list[Entry]:
    site = "Sampling site" if alignment.projection else "Target position"
    arrow = "To the mean fitted position"
    if arrows < sites:
        arrow += f" (drawn for {arrows} of {sites:,})"
    grey = UNGROUPED.colour
    entries = [
        marker_entry(site, "o", grey, markersize=5.5, markeredgecolor="black", markeredgewidth=0.7),
        marker_entry("Fitted position", "o", grey, markersize=3.5),
        marker_entry(arrow, _ARROW, INK, markersize=9, markeredgewidth=0.6, fillstyle="none"),
    ]
    if (alignment.unit < 0).any():
        entries.append(marker_entry("Not in the fit", "o", MUTED, fillstyle="none", markeredgewidth=0.6))
    return entries
