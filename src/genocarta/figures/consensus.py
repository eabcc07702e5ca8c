"""A consensus of maps."""

from pathlib import PurePath

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from genocarta.comparison.consensus import Consensus
from genocarta.comparison.procrustes import padded
from genocarta.figures.basemap import draw_basemap
from genocarta.figures.extent import extent_around, page_size
from genocarta.figures.legend import legends_below, marker_entry
from genocarta.figures.palette import UNGROUPED, group_symbols
from genocarta.figures.points import MOST_VECTOR_POINTS, colours_and_markers, draw_points, marker_area
from genocarta.figures.style import FAINT, INK, drawing, figure_of, printable


def _without_folders(paths: tuple[str, ...]) -> list[str]:
    """The files' names, unless it takes the folders to tell them apart."""
    names = [PurePath(path).name for path in paths]
    return [name if names.count(name) == 1 else path for name, path in zip(names, paths, strict=True)]


def consensus_map(found: Consensus, *, ax: Axes | None = None) -> Figure:
    """Each consensus point, joined to where each map puts it."""
    layer, point = np.nonzero(~np.isnan(found.fitted[:, :, 0]))
    dims = max(2, found.fitted.shape[2])
    centres, ends = (
        padded(each, dims)[:, :2] for each in (found.map.coordinates, found.fitted[layer, point])
    )
    symbols, area = group_symbols(found.maps), marker_area(len(ends))
    extent = extent_around(ends)
    with drawing(ax, **page_size(extent)) as ax:
        draw_basemap(ax, None, extent, axis_names=("Consensus axis 1", "Consensus axis 2"))
        spokes = LineCollection(list(np.stack([centres[point], ends], axis=1)), colors=FAINT, linewidths=0.35)
        ax.add_collection(spokes).set(zorder=1, rasterized=len(ends) > MOST_VECTOR_POINTS)
        looks = colours_and_markers([found.maps[each] for each in layer], symbols)
        draw_points(ax, ends, *looks, area=area * 0.7, alpha=0.85, zorder=2)
        ax.scatter(centres[:, 0], centres[:, 1], s=area * 0.7, color=INK, linewidths=0, zorder=3)
        key = [marker_entry("Consensus", "o", INK)]
        for name, short, t in zip(
            found.maps, _without_folders(found.maps), found.t_to_consensus, strict=True
        ):
            symbol = symbols.get(name, UNGROUPED)
            key.append(marker_entry(f"{printable(short)} (t = {t:.3f})", symbol.marker, symbol.colour))
        legends_below(ax, key[: len(symbols) + 1])
    return figure_of(ax)
