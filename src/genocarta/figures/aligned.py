"""The genetic map laid over its target."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path

from genocarta.comparison.alignment import Alignment
from genocarta.data.groups import first_members, group_means
from genocarta.figures.basemap import draw_basemap
from genocarta.figures.extent import extent_around, page_size
from genocarta.figures.legend import Entry, legends_below, marker_entry, name_groups
from genocarta.figures.palette import UNGROUPED, Symbol, group_symbols, position_colours
from genocarta.figures.points import colours_and_markers, draw_points, marker_area
from genocarta.figures.scene import Scene, scene_of
from genocarta.figures.style import FAINT, INK, MUTED, drawing, figure_of

#: Up to this many sites all get an arrow; of more, only an even spread of `THINNED_ARROWS` do.
MOST_ARROWS, THINNED_ARROWS = 250, 120
_CROWDED, _MOST_ON_TOP = 60, 100
#: Samples farther apart than this share of the map were fitted as a group, and not as one site.
_WIDEST_SITE = 0.02
_ARROW = Path(
    [(-1, 0), (1, 0), (0.4, 0.25), (1, 0), (0.4, -0.25)],
    [Path.MOVETO, Path.LINETO, Path.MOVETO, Path.LINETO, Path.LINETO],
)


def aligned_map(alignment: Alignment, *, ax: Axes | None = None) -> Figure:
    """Every sample at its fitted position, and an arrow from each site to the mean of its samples.

    If the sites and the fitted positions all lie on one line, where the arrows would cover each other,
    the fitted position along it is plotted against the true one.
    """
    scene, groups = scene_of(alignment), alignment.groups or ()
    fitted, sites, in_fit = scene.fitted, scene.sites, scene.in_fit
    symbols = group_symbols(groups)
    everything = np.vstack([sites, fitted])
    extent = extent_around(everything)
    with drawing(ax, **page_size(extent, groups=len(symbols))) as ax:
        draw_basemap(ax, scene.projection, extent, axis_names=scene.axis_names, avoid=everything)
        if scene.on_line:
            ax.axline(tuple(sites[0]), slope=1, color=FAINT, linewidth=0.6, zorder=0.5)
        area = marker_area(len(fitted))
        (colours, markers), site_looks = _looks(scene, groups, symbols)
        draw_points(ax, fitted[in_fit], colours[in_fit], markers[in_fit], area=area, alpha=0.8, zorder=2)
        draw_points(
            ax, fitted[~in_fit], colours[~in_fit], markers[~in_fit], area=max(area, 8), hollow=True, zorder=2
        )
        shown = _with_arrows(sites)
        _draw_sites(ax, sites, shown, *site_looks)
        # Arrowheads on top would hide the points they aim at, if sites are many or most have one sample.
        on_top = (in_fit.sum() > 2 * len(sites) and len(sites) <= _MOST_ON_TOP) or not shown.all()
        heads = group_means(fitted, scene.site)[shown]
        _draw_arrows(ax, sites[shown], heads, on_top=on_top)
        avoid = np.vstack([everything, np.repeat(heads, 8, axis=0)])
        places = np.where(in_fit[:, None], sites[scene.site], np.nan)
        legends_below(
            ax, _key(alignment, scene, shown), name_groups(ax, groups, symbols, places, avoid=avoid)
        )
    return figure_of(ax)


def colours_by_site(scene: Scene) -> np.ndarray:
    """A row of RGB for each sample, from where it was taken; grey if it is out of the fit."""
    return np.where(scene.in_fit[:, None], position_colours(scene.sites)[scene.site], to_rgb(MUTED))


def _looks(
    scene: Scene, groups: tuple[str, ...], symbols: dict[str, Symbol]
) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """The colours and markers of the samples, and of the sites."""
    if not symbols:
        colours, markers, first = (
            colours_by_site(scene),
            np.full(len(scene.site), "o"),
            first_members(scene.site),
        )
        return (colours, markers), (colours[first], markers[first])
    # A site that several groups share takes the colour of none.
    at_sites = [here[0] if len(set(here)) == 1 else "" for here in scene.by_site(groups)]
    return colours_and_markers(groups, symbols), colours_and_markers(at_sites, symbols)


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


def _key(alignment: Alignment, scene: Scene, shown: np.ndarray) -> list[Entry]:
    site = "Sampling site" if alignment.projection else "Target position"
    spread = np.abs(scene.sampled - scene.sites[scene.site])[scene.in_fit]
    if spread.max() > _WIDEST_SITE * np.ptp(scene.sites, axis=0).max():
        site = "Centre of a group"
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
