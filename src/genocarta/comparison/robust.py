"""A Procrustes fit that a few wild points cannot drag."""

import numpy as np

from genocarta.comparison.procrustes import Fit, fit_procrustes, padded
from genocarta.runtime.errors import InputError

TRIALS = 100
ROUNDS = 30
#: A point this many median residuals away has no weight: 5.12 standard deviations in two dimensions.
REACH = 5.12 / 1.1774


def _residuals(fit: Fit, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    fitted = fit.transform(source)
    return np.linalg.norm(fitted - padded(target, fitted.shape[1]), axis=1)


def fit_robustly(source: np.ndarray, target: np.ndarray, seed: int) -> tuple[Fit, np.ndarray]:
    """The weighted fit and its weights: Tukey's biweight, from the best fit to a few points at random."""
    few = max(source.shape[1], target.shape[1], 2) + 1
    if len(source) < 2 * few:
        raise InputError(
            f"--robust cannot tell which of only {len(source)} points are wild.",
            hint=f"leave it out, or give at least {2 * few} points.",
        )
    rng = np.random.default_rng(seed)
    fits = [fit_procrustes(source, target)]
    for _ in range(TRIALS):
        rows = rng.choice(len(source), few, replace=False)
        if np.ptp(source[rows], axis=0).any() and np.ptp(target[rows], axis=0).any():
            fits.append(fit_procrustes(source[rows], target[rows]))
    residuals = min((_residuals(fit, source, target) for fit in fits), key=np.median)
    reach = max(REACH * np.median(residuals), 1e-9 * np.ptp(target, axis=0).max())
    for _ in range(ROUNDS):
        weights = np.square(np.maximum(0, 1 - np.square(residuals / reach)))
        if not (np.ptp(source[weights > 0], axis=0).any() and np.ptp(target[weights > 0], axis=0).any()):
            raise InputError(
                "--robust would keep only points that are all at one place.",
                hint="fit sites, not individuals (--level site), or leave it out.",
            )
        fit = fit_procrustes(source, target, weights)
        residuals = _residuals(fit, source, target)
    return fit, weights
