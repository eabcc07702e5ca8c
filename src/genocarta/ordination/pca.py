"""Principal components of genotypes."""

from dataclasses import dataclass
from functools import cache, partial
from operator import methodcaller

import numpy as np

from genocarta.data.block import Columns
from genocarta.data.genotypes import Genotypes
from genocarta.data.map import Map
from genocarta.ordination import eigen, pairwise
from genocarta.ordination.covariance import ImplicitCovariance, covariance_matrix
from genocarta.ordination.eigen import Eigenpairs
from genocarta.ordination.loadings import Loadings, find_loadings
from genocarta.ordination.placement import calibrated, place
from genocarta.ordination.result import Ordination
from genocarta.ordination.scaling import standardise
from genocarta.ordination.tracy_widom import tracy_widom
from genocarta.quality.filters import Screened
from genocarta.quality.overlap import joint_calls, thin_limit
from genocarta.runtime.parallel import map_blocks, sum_blocks

#: Forming the matrix costs about as much as iterating with one rank of 1 / N for this many samples.
SAMPLES_PER_RANK = 500
MAX_MATRIX_SAMPLES = 5000
#: How far the approximate 1 / N may be off, in the rows that carry an axis, before it is refitted.
RECIPROCAL_TOLERANCE = 0.02


@dataclass(frozen=True, eq=False)
class Warm:
    """What a PCA of nearly the same samples and loci has found already."""

    start: np.ndarray  #: From `warm_start`.
    reciprocals: pairwise.Reciprocals | None = None


def whole_spectrum_is_cheap(n_samples: int, n_loci: int, axes: int) -> bool:
    return n_samples <= max(700, 5 * axes) or (n_samples <= 1000 and n_loci <= 30_000)


def _misfit_rows(
    genotypes: Genotypes, pairs: Eigenpairs, fitted: pairwise.Reciprocals, limit: float
) -> tuple[np.ndarray, np.ndarray]:
    """Samples at the ends of axes where 1 / N is off, as in a batch that no landmark is in, with their N."""
    ends = np.concatenate([pairs.vectors.argmax(axis=0), pairs.vectors.argmin(axis=0)])
    joint = np.maximum(joint_calls(genotypes, ends), limit)
    errors = fitted.rows(ends) * joint - 1
    errors[np.arange(len(ends)), ends] = 0
    weighted = np.abs((errors * np.tile(np.square(pairs.vectors.T), (2, 1))).sum(axis=1))
    off = np.flatnonzero(weighted > RECIPROCAL_TOLERANCE)
    rows, first = np.unique(ends[off], return_index=True)
    return rows, joint[off[first]]


def _eigenpairs(
    screened: Screened, columns: list[Columns], axes: int, missing: str, warm: Warm | None
) -> tuple[Eigenpairs, float]:
    """The leading eigenpairs and the trace, by the cheapest route."""
    genotypes, calls = screened.used, screened.calls
    n, n_loci = len(calls), genotypes.n_loci
    complete = calls.min() == n_loci
    if whole_spectrum_is_cheap(n, n_loci, axes) and (
        warm is None or n <= max(eigen.MOST_DECOMPOSED_WARM, 5 * axes)
    ):
        matrix = covariance_matrix(genotypes, columns, missing, complete=complete)
        return eigen.decompose(matrix, axes), matrix.trace()

    start = eigen.starting_vectors(genotypes.ids) if warm is None else warm.start
    squares = sum_blocks(methodcaller("squares"), columns)
    diagonal = squares / (calls if missing == "pairwise" else n_loci)

    def solve(reciprocals: pairwise.Reciprocals) -> Eigenpairs:
        mend = diagonal - squares * reciprocals.diagonal()
        return eigen.iterate(
            ImplicitCovariance(columns, reciprocals, mend).times, start, axes, warm=bool(warm)
        )

    if warm and warm.reciprocals and missing == "pairwise":
        return solve(warm.reciprocals), diagonal.sum()
    if not complete:
        landmarks = pairwise.choose_landmarks(calls, genotypes.ids)
        joint = joint_calls(genotypes, landmarks)
        limit = thin_limit(genotypes, joint, landmarks)
    if complete or missing == "mean":
        return solve(pairwise.constant(n, n_loci)), diagonal.sum()
    for _ in range(3):
        reciprocals = pairwise.approximate(np.maximum(joint, limit), landmarks, calls)
        if n <= min(SAMPLES_PER_RANK * reciprocals.rank, MAX_MATRIX_SAMPLES):
            matrix = covariance_matrix(genotypes, columns, missing, complete=complete)
            return eigen.iterate(partial(eigen.product, matrix), start, axes), matrix.trace()
        pairs = solve(reciprocals)
        if calls.min() >= (1 - RECIPROCAL_TOLERANCE) * n_loci:  # No entry can be further off than that.
            break
        rows, more = _misfit_rows(genotypes, pairs, reciprocals, limit)
        fresh = ~np.isin(rows, landmarks)
        if not fresh.any():
            break
        landmarks, joint = np.concatenate([landmarks, rows[fresh]]), np.vstack([joint, more[fresh]])
        thin_limit(genotypes, joint, landmarks)
    return pairs, diagonal.sum()


def principal_components(
    screened: Screened, *, pcs: int, scale: str, missing: str, warm: Warm | None = None
) -> Ordination:
    """The leading axes of the samples in use, with the others placed on them.

    `warm` makes them quicker to find, and leaves out the Tracy-Widom tests.
    """
    genotypes = screened.used
    n = len(genotypes.ids)
    columns = list(map_blocks(partial(standardise, scale=scale, rule=screened.rule), genotypes.blocks))
    pairs, trace = _eigenpairs(screened, columns, min(pcs, n - 1), missing, warm)
    pairs = pairs.positive()
    axes = len(pairs.values)

    ids, scores = genotypes.ids, pairs.scores

    @cache
    def loadings() -> Loadings:
        found = find_loadings(genotypes, columns, screened.calls, pairs.scores, trace)
        return calibrated(found, genotypes, screened.calls, pairs.scores)

    if screened.patchy is not None:
        placed = place(screened.patchy, loadings(), *screened.inherited(scores))
        ids, scores = ids + screened.patchy.ids, np.vstack([scores, placed])
    names = tuple(f"PC{axis + 1}" for axis in range(axes))

    tests = None
    if pairs.spectrum is not None and warm is None:
        tests = tracy_widom(pairs.spectrum[: min(n - 1, sum(map(len, columns)))], axes)
    return Ordination(
        method="pca",
        eigenvalues=pairs.values,
        variance_explained=pairs.values / trace,
        scale=scale,
        missing=missing,
        residuals=pairs.residuals,
        tracy_widom=tests,
        loadings=loadings,
        map=screened.in_order(Map(ids=ids, axes=names, coordinates=scores, source=genotypes.source)),
    )
