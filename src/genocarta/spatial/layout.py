"""How sampling sites are laid out, which decides how an axis is best drawn over them."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from genocarta.comparison.target import Target
from genocarta.data.groups import NO_GROUP, group_means, id_ranks
from genocarta.geography import sphere
from genocarta.geography.projections import Projection
from genocarta.geography.sites import distinct_points, find_sites

#: Sites whose spread across their main line is under this share of that along it are a transect.
THIN = 0.08
#: More places than this would hide each other in a panel, so they are pooled in cells.
MOST_SITES = 2500
_POOLED_CELLS, _STEPS_ALONG = 1200, 400
_RING_HOLE, _RING_GAP_DEGREES = 0.65, 50
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Layout:
    """Make one with `find_layout` or `layout_of`."""

    kind: Literal["grid", "transect", "ring", "scattered"]
    ids: tuple[str, ...]
    site: np.ndarray  #: Each ID's site, or NO_GROUP.
    positions: np.ndarray  #: (sites, 2) on the plane.
    projection: Projection | None = None
    #: Each site's distance along a transect, or its degrees counterclockwise from east around a ring.
    along: np.ndarray = field(default_factory=partial(np.empty, 0))
    cells: np.ndarray | None = None  #: (sites, 2) column and row, where sites are drawn as cells.
    corners: np.ndarray | None = None  #: (sites, 4, 2) outlines of those cells on the plane.

    def __repr__(self) -> str:
        return f"Layout({self.kind}, {len(self.positions):,} sites)"

    @cached_property
    def neighbours(self) -> np.ndarray:
        """(pairs, 2) sites that are next to each other; if scattered, the shortest network of them all."""
        if self.kind == "scattered":
            return _spanning_tree(self.positions)
        if self.cells is not None:
            return _adjacent(self.cells)
        order = np.argsort(self.along)
        pairs = np.column_stack([order, np.roll(order, -1)])
        return pairs if self.kind == "ring" else pairs[:-1]


def _spanning_tree(points: np.ndarray) -> np.ndarray:
    places = points[:, 0] + 1j * points[:, 1]
    gap, nearest = np.full(len(places), np.inf), np.zeros(len(places), int)
    outside, newest = np.arange(len(places)) > 0, 0
    while outside.any():
        distance = np.abs(places - places[newest])
        closer = outside & (distance < gap)
        gap[closer], nearest[closer] = distance[closer], newest
        newest = int(np.argmin(np.where(outside, gap, np.inf)))
        outside[newest] = False
    return np.column_stack([nearest, np.arange(len(places))])[1:]


def _adjacent(cells: np.ndarray) -> np.ndarray:
    keys = cells[:, 0] + 1j * cells[:, 1]
    return np.vstack(
        [np.column_stack(np.intersect1d(keys + step, keys, return_indices=True)[1:]) for step in (1, 1j)]
    )


def _lattice(points: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Each point's column and row and the size of a cell, if the points fill much of a regular grid."""
    offsets, steps = points - points.min(axis=0), []
    for column in offsets.T:
        gaps = np.diff(np.sort(column))
        gaps = gaps[gaps > 1e-4 * offsets.max()]  # Coordinates in a file are rounded.
        if not len(gaps):
            return None
        steps.append(column.max() / np.rint(gaps / np.median(gaps)).sum())
    cells = np.rint(offsets / steps)
    regular = np.abs(offsets / steps - cells).max() < 0.1 and max(steps) < 10 * min(steps)
    if not regular or len(np.unique(cells @ [1, 1j])) < len(cells) or len(_adjacent(cells)) <= len(cells):
        return None
    return cells.astype(int), np.array(steps)


def _grid(points: np.ndarray, projection: Projection | None) -> tuple[np.ndarray, np.ndarray] | None:
    """The cells and their corners, if the points are a grid on the plane or in degrees."""
    if found := _lattice(points):
        return found[0], points[:, None] + _CORNERS * found[1]
    if projection is None:
        return None
    degrees = projection.inverse(points)
    if not np.isfinite(degrees).all():
        return None
    cut = projection.cut_longitude
    west = sphere.empty_bands(degrees[:, 0])[0][0] if cut is None else cut
    degrees[:, 0] = sphere.wrap_longitude(degrees[:, 0], west)
    if not (found := _lattice(degrees)):
        return None
    corners = np.clip(degrees[:, None] + _CORNERS * found[1], [west + 1e-6, -90], [west + 360 - 1e-6, 90])
    return found[0], projection.forward(corners.reshape(-1, 2)).reshape(corners.shape)


def principal_directions(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The spread of (n, 2) points along and across their main line, and those two directions as rows."""
    centred = points - points.mean(axis=0)
    squares, directions = np.linalg.eigh(centred.T @ centred)
    along = directions[:, 1] * np.sign(directions[np.argmax(np.abs(directions[:, 1])), 1])
    return np.sqrt(np.maximum(squares[::-1], 0)), np.array([along, [-along[1], along[0]]])


def _along_transect(points: np.ndarray) -> np.ndarray | None:
    spread, directions = principal_directions(points)
    along = points @ directions[0]
    return along - along.min() if spread[1] <= THIN * spread[0] else None


def _around_ring(points: np.ndarray) -> np.ndarray | None:
    directions = principal_directions(points)[1]
    turned = points @ directions.T
    middle = (turned.min(axis=0) + turned.max(axis=0)) / 2
    round_ = (2 * (turned - middle) / np.ptp(turned, axis=0)) @ directions @ [1, 1j]
    degrees = np.round(np.angle(round_, deg=True), 6) % 360
    widest_gap = np.diff(np.sort(degrees), append=degrees.min() + 360).max()
    return degrees if np.abs(round_).min() > _RING_HOLE and widest_gap < _RING_GAP_DEGREES else None


def find_layout(ids: tuple[str, ...], points: np.ndarray, projection: Projection | None = None) -> Layout:
    """The layout of IDs at (ids, 2) points on a plane, which is `projection`'s if given. NaN is nowhere."""
    located = np.isfinite(points).all(axis=1)
    points, ranks = points[located], id_ranks(ids)[located]
    rows, place = distinct_points(points, ranks)
    places = points[rows]

    def layout(site_of_place: np.ndarray, kind: str, **fields: Any) -> Layout:
        site = np.full(len(ids), NO_GROUP)
        site[located] = site_of_place[place]
        fields |= {"kind": kind, "positions": group_means(places, site_of_place)}
        return Layout(ids=ids, site=site, projection=projection, **fields)

    grid = _grid(places, projection)
    if grid and len(places) <= MOST_SITES:
        return layout(np.arange(len(places)), "grid", cells=grid[0], corners=grid[1])
    for kind, measure in (("transect", _along_transect), ("ring", _around_ring)):
        if (along := measure(places)) is not None:
            site = np.unique(np.rint(along * _STEPS_ALONG / (along.max() or 1)), return_inverse=True)[1]
            return layout(site, kind, along=group_means(along[:, None], site)[:, 0])
    if len(places) <= MOST_SITES:
        return layout(find_sites(places, True, ranks[rows]), "scattered")
    size, origin = np.ptp(places, axis=0), places.min(axis=0)
    counts = np.ceil(size * np.sqrt(_POOLED_CELLS / size.prod()))
    cells = np.minimum(np.floor((places - origin) * counts / size), counts - 1)
    first, site = distinct_points(cells, np.arange(len(cells)))
    corners = origin + (cells[first, None] + 0.5 + _CORNERS) * size / counts
    return layout(site, "grid" if grid else "scattered", cells=cells[first].astype(int), corners=corners)


def layout_of(target: Target, projection: Projection | None = None) -> Layout:
    """The layout of the IDs that are in a fit to geography, on `projection` or else the target's first."""
    projection = projection or (target.projections[0] if target.projections else None)
    assert target.locations is not None
    points = target.locations if projection is None else projection.forward(target.locations)
    return find_layout(target.ids, np.where(target.in_fit[:, None], points, np.nan), projection)
