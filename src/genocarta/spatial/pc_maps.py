"""A map's axes as values over the sampling sites."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genocarta.data.groups import NO_GROUP
from genocarta.data.map import Map
from genocarta.runtime.errors import InputError
from genocarta.spatial.layout import Layout


@dataclass(frozen=True, kw_only=True, eq=False)
class PcMaps:
    """Make one with `over_sites`."""

    layout: Layout
    axes: tuple[str, ...]
    values: np.ndarray  #: (sites, axes): the mean score at each site; NaN where the map has no sample.
    title: str = ""  #: What sets it apart from others drawn beside it.
    variance_explained: Sequence[float] | np.ndarray | None = None


def over_sites(
    map: Map,
    layout: Layout,
    *,
    title: str = "",
    variance_explained: Sequence[float] | np.ndarray | None = None,
) -> PcMaps:
    """Average the map's points within sites, matching them to the layout by ID."""
    site = layout.site
    if map.ids != layout.ids:
        site_of = dict(zip(layout.ids, site.tolist(), strict=True))
        site = np.array([site_of.get(name, NO_GROUP) for name in map.ids])
    located = site != NO_GROUP
    if not located.any():
        raise InputError("none of its IDs has a site.", file=map.source, hint="check the IDs of both.")
    sizes, *sums = (
        np.bincount(site[located], weights, len(layout.positions))
        for weights in (None, *map.coordinates[located].T)
    )
    values = np.column_stack(sums) / np.where(sizes > 0, sizes, np.nan)[:, None]
    return PcMaps(
        layout=layout, axes=map.axes, values=values, title=title, variance_explained=variance_explained
    )
