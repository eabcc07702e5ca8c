"""Mantel's test: the correlation between two matrices of distances."""

from functools import partial

import numpy as np

from genocarta.comparison.arrangements import Arrangements, arrange
from genocarta.comparison.result import Mantel
from genocarta.data.groups import group_sizes
from genocarta.kernels.matrices import add_transpose, reordered_rows
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import sum_blocks

#: The permuted sums are in single precision.
TIE_TOLERANCE = 2e-6
_CELLS_AT_ONCE = 1 << 19


def _ranks(values: np.ndarray) -> np.ndarray:
    """Tied values share their mean rank."""
    _, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[position]


def _standardised(values: np.ndarray, source: str) -> np.ndarray:
    """Centred, and of unit length."""
    mean = values.mean()
    values = values - mean
    length = np.sqrt(values @ values)
    if length <= 1e-12 * abs(mean) * np.sqrt(len(values)):
        raise InputError(
            "all its distances are equal, so they cannot be correlated.",
            file=source,
            hint="check that this is the matrix you meant.",
        )
    values /= length
    return values


def _square(values: np.ndarray, lower: np.ndarray) -> np.ndarray:
    matrix = np.zeros(lower.shape)
    matrix[lower] = values
    add_transpose(matrix)
    matrix[np.diag_indices_from(matrix)] /= 2
    return matrix


def _unit_sums(matrix: np.ndarray, units: np.ndarray) -> np.ndarray:
    """The sum over the pairs that each two units form, or that one forms within itself."""
    order = np.argsort(units, kind="stable")
    starts = np.searchsorted(units[order], np.arange(units.max() + 1))
    sums = np.add.reduceat(np.add.reduceat(matrix[order], starts)[:, order], starts, axis=1)
    sums[np.diag_indices_from(sums)] /= 2
    return sums


def _row_products(xs: list[np.ndarray], ys: list[np.ndarray], tried: Arrangements, rows: slice) -> np.ndarray:
    return reordered_rows(xs, tried.left, rows) @ reordered_rows(ys, tried.right, rows).T


def _permuted_sums(xs: list[np.ndarray], ys: list[np.ndarray], tried: Arrangements) -> np.ndarray:
    """The sum of x y over the lower triangle under each arrangement; shape (xs, left, ys, right)."""
    xs, ys = ([matrix.astype(np.float32) for matrix in side] for side in (xs, ys))
    n, orders = len(xs[0]), len(xs) * len(tried.left) + len(ys) * len(tried.right)
    stops = np.unique(np.sqrt(np.linspace(0, 1, 2 + n * n * orders // (2 * _CELLS_AT_ONCE))) * n // 1).astype(
        int
    )
    strips = list(map(slice, stops[:-1].tolist(), stops[1:].tolist()))
    sums = sum_blocks(partial(_row_products, xs, ys, tried), strips, "Permuting")
    return sums.reshape(len(xs), len(tried.left), len(ys), len(tried.right))


def _unit_correlations(
    x: np.ndarray, second: np.ndarray, units: np.ndarray, ranked: bool, tried: Arrangements
) -> np.ndarray:
    """r over all pairs when whole units trade places, each pair taking the mean distance between units."""
    sizes = group_sizes(units).astype(float)
    pairs = np.outer(sizes, sizes)
    np.fill_diagonal(pairs, sizes * (sizes - 1) / 2)
    y = _unit_sums(second, units) / np.maximum(pairs, 1)
    # Ranked and scaled without regard to which unit is where, so that no arrangement is special.
    lower = np.tri(len(y), dtype=bool)
    y = _square(_ranks(y[lower]) if ranked else y[lower], lower)
    y = (y - y.mean()) / y.std()
    weights = pairs / pairs[lower].sum()
    sums = _permuted_sums([_unit_sums(x, units), weights], [y, y * y], tried)
    variance = sums[1, :, 1] - np.square(sums[1, :, 0])
    return sums[0, :, 0] / np.sqrt(np.maximum(variance, 1e-12) * pairs[lower].sum())


def mantel_test(
    first: np.ndarray,
    second: np.ndarray,
    *,
    units: np.ndarray,
    strata: np.ndarray,
    correlation: str,
    permutations: int,
    seed: int,
    sources: tuple[str, str],
) -> Mantel:
    """r over every pair of rows, tested against the same r when the `units` that label them are permuted."""
    lower, ranked = np.tri(len(first), k=-1, dtype=bool), correlation == "spearman"
    x, y = (
        _standardised(_ranks(matrix[lower]) if ranked else matrix[lower], source)
        for matrix, source in zip((first, second), sources, strict=True)
    )
    tried = arrange(strata, permutations, seed)
    if len(strata) < len(first):
        correlations = _unit_correlations(_square(x, lower), second, units, ranked, tried)
    else:
        row_of_unit = np.argsort(units)
        tried = Arrangements(
            left=row_of_unit[tried.left], right=row_of_unit[tried.right], tried=tried.tried, exact=tried.exact
        )
        correlations = _permuted_sums([_square(x, lower)], [_square(y, lower)], tried)
    null = tried.null(correlations, TIE_TOLERANCE)
    return Mantel(
        r=float(np.clip(x @ y, -1, 1)),
        tested_r=null.observed,
        p_value=null.p_value,
        p_approximate=null.approximate_p(),
        correlation=correlation,
        permutations=len(null.distribution),
        exceedances=null.exceedances,
        exact=null.exact,
        permuted=len(strata),
        n=len(first),
        null_distribution=null.distribution,
        distances=(first, second),
    )
