"""Dividing by the loci that each pair shares, without a samples x samples matrix.

With N the jointly called loci, 1 / N is a low-rank matrix off its diagonal: rank 1 when calls go
missing independently, and one more for each batch that shares its gaps. A few exact columns of N, at
*landmark* samples, give both the rank and the factors.
"""

from dataclasses import dataclass

import numpy as np

LANDMARKS = 64
MAX_RANK = 12
#: Patterns smaller than this, as a root-mean-square share of 1 / N, are left out.
NEGLIGIBLE = 0.003


@dataclass(frozen=True, eq=False)
class Reciprocals:
    """1 / N[i, j] is about the sum over r of strengths[r] * factors[i, r] * factors[j, r], for i != j."""

    factors: np.ndarray
    strengths: np.ndarray

    @property
    def rank(self) -> int:
        return len(self.strengths)

    def rows(self, chosen: np.ndarray) -> np.ndarray:
        return self.factors[chosen] * self.strengths @ self.factors.T

    def diagonal(self) -> np.ndarray:
        return np.square(self.factors) @ self.strengths

    def rescaled(self, rows: np.ndarray, change: np.ndarray) -> "Reciprocals":
        """For these samples, when each N[i, j] has grown by change[i] * change[j]."""
        return Reciprocals(self.factors[rows] / change[:, None], self.strengths)


def constant(n_samples: int, n_loci: int) -> Reciprocals:
    return Reciprocals(np.ones((n_samples, 1)), np.array([1 / n_loci]))


def choose_landmarks(calls: np.ndarray, ids: tuple[str, ...]) -> np.ndarray:
    """Samples spread over the ranks and over the range of call rates, where batches stand out."""
    order = np.lexsort((np.array(ids), calls))
    by_rank = np.linspace(0, len(calls) - 1, LANDMARKS // 2).astype(int)
    by_value = np.searchsorted(calls[order], np.linspace(calls.min(), calls.max(), LANDMARKS // 2))
    return order[np.unique(np.concatenate([by_rank, by_value]))]


def approximate(joint: np.ndarray, landmarks: np.ndarray, calls: np.ndarray) -> Reciprocals:
    """Fit `joint`, of shape (landmarks, samples), given each sample's number of `calls`."""
    # In these units independent gaps give a matrix of ones.
    unit = calls / np.sqrt(calls.max())
    ratios = (unit[landmarks, None] * unit / joint).T
    own = (landmarks, np.arange(len(landmarks)))
    # A sample's overlap with itself is off the pattern. Its closest partner's is a first guess.
    ratios[own] = np.inf
    ratios[own] = ratios.min(axis=0)
    squared, directions = np.linalg.eigh(ratios.T @ ratios)
    singular = np.sqrt(np.maximum(squared[::-1], 0))
    noise = 2 * np.median(singular) + NEGLIGIBLE * np.sqrt(ratios.size)
    rank = int(np.clip(np.count_nonzero(singular > noise), 1, MAX_RANK))
    directions = directions[:, ::-1][:, :rank]
    for _ in range(10):
        ratios[own] = np.einsum("ar,ar->a", ratios[landmarks] @ directions, directions)
    reduced = ratios @ directions
    core = directions.T @ reduced[landmarks]
    values, turns = np.linalg.eigh((core + core.T) / 2)
    stable = np.abs(values) > 1e-4 * np.abs(values).max()
    return Reciprocals((reduced @ turns / unit[:, None])[:, stable], 1 / values[stable])
