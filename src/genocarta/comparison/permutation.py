"""The permutation test of t and of the RV coefficient."""

import numpy as np

from genocarta.comparison.arrangements import Null, rearrange
from genocarta.data.groups import group_means, group_sizes
from genocarta.kernels.permutations import cross_products


def _singular_value_sums(products: np.ndarray) -> np.ndarray:
    """tr(Lambda) for a stack of matrices. Two dimensions need no SVD."""
    squares = np.square(products).sum(axis=(-2, -1))
    if min(products.shape[-2:]) == 1:
        return np.sqrt(squares)
    if products.shape[-2:] == (2, 2):
        determinant = products[..., 0, 0] * products[..., 1, 1] - products[..., 0, 1] * products[..., 1, 0]
        return np.sqrt(squares + 2 * np.abs(determinant))
    return np.linalg.svd(products, compute_uv=False).sum(axis=-1)


def rv_coefficient(source: np.ndarray, target: np.ndarray) -> float:
    """Escoufier's correlation between two sets of paired points."""
    x, y = source - source.mean(axis=0), target - target.mean(axis=0)
    return float(np.square(x.T @ y).sum() / (np.linalg.norm(x.T @ x) * np.linalg.norm(y.T @ y)))


def permute_pairing(
    source: np.ndarray,
    targets: list[np.ndarray],
    units: np.ndarray,
    strata: np.ndarray,
    permutations: int,
    seed: int,
) -> tuple[Null, Null]:
    """The nulls of t and RV, each the best over `targets`, when whole units trade target positions.

    Every point of a unit takes the mean position of the unit whose place it is given. `units` labels the
    points and `strata`, which is sorted, labels the units.
    """
    x = source - source.mean(axis=0)
    sizes = group_sizes(units).astype(float)
    y = np.stack([group_means(target - target.mean(axis=0), units) for target in targets], axis=1)
    n_units, n_targets, dims = y.shape
    x_sums, y_flat = group_means(x, units) * sizes[:, None], y.reshape(n_units, -1)
    y_moments = np.hstack([y_flat, (y[..., :, None] * y[..., None, :]).reshape(n_units, -1)])
    x_scatter = x.T @ x

    def y_scatter(moments: np.ndarray) -> np.ndarray:
        sums = moments[:, : n_targets * dims].reshape(-1, n_targets, dims)
        products = moments[:, n_targets * dims :].reshape(-1, n_targets, dims, dims)
        return products - sums[..., :, None] * sums[..., None, :] / len(x)

    # Only units of unequal size change the target's spread by moving.
    fixed_scatter = y_scatter((sizes @ y_moments)[None]) if np.ptp(sizes) == 0 else None

    def statistics(orders: np.ndarray) -> np.ndarray:
        scatter = fixed_scatter
        if scatter is None:
            scatter = y_scatter(cross_products(orders, sizes[:, None], y_moments)[:, 0])
        products = (
            cross_products(orders, x_sums, y_flat).reshape(len(orders), -1, n_targets, dims).swapaxes(1, 2)
        )
        t = _singular_value_sums(products) / np.sqrt(x_scatter.trace() * scatter.trace(axis1=-2, axis2=-1))
        rv = np.square(products).sum(axis=(-2, -1)) / (
            np.linalg.norm(x_scatter) * np.linalg.norm(scatter, axis=(-2, -1))
        )
        return np.column_stack([t.max(axis=1), rv.max(axis=1)])

    cost = (n_units + 8) * -(-x.shape[1] * y_flat.shape[1] // 4)
    t_null, rv_null = rearrange(statistics, strata, permutations, seed, cost)
    return t_null, rv_null
