"""What each run of neighbouring loci contributes to the matrix behind a map.

Resampling gives each run a weight, and changes the matrix by about the sum of (weight - 1) times these
contributions. They are kept only within the few directions in which the leading axes can move.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import methodcaller

import numpy as np

from genocarta.data.block import BLOCK_VECTORS, Columns
from genocarta.data.genotypes import Genotypes
from genocarta.ordination import pairwise
from genocarta.ordination.covariance import ImplicitCovariance, whole_gram
from genocarta.ordination.mds import corrected, inner_products
from genocarta.ordination.method import MdsMethod, Method, PcaMethod
from genocarta.ordination.pca import whole_spectrum_is_cheap
from genocarta.ordination.result import Ordination
from genocarta.ordination.scaling import standardise
from genocarta.quality.filters import Screened
from genocarta.quality.overlap import joint_calls, thin_limit
from genocarta.runtime.parallel import map_blocks, spans, sum_blocks

#: An axis with this share of the last fitted one's eigenvalue can take its place in a resample.
RIVAL = 0.8
MOST_RIVALS = 2

#: Multiplies an array of shape (samples, any) by a symmetric matrix.
Times = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Reduced:
    basis: np.ndarray  #: (samples, m), orthonormal.
    matrix: np.ndarray  #: (m, m)
    contributions: np.ndarray  #: (runs, m, m)


def _by_subtraction(
    whole: Genotypes, sums: Callable[[Genotypes], np.ndarray], matrix: Callable[[np.ndarray], np.ndarray]
) -> tuple[Times, Callable[[Genotypes], Times]]:
    """For a matrix that is any function of sums over loci: a run contributes what its loss would undo."""
    total = sums(whole)
    full = matrix(total)

    def contribution(run: Genotypes) -> Times:
        return ((full - matrix(total - sums(run))) * (1 - run.n_loci / whole.n_loci)).dot

    return full.dot, contribution


def _of_mds(
    screened: Screened, method: MdsMethod, constant: float
) -> tuple[Times, Callable[[Genotypes], Times]]:
    def matrix(sums: np.ndarray) -> np.ndarray:
        distances = method.distance.matrix(screened.used, sums)[0].values
        return inner_products(corrected(distances, method.correction, constant))

    return _by_subtraction(screened.used, method.distance.sums, matrix)


def _of_pca(screened: Screened, method: PcaMethod) -> tuple[Times, Callable[[Genotypes], Times]]:
    whole, calls = screened.used, screened.calls
    n, mean = len(calls), method.missing == "mean"
    small = whole_spectrum_is_cheap(n, whole.n_loci, 1)
    chosen = np.arange(n) if small else pairwise.choose_landmarks(calls, whole.ids)
    joint = joint_calls(whole, chosen)
    limit = thin_limit(whole, joint, chosen)

    def columns(run: Genotypes) -> list[Columns]:
        return [standardise(block, method.scale, screened.rule) for block in run.blocks]

    if small:

        def sums(run: Genotypes) -> np.ndarray:
            behind = np.full((n, n), run.n_loci) if mean else joint_calls(run, chosen)
            return np.stack([whole_gram(columns(run), n), behind])

        least = min(limit, whole.n_loci / 2)
        return _by_subtraction(whole, sums, lambda both: both[0] / np.maximum(both[1], least))

    if mean or calls.min() == whole.n_loci:
        reciprocals, behind = pairwise.constant(n, whole.n_loci), np.full(n, whole.n_loci)
    else:
        reciprocals, behind = pairwise.approximate(np.maximum(joint, limit), chosen, calls), calls

    def share(run: Genotypes) -> Times:
        blocks = columns(run)
        squares = sum_blocks(methodcaller("squares"), blocks)
        times = ImplicitCovariance(blocks, reciprocals, squares * (1 / behind - reciprocals.diagonal())).times

        def any_width(vectors: np.ndarray) -> np.ndarray:
            padded = np.pad(vectors, ((0, 0), (0, -vectors.shape[1] % BLOCK_VECTORS)))
            parts = [times(padded[:, span]) for span in spans(padded.shape[1], BLOCK_VECTORS)]
            return np.hstack(parts)[:, : vectors.shape[1]]

        return any_width

    return share(whole), share


def reduce_runs(
    screened: Screened, method: Method, ordination: Ordination, runs: list[Genotypes], dims: int
) -> Reduced:
    times, contribution = (
        _of_pca(screened, method)
        if isinstance(method, PcaMethod)
        else _of_mds(screened, method, ordination.correction_constant or 0)
    )
    n, values = len(screened.used.ids), ordination.eigenvalues
    axes = ordination.map.coordinates[ordination.map.rows_of(screened.used.ids)] / np.sqrt(values)
    moving = min(int((values > RIVAL * values[:dims][-1]).sum()), dims + MOST_RIVALS)
    if n <= axes.shape[1] + moving * len(runs):
        basis = np.eye(n)
    else:
        pulls = map_blocks(lambda run: contribution(run)(axes[:, :moving]), runs, "Weighing blocks of loci")
        basis = np.linalg.qr(np.hstack([axes, *pulls]))[0]
    reduced = map_blocks(lambda run: basis.T @ contribution(run)(basis), runs, "Comparing blocks of loci")
    return Reduced(basis, basis.T @ times(basis), np.array(list(reduced)))
