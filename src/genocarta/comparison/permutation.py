"""The permutation test of t and of the RV coefficient."""

import numpy as np

from genocarta.comparison.arrangements import Arrangements, Null
from genocarta.comparison.projected import projected_fits
from genocarta.data.groups import group_means, group_sizes
from genocarta.runtime.parallel import map_blocks, spans

_CELLS_AT_ONCE = 1 << 20


def _cross_products(left: np.ndarray, right: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """x[order]' y[other] for each order in `left` and other in `right`; shape (left, right, x's, y's)."""
    widest = max(len(left) * x.shape[1], len(right) * y.shape[1])
    total = np.zeros((x.shape[1] * len(left), y.shape[1] * len(right)))
    for span in spans(len(x), max(16, _CELLS_AT_ONCE // 32 // widest)):
        ours, theirs = x.T.take(left[:, span], axis=1), y.T.take(right[:, span], axis=1)
        total += ours.reshape(len(total), -1) @ theirs.reshape(total.shape[1], -1).T
    return total.reshape(x.shape[1], len(left), y.shape[1], len(right)).transpose(1, 3, 0, 2)


def _singular_value_sums(products: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """tr(Lambda) for a stack of matrices, given each one's sum of squares. Two dimensions need no SVD."""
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
    source: np.ndarray, targets: list[np.ndarray], units: np.ndarray, tried: Arrangements, *, project: bool
) -> tuple[Null, Null]:
    """The nulls of t and RV, each the best over `targets`, when whole units trade target positions.

    Every point of a unit takes the mean position of the unit whose place it is given. `units` labels the
    points. With `project`, t is that of projection Procrustes.
    """
    x = source - source.mean(axis=0)
    sizes = group_sizes(units).astype(float)[:, None]
    x_sums, x_scatter = group_means(x, units) * sizes, x.T @ x
    ys = [group_means(target - target.mean(axis=0), units) for target in targets]

    def y_scatter(left: np.ndarray, y: np.ndarray) -> np.ndarray:
        if np.ptp(sizes) == 0:  # Only units of unequal size change the target's spread by moving.
            return y.T @ (y * sizes)
        moments = np.hstack([y, (y[:, :, None] * y[:, None, :]).reshape(len(y), -1)])
        sums, products = np.split(_cross_products(left, tried.right, sizes, moments), [y.shape[1]], axis=-1)
        return products.reshape(*sums.shape[:2], -1, y.shape[1]) - sums.swapaxes(-2, -1) * sums / len(x)

    def statistics(rows: slice) -> np.ndarray:
        found = []
        for y in ys:
            products = _cross_products(tried.left[rows], tried.right, x_sums, y)
            squares, scatter = (
                np.einsum("...ij,...ij->...", products, products),
                y_scatter(tried.left[rows], y),
            )
            if project:
                flat = products.reshape(-1, *products.shape[2:])
                matched = projected_fits(x_scatter, flat)[1].reshape(squares.shape)
            else:
                matched = _singular_value_sums(products, squares) / np.sqrt(x_scatter.trace())
            t = matched / np.sqrt(scatter.trace(axis1=-2, axis2=-1))
            found.append([t, squares / (np.linalg.norm(x_scatter) * np.linalg.norm(scatter, axis=(-2, -1)))])
        return np.max(found, axis=0)

    cost = len(tried.right) * x.shape[1] * ys[0].shape[1] * (200 if project else 1)
    batches = spans(len(tried.left), max(1, _CELLS_AT_ONCE // cost))
    t, rv = np.concatenate(list(map_blocks(statistics, batches, "Permuting")), axis=1)
    return tried.null(t), tried.null(rv)
