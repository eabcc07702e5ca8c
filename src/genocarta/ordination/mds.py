"""Classical multidimensional scaling."""

import numpy as np

from genocarta.data.distances import DistanceMatrix
from genocarta.data.map import Map
from genocarta.ordination import eigen
from genocarta.ordination.placement import unshrunk
from genocarta.ordination.result import Ordination
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted


def double_centred(squared: np.ndarray) -> np.ndarray:
    """Gower's matrix of inner products, from squared distances, which it overwrites."""
    means = squared.mean(axis=0)
    squared -= means
    squared -= (means - means.mean())[:, None]
    squared *= -0.5
    return squared


def inner_products(distances: np.ndarray) -> np.ndarray:
    """The matrix that MDS decomposes. A distance below zero, as Fst can be, counts as zero."""
    squared = np.maximum(distances, 0)
    return double_centred(np.square(squared, out=squared))


def _lowest(matrix: np.ndarray, start: np.ndarray) -> tuple[float, np.ndarray]:
    """The most negative eigenvalue, as a positive number or 0, and its vector."""
    pairs = eigen.leading(-matrix, 1, start)
    return float(pairs.values[0]) * (pairs.values[0] > 1e-10 * matrix.trace()), pairs.vectors[:, 0]


def _cailliez_constant(distances: np.ndarray, inner: np.ndarray, start: np.ndarray) -> float:
    """The least c that makes d + c Euclidean.

    Along any direction the variance is a quadratic in c. Moving to the larger root of the most
    negative direction never overshoots, and converges in a few steps.
    """
    linear, half_identity = 2 * double_centred(distances.copy()), double_centred(-np.eye(len(inner)))
    constant = 0.0
    for _ in range(50):
        value, direction = _lowest(inner + constant * linear + constant**2 * half_identity, start)
        if not value:
            break
        terms = [direction @ matrix @ direction for matrix in (half_identity, linear, inner)]
        previous, constant = constant, float(np.roots(terms).real.max())
        if constant - previous < 1e-9 * constant:
            break
    return constant


def corrected(distances: np.ndarray, correction: str, constant: float) -> np.ndarray:
    distances = np.maximum(distances, 0)
    if constant:
        distances = distances + constant if correction == "cailliez" else np.sqrt(distances**2 + 2 * constant)
        np.fill_diagonal(distances, 0)
    return distances


def classical_mds(
    distances: DistanceMatrix,
    *,
    axes: int,
    correction: str,
    metric: str | None = None,
    rough: int = 0,
    start: np.ndarray | None = None,
) -> Ordination:
    """The leading axes. The last `rough` points shape none, and are placed by Gower's (1968) formula.

    `start`, from `warm_start`, makes the axes quicker to find and the negative share meaningless.
    """
    n = len(distances.ids) - rough
    if n < 3 or not (distances.values[:n, :n] > 0).any():
        raise InputError(
            f"it has only {counted(n, 'point')}." if n < 3 else "no distance is above zero.",
            file=distances.source,
            hint="give at least 3 points, of which some differ.",
        )
    values, axes = distances.values[:n], min(axes, n - 1)
    inner, warm = inner_products(values[:, :n]), start is not None
    start = eigen.starting_vectors(distances.ids[:n]) if start is None else start
    pairs = eigen.leading(inner, axes, start, warm=warm)
    negative_share = pairs.negative_sum / (inner.trace() + 2 * pairs.negative_sum)
    constant = 0.0
    if correction == "lingoes":
        constant = _lowest(inner, start)[0]
    elif correction == "cailliez":
        constant = _cailliez_constant(np.maximum(values[:, :n], 0), inner, start)
    if constant:
        inner = inner_products(corrected(values[:, :n], correction, constant))
        pairs = eigen.leading(inner, axes, start)
    pairs = pairs.positive()
    scores = pairs.scores
    if rough:
        squared = np.square(corrected(values, correction, constant)[:, n:].T)
        placed = (inner.diagonal() - squared) @ scores / (2 * pairs.values)
        scores = np.vstack([scores, unshrunk(placed, scores, inner.trace())])
    names = tuple(f"MDS{axis + 1}" for axis in range(len(pairs.values)))
    return Ordination(
        method="mds",
        eigenvalues=pairs.values,
        variance_explained=pairs.values / inner.trace(),
        metric=metric,
        correction=None if correction == "none" else correction,
        correction_constant=None if correction == "none" else constant,
        negative_share=round(float(negative_share), 12),
        residuals=pairs.residuals,
        map=Map(ids=distances.ids, axes=names, coordinates=scores, source=distances.source),
    )
