"""The wave that each axis of a map is closest to."""

from dataclasses import dataclass

import numpy as np

from genocarta.spatial.expected import tied_runs
from genocarta.spatial.layout import Layout, principal_directions
from genocarta.spatial.pc_maps import PcMaps
from genocarta.spatial.regular import cosine_orders, cosines, sinusoids

#: Waves whose squared frequencies are this close are tied, and a PC may be any mixture of them.
TIED_FREQUENCIES = 0.08
#: Scattered sites get waves along their own long axis if it is this much longer than the other.
_ELONGATED = 1.25
_SHAPES: dict[tuple[int, ...], str] = {(0, 1): "gradient", (1, 1): "saddle", (0, 2): "mound or ridge"}


@dataclass(frozen=True, kw_only=True)
class Wave:
    axis: str
    shape: str  #: "gradient", "saddle", "mound or ridge", or "wave".
    #: Half-waves along x and y (for elongated scattered sites, along and across them); half-waves along a
    #: transect; or cycles around a ring. There are several when waves are tied, the closest first.
    orders: tuple[tuple[int, ...], ...]
    share: float  #: Of the axis's variance among sites that those waves hold together.


def _shares_of_sides(points: np.ndarray, margin: float) -> tuple[np.ndarray, np.ndarray]:
    """Points as shares of the sides of their bounding box, widened by `margin` in all, and those sides."""
    sides = np.ptp(points, axis=0) + margin
    return (points - points.min(axis=0) + margin / 2) / sides, sides


def _candidates(layout: Layout, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Waves at the sites, slowest first, with their orders and squared frequencies."""
    sites = len(layout.positions)
    if layout.kind == "ring":
        cycles = np.arange(count) // 2 + 1
        return sinusoids(layout.along / 360, count), cycles[:, None], cycles**2
    if layout.kind == "transect":
        orders = np.arange(1, count + 1)[:, None]
        shares = _shares_of_sides(layout.along[:, None], np.ptp(layout.along) / (sites - 1))[0]
        return cosines(shares, orders), orders, orders[:, 0] ** 2
    if layout.kind == "grid" and layout.cells is not None:
        shares, sides = _shares_of_sides(layout.cells, 1)
        most = np.minimum(sides, count + 1)
    else:
        spread, directions = principal_directions(layout.positions)
        points = layout.positions @ directions.T if spread[0] > _ELONGATED * spread[1] else layout.positions
        shares, sides = _shares_of_sides(points, np.sqrt(np.ptp(points, axis=0).prod() / sites))
        most = np.full(2, count + 1)
    orders, squares = cosine_orders(sides, most)
    return cosines(shares, orders[:count]), orders[:count], squares[:count]


def nearest_waves(maps: PcMaps) -> list[Wave]:
    """For each axis, the cosine or Fourier wave, or the set of tied ones, that holds most of it.

    On irregular sites the waves overlap, so each counts only for what slower ones leave unexplained.
    """
    known = np.isfinite(maps.values).all(axis=1)
    waves, orders, squares = _candidates(maps.layout, min(known.sum() - 1, 3 * len(maps.axes) + 10))
    held = np.square(_orthonormal(waves[known]).T @ _unit_columns(maps.values[known]))
    runs = tied_runs(squares, TIED_FREQUENCIES)
    found = []
    for axis, shares in zip(maps.axes, held.T, strict=True):
        run = runs[np.argmax([shares[run].sum() for run in runs])]
        closest_first = orders[run[np.argsort(-shares[run], kind="stable")]].tolist()
        tied = tuple(dict.fromkeys(map(tuple, closest_first)))
        pattern = (0, 0, *sorted(tied[0]))[-2:]
        shape = "wave" if maps.layout.kind == "ring" else _SHAPES.get(pattern, "wave")
        found.append(Wave(axis=axis, shape=shape, orders=tied, share=float(shares[run].sum())))
    return found


def _unit_columns(vectors: np.ndarray) -> np.ndarray:
    centred = vectors - vectors.mean(axis=0)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    """What each centred column adds to the span of those before it; zero if nothing."""
    basis = _unit_columns(vectors)
    for column, vector in enumerate(basis.T):
        vector -= basis[:, :column] @ (vector @ basis[:, :column])
        length = np.linalg.norm(vector)
        vector *= 1 / length if length > 1e-6 else 0
    return basis


def share_in_span(axes: np.ndarray, waves: np.ndarray) -> np.ndarray:
    """The share of each column of `axes` that lies in the span of the columns of `waves`, all centred."""
    return np.square(_orthonormal(waves).T @ _unit_columns(axes)).sum(axis=0)
