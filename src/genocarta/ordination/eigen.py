"""Leading eigenpairs of a symmetric matrix, and the axes that they give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np

from genocarta.data.block import BLOCK_VECTORS
from genocarta.data.groups import id_ranks
from genocarta.data.map import Map
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.runtime.progress import track

#: An axis has converged when |K u - value u| is below this share of its eigenvalue.
TOLERANCE = 3e-4
#: The same for an axis mended after one sweep from a warm start, whose error lies in the noise.
WARM_TOLERANCE = 1e-3
#: Axes within this share of the eigenvalues just past the last one are in the noise. Their directions
#: are arbitrary and converge slowly, so after PATIENCE sweeps a looser tolerance is enough for them.
NOISE_MARGIN = 0.05
NOISE_TOLERANCE = 1e-2
PATIENCE = 12
MAX_SWEEPS = 40
#: Up to this many points, every eigenvalue costs little more than the leading ones.
MOST_DECOMPOSED = 1000
#: The same, where a warm start makes the leading ones cheaper still.
MOST_DECOMPOSED_WARM = 200


@dataclass(frozen=True, eq=False)
class Eigenpairs:
    values: np.ndarray  #: Largest first.
    vectors: np.ndarray  #: (samples, axes), each of unit length.
    residuals: np.ndarray | None = None  #: Where they were found by iteration.
    spectrum: np.ndarray | None = None  #: Every eigenvalue, where all were computed.
    negative_sum: float = 0  #: Of the negative eigenvalues, as a positive number; estimated, by iteration.

    def positive(self) -> "Eigenpairs":
        """Without axes that have no spread, and with each axis's largest entry positive."""
        axes = np.count_nonzero(self.values > 1e-6 * abs(self.values[0]))
        vectors = self.vectors[:, :axes]
        signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(axes)])
        residuals = None if self.residuals is None else self.residuals[:axes]
        return replace(self, values=self.values[:axes], vectors=vectors * signs, residuals=residuals)

    @property
    def scores(self) -> np.ndarray:
        return self.vectors * np.sqrt(self.values)


def decompose(matrix: np.ndarray, axes: int) -> Eigenpairs:
    values, vectors = np.linalg.eigh(matrix)
    values, vectors = values[::-1], vectors[:, ::-1]
    return Eigenpairs(values[:axes], vectors[:, :axes], None, values, -values[values < 0].sum())


def starting_vectors(ids: Sequence[str]) -> np.ndarray:
    """Random vectors tied to the IDs, so that the order of samples does not steer the iteration."""
    return np.random.default_rng(0).standard_normal((len(ids), BLOCK_VECTORS))[id_ranks(ids)]


def warm_start(near: Map) -> np.ndarray:
    """Starting vectors from a map that is close to the one sought."""
    start, known = starting_vectors(near.ids), near.leading(BLOCK_VECTORS - 2).coordinates
    start[:, : known.shape[1]] = known - known.mean(axis=0)
    return start


def _orthonormal(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Rows that span what the rows of `vectors` add to those of `basis`."""
    for _ in range(2):  # Once leaves rounding error behind.
        vectors = np.linalg.qr((vectors - (vectors @ basis.T) @ basis).T)[0].T
    return vectors


def iterate(
    times: Callable[[np.ndarray], np.ndarray], start: np.ndarray, axes: int, *, warm: bool = False
) -> Eigenpairs:
    """Block Lanczos on the matrix that `times` multiplies (samples, BLOCK_VECTORS) arrays by.

    `warm` says that `start` is from `warm_start`.
    """
    n, step = start.shape
    wanted_sweeps = -(-axes // step)
    last_sweep = min(MAX_SWEEPS + 4 * wanted_sweeps, n // step)
    basis = np.empty((last_sweep * step, n))
    projected = np.zeros((len(basis), len(basis)))
    image = start.T
    for sweep in track(count(1), "Finding the axes"):
        new, size = slice((sweep - 1) * step, sweep * step), sweep * step
        basis[new] = _orthonormal(image, basis[: new.start])
        image = times(basis[new].T).T
        projected[new, :size] = image @ basis[:size].T
        ritz_values, turns = np.linalg.eigh(projected[:size, :size], UPLO="L")
        values, mixtures = ritz_values[::-1][:axes], turns[:, ::-1][:, :axes].T
        # Earlier images lie within the basis, so only what the last one adds to it is left unexplained.
        image = image - projected[new, :size] @ basis[:size]
        errors = np.linalg.norm(mixtures[:, new] @ image, axis=1)
        residuals = errors / np.maximum(np.abs(values), 1e-3 * np.abs(ritz_values).max() + 1e-300)
        if warm and sweep == 1 and axes < step:
            # The last vector is random, so it shows where the rest of the spectrum lies, and how widely.
            # If that is far below, the unexplained part of an axis says how to mend it with no more sweeps.
            gaps, width = values - projected[step - 1, step - 1], np.linalg.norm(image[-1])
            if (gaps > 5 * width).all() and (residuals * width < WARM_TOLERANCE * gaps).all():
                vectors = mixtures @ basis[:size] + mixtures @ image / gaps[:, None]
                return Eigenpairs(
                    values, vectors.T / np.linalg.norm(vectors, axis=1), residuals * width / gaps
                )
        in_noise = values < (1 + NOISE_MARGIN) * ritz_values[max(0, size - axes - 6)]
        allowed = np.where(in_noise & (sweep >= PATIENCE), NOISE_TOLERANCE, TOLERANCE)
        if sweep == last_sweep or (sweep >= wanted_sweeps and (residuals < allowed).all()):
            break
    # From a random start, the Ritz values are the nodes of a Gauss quadrature over the whole spectrum.
    multiplicities = np.square(turns[:step]).sum(axis=0) * n / step
    return Eigenpairs(
        values, (mixtures @ basis[:size]).T, residuals, None, multiplicities @ np.maximum(-ritz_values, 0)
    )


def leading(matrix: np.ndarray, axes: int, start: np.ndarray, *, warm: bool = False) -> Eigenpairs:
    """The leading eigenpairs of a matrix that is at hand, by the cheaper route."""
    if len(matrix) <= max(MOST_DECOMPOSED_WARM if warm else MOST_DECOMPOSED, 5 * axes):
        return decompose(matrix, axes)
    return iterate(partial(product, matrix), start, axes, warm=warm)


def product(matrix: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """`matrix @ vectors`, on threads."""
    return np.vstack(list(map_blocks(lambda rows: matrix[rows] @ vectors, spans(len(matrix), 1024))))
