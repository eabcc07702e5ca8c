"""Projection Procrustes, as in LASER: the flat view of a map that best matches a flatter target."""

from dataclasses import replace

import numpy as np

from genocarta.comparison.procrustes import Fit, fit_procrustes

TOLERANCE = 1e-6
MAX_ROUNDS = 10_000


def projected_fits(scatter: np.ndarray, products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For centred X (p columns) and each Y (q < p): the p x p turn, and t times the root of tr Y'Y.

    `scatter` is X'X and `products` is a stack of X'Y. Each round gives Y the columns that the last fit
    predicts for it, starting from zeros, and fits again.
    """
    count, p, q = products.shape
    turns, filler = np.empty((count, p, p)), np.zeros((count, p, p - q))  # The added columns are X @ filler.
    active = np.arange(count)
    for _ in range(MAX_ROUNDS):
        u, singular, vt = np.linalg.svd(np.concatenate([products[active], scatter @ filler[active]], axis=2))
        turns[active] = u @ vt
        fitted = turns[active, :, q:] * (singular.sum(axis=1) / scatter.trace())[:, None, None]
        step = fitted - filler[active]
        filler[active] = fitted
        moved, size = ((each * (scatter @ each)).sum(axis=(1, 2)) for each in (step, fitted))
        active = active[moved > TOLERANCE * size + 1e-14 * (singular.sum(axis=1) ** 2 / scatter.trace())]
        if not len(active):
            break
    views = turns[:, :, :q]
    matched = np.linalg.svd(views.swapaxes(1, 2) @ products, compute_uv=False).sum(axis=1)
    return turns, matched / np.sqrt((views * (scatter @ views)).sum(axis=(1, 2)))


def best_view(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Orthonormal columns that flatten `source` to the dimensions of `target`."""
    x, y = source - source.mean(axis=0), target - target.mean(axis=0)
    return projected_fits(x.T @ x, (x.T @ y)[None])[0][0, :, : y.shape[1]]


def unflattened(fit: Fit, view: np.ndarray) -> Fit:
    """A fit of the flattened points as one that takes the points themselves."""
    return replace(fit, transform=replace(fit.transform, rotation=view @ fit.transform.rotation))


def fit_projected(source: np.ndarray, target: np.ndarray) -> Fit:
    view = best_view(source, target)
    return unflattened(fit_procrustes(source @ view, target), view)
