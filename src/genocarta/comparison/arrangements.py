"""The arrangements that a permutation test tries, and the P-value that they give."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genocarta.kernels.permutations import shuffles
from genocarta.runtime.parallel import map_blocks, spans

#: Statistics this close to the observed one count against it.
TIE_TOLERANCE = 1e-12


@dataclass(frozen=True, kw_only=True, eq=False)
class Null:
    """A statistic under each arrangement, and as observed."""

    observed: float
    distribution: np.ndarray
    exact: bool
    tolerance: float = TIE_TOLERANCE

    @property
    def exceedances(self) -> int:
        return int(np.count_nonzero(self.distribution >= self.observed - self.tolerance))

    @property
    def p_value(self) -> float | None:
        """The observed arrangement counts as one of those tried, so P is never zero."""
        extra = 0 if self.exact else 1
        tried = len(self.distribution)
        return (self.exceedances + extra) / (tried + extra) if tried else None


def _every_order(bounds: np.ndarray, limit: int) -> np.ndarray | None:
    sizes = np.diff(bounds).tolist()
    if max(sizes) > 12 or math.prod(map(math.factorial, sizes)) > limit:
        return None
    within = [itertools.permutations(range(start, stop)) for start, stop in itertools.pairwise(bounds)]
    flat = itertools.chain.from_iterable(itertools.chain.from_iterable(itertools.product(*within)))
    return np.fromiter(flat, np.uint32).reshape(-1, bounds[-1])


def rearrange(
    statistics: Callable[[np.ndarray], np.ndarray],
    strata: np.ndarray,
    permutations: int,
    seed: int,
    cost: int,
) -> list[Null]:
    """A null for each column of `statistics`, which maps (orders, items) to (orders, statistics).

    Items move only within their stratum, and `strata` must be sorted. If there are no more arrangements
    than `permutations`, each is tried once. `cost` is roughly the operations that one arrangement takes.
    """
    bounds = np.flatnonzero(np.diff(strata, prepend=-1, append=-1))
    every = _every_order(bounds, permutations)

    def batch(numbers: slice) -> np.ndarray:
        return statistics(shuffles(seed, numbers, bounds) if every is None else every[numbers])

    observed = statistics(np.arange(len(strata), dtype=np.uint32)[None])
    batches = spans(permutations if every is None else len(every), max(4, (1 << 20) // cost))
    tried = np.concatenate([observed[:0], *map_blocks(batch, batches, "Permuting")])
    return [
        Null(observed=float(value), distribution=column, exact=every is not None)
        for value, column in zip(observed[0], tried.T, strict=True)
    ]
