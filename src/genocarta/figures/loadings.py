"""Which parts of the genome make each PC."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genocarta.diagnostics.regions import Profile
from genocarta.figures.style import (
    BLUE,
    DOUBLE_COLUMN,
    FONT_SIZE,
    MUTED,
    VERMILION,
    drawing,
    figure_of,
    label_axes,
    printable,
)
from genocarta.quality.ledger import Region

_BINS, _LEAST_PER_BIN, _LEADING = 600, 10, 4
_CHARACTERS_ACROSS = 120


def _chromosome_ticks(profile: Profile, starts: np.ndarray) -> tuple[list[float], list[str]]:
    """The middles and names of as many chromosomes as have room."""
    loci, count = profile.loci, len(profile.order)
    ticks, names, free = [], [], -np.inf
    for start, end in zip(starts, [*starts[1:], count], strict=True):
        name = printable(loci.chromosome_names[loci.chromosome[profile.order[start]]])
        middle, reach = (start + end) / 2, (len(name) + 0.6) * count / _CHARACTERS_ACROSS / 2
        if middle - reach >= free:
            ticks.append(middle)
            names.append(name)
            free = middle + reach
    return ticks, names


def along_genome(profile: Profile, regions: Sequence[Region], *, ax: Axes | None = None) -> Figure:
    """A track for each of the first few PCs and each that a region drove, all on one scale."""
    loci, count = profile.loci, len(profile.order)
    axes = sorted({*range(min(_LEADING, len(profile.scale))), *(region.pc - 1 for region in regions)})
    chromosome, position = loci.chromosome[profile.order], loci.positions[profile.order]
    fresh = np.diff(chromosome, prepend=-1) != 0
    shade = np.cumsum(fresh) % 2
    for region in regions:
        on = chromosome == loci.chromosome_names.index(region.chromosome)
        shade[on & (position >= region.start) & (position <= region.end)] = 2
    bins = count if count < 300 else min(_BINS, count // _LEAST_PER_BIN)
    edges = np.linspace(0, count, bins + 1).astype(int)
    heights = np.array([np.add.reduceat(profile.shares(axis), edges[:-1]) for axis in axes])
    heights *= count / np.diff(edges)
    shades, pitch = np.maximum.reduceat(np.where(shade == 2, 2, 0), edges[:-1]), 1.25 * heights.max()
    shades = np.maximum(shades, shade[edges[:-1]])
    floors = pitch * np.arange(len(axes))[::-1]
    with drawing(ax, width=DOUBLE_COLUMN, shape=0.085 * len(axes)) as ax:
        for axis, floor, height in zip(axes, floors, heights, strict=True):
            for kind in np.unique(shades):
                tops, colour = floor + height * (shades == kind), (MUTED, BLUE, VERMILION)[kind]
                ax.stairs(tops, edges, baseline=floor, fill=True, color=colour, linewidth=0)
            ax.text(1.005 * count, floor + 0.3 * pitch, f"PC{axis + 1}")
        ax.set(xlim=(0, count), ylim=(0, pitch * len(axes)))
        mark = int(heights.max()) or 1
        ax.set_yticks((floors[:, None] + [0, mark]).ravel(), ["0", f"{mark:,}"] * len(axes))
        if profile.placed.any():
            ax.set_xticks(*_chromosome_ticks(profile, np.flatnonzero(fresh)), parse_math=False)
        across = "Loci in order, by chromosome" if profile.placed.any() else "Loci in the order of the file"
        label_axes(ax, across, "Squared loading (× mean)" if len(axes) > 2 else "× mean")
        if regions:
            named = ", ".join(printable(str(region)) for region in regions[:3]) + ", …" * (len(regions) > 3)
            ax.set_title(
                f"Thinned: {named}", loc="left", fontsize=FONT_SIZE, color=VERMILION, parse_math=False
            )
    return figure_of(ax)
