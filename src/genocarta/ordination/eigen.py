"""Leading eigenpairs of a symmetric matrix, and the axes that they give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from genocarta.data.block import BLOCK_VECTORS
from genocarta.data.groups import id_ranks
from genocarta.runtime.progress import track

#: An axis has converged when |K u - value u| is below this share of its eigenvalue.
TOLERANCE = 3e-4
#: Axes within this share of the eigenvalues just past the last one are in the noise. Their directions
#: are arbitrary and converge slowly, so after PATIENCE sweeps a looser tolerance is enough for them.
NOISE_MARGIN = 0.05
NOISE_TOLERANCE = 1e-2
PATIENCE = 12
MAX_SWEEPS = 40


@dataclass(frozen=True, eq=False)
class Eigenpairs:
    values: np.ndarray  #: Largest first.
    vectors: np.ndarray  #: (samples, axes), each of unit length.
    residuals: np.ndarray | None = None  #: Where they were found by iteration.
    spectrum: np.ndarray | None = None  #: Every eigenvalue, where all were computed.

    def positive(self) -> "Eigenpairs":
        """Without axes that have no spread, and with each axis's largest entry positive."""
        axes = np.count_nonzero(self.values > 1e-6 * abs(self.values[0]))
        vectors = self.vectors[:, :axes]
        signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(axes)])
        residuals = None if self.residuals is None else self.residuals[:axes]
        return Eigenpairs(self.values[:axes], vectors * signs, residuals, self.spectrum)

    @property
    def scores(self) -> np.ndarray:
        return self.vectors * np.sqrt(self.values)


def decompose(matrix: np.ndarray, axes: int) -> Eigenpairs:
    values, vectors = np.linalg.eigh(matrix)
    return Eigenpairs(values[::-1][:axes], vectors[:, ::-1][:, :axes], spectrum=values[::-1])


def starting_vectors(ids: Sequence[str]) -> np.ndarray:
    """Random vectors tied to the IDs, so that the order of samples does not steer the iteration."""
    return np.random.default_rng(0).standard_normal((len(ids), BLOCK_VECTORS))[id_ranks(ids)]


def _orthonormal(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Rows that span what the rows of `vectors` add to those of `basis`."""
    for _ in range(2):  # Once leaves rounding error behind.
        vectors = np.linalg.qr((vectors - (vectors @ basis.T) @ basis).T)[0].T
    return vectors


def iterate(
    times: Callable[[np.ndarray], np.ndarray], start: np.ndarray, axes: int, tolerance: float = TOLERANCE
) -> Eigenpairs:
    """Block Lanczos on the matrix that `times` multiplies (samples, BLOCK_VECTORS) arrays by."""
    n, step = start.shape
    wanted_sweeps = -(-axes // step)
    last_sweep = min(MAX_SWEEPS + 4 * wanted_sweeps, n // step)
    basis, images = np.empty((last_sweep * step, n)), np.empty((last_sweep * step, n))
    projected = np.zeros((len(basis), len(basis)))
    image = start.T
    for sweep in track(count(1), "Finding the axes"):
        new, size = slice((sweep - 1) * step, sweep * step), sweep * step
        basis[new] = _orthonormal(image, basis[: new.start])
        image = images[new] = times(basis[new].T).T
        projected[new, :size] = image @ basis[:size].T
        ritz_values, mixtures = np.linalg.eigh(projected[:size, :size], UPLO="L")
        values, mixtures = ritz_values[::-1][:axes], mixtures[:, ::-1][:, :axes].T
        vectors = mixtures @ basis[:size]
        errors = np.linalg.norm(mixtures @ images[:size] - values[:, None] * vectors, axis=1)
        residuals = errors / np.maximum(np.abs(values), 1e-3 * np.abs(ritz_values).max() + 1e-300)
        in_noise = values < (1 + NOISE_MARGIN) * ritz_values[max(0, size - axes - 6)]
        allowed = np.where(in_noise & (sweep >= PATIENCE), NOISE_TOLERANCE * tolerance / TOLERANCE, tolerance)
        if sweep == last_sweep or (sweep >= wanted_sweeps and (residuals < allowed).all()):
            break
    return Eigenpairs(values, vectors.T, residuals)
