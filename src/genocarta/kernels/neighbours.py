"""Distances among many points, without a matrix of them. Points are float64 (n, dims)."""

import numpy as np

from genocarta.kernels.compile import inlined, kernel


@inlined
def _squared_distance(points: np.ndarray, a: int, b: int) -> float:
    total = 0.0
    for axis in range(points.shape[1]):
        total += (points[a, axis] - points[b, axis]) ** 2
    return total


@kernel
def _diameter(points: np.ndarray, radii: np.ndarray) -> float:
    best = 0.0
    for a in range(len(points)):
        for b in range(a):
            if (radii[a] + radii[b]) ** 2 <= best:
                break
            best = max(best, _squared_distance(points, a, b))
    return best


def diameter(points: np.ndarray) -> float:
    """The largest distance between two points."""
    radii = np.linalg.norm(points - points.mean(axis=0), axis=1)
    outermost_first = np.argsort(-radii)
    return float(np.sqrt(_diameter(points[outermost_first], radii[outermost_first])))


@kernel
def _crowding(points: np.ndarray, windows: np.ndarray, reach: float, crowding: np.ndarray) -> None:
    for a in range(len(points)):
        for b in range(windows[0, a], windows[1, a]):
            crowding[a] += _squared_distance(points, a, b) <= reach**2


@kernel
def _gather(
    points: np.ndarray,
    windows: np.ndarray,
    reach: float,
    turns: np.ndarray,
    labels: np.ndarray,
    tallies: np.ndarray,
) -> None:
    sizes, in_reach, counted_for = tallies[0], tallies[1], tallies[2]
    clusters = 0
    for a in turns:
        best = clusters
        for b in range(windows[0, a], windows[1, a]):
            cluster = labels[b]
            if cluster >= 0 and _squared_distance(points, a, b) <= reach**2:
                if counted_for[cluster] != a:
                    counted_for[cluster], in_reach[cluster] = a, 0
                in_reach[cluster] += 1
                if in_reach[cluster] == sizes[cluster]:
                    best = min(best, cluster)
        labels[a] = best
        sizes[best] += 1
        clusters += best == clusters


def tight_clusters(points: np.ndarray, reach: float, precedence: np.ndarray) -> np.ndarray:
    """Label clusters in which every two points are within `reach`.

    Crowded points go first, ties settled by `precedence`, and each joins the oldest cluster that it fits.
    """
    along = points[:, np.ptp(points, axis=0).argmax()]
    order = np.argsort(along)
    points, along = points[order], along[order]
    windows = np.stack(
        [np.searchsorted(along, along - reach), np.searchsorted(along, along + reach, "right")]
    )
    crowding, labels = np.zeros(len(points), np.int64), np.full(len(points), -1)
    _crowding(points, windows, reach, crowding)
    tallies = np.zeros((3, len(points)), np.int64)
    tallies[2] = -1
    _gather(points, windows, reach, np.lexsort((precedence[order], -crowding)), labels, tallies)
    return labels[np.argsort(order)]
