"""The arrangements that a permutation test tries, and the P-value that they give.

An arrangement pairs one order of the first side with one order of the second, so 100 random orders of
each give 10,000 arrangements, and their statistics are one matrix product. Each arrangement is uniformly
random and any two are independent, so P has the usual Monte Carlo error. The observed pairing is a cell
of the same grid, exchangeable with the others, so the test is exact.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np

#: Statistics this close to the observed one count against it.
TIE_TOLERANCE = 1e-12
_FEWEST_TO_EXTRAPOLATE = 200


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

    def approximate_p(self, power: int = 1) -> float | None:
        """Where nothing reached the statistic: the tail of a Pearson III curve fitted to its `power`."""
        values = self.distribution**power
        if self.exceedances or len(values) < _FEWEST_TO_EXTRAPOLATE or values.std() < self.tolerance:
            return None
        from scipy.special import gammaincc

        scores = (values - values.mean()) / values.std()
        # With no skew the curve is a normal one. A negative skew would give it an end, and so P = 0.
        skew = max(np.mean(scores * scores * scores), 0.01)
        score = (self.observed**power - values.mean()) / values.std()
        tail = gammaincc(4 / skew**2, 4 / skew**2 + 2 * score / skew)
        return float(np.clip(tail, 1e-300, self.p_value))


@dataclass(frozen=True, kw_only=True, eq=False)
class Arrangements:
    """Cell (a, b) pairs item `left[a, i]` with item `right[b, i]`. Cell (0, 0) is the observed pairing."""

    left: np.ndarray
    right: np.ndarray
    tried: np.ndarray  #: The cells that count, as flat positions.
    exact: bool

    def null(self, statistics: np.ndarray, tolerance: float = TIE_TOLERANCE) -> Null:
        """From the statistic in every cell."""
        flat = statistics.ravel()
        return Null(
            observed=float(flat[0]), distribution=flat[self.tried], exact=self.exact, tolerance=tolerance
        )


def _every_order(members: list[np.ndarray], limit: int) -> np.ndarray | None:
    sizes = [len(stratum) for stratum in members]
    if max(sizes) > 12 or math.prod(map(math.factorial, sizes)) > limit:
        return None
    within = [itertools.permutations(stratum.tolist()) for stratum in members]
    flat = itertools.chain.from_iterable(itertools.chain.from_iterable(itertools.product(*within)))
    return np.fromiter(flat, np.intp).reshape(-1, sum(sizes))


def arrange(strata: np.ndarray, permutations: int, seed: int) -> Arrangements:
    """Arrangements in which items trade places only within their stratum; all of them, if they are few."""
    identity = np.argsort(strata, kind="stable")
    members = np.split(identity, np.flatnonzero(np.diff(strata[identity])) + 1)
    every = _every_order(members, permutations)
    if every is not None:
        return Arrangements(left=every, right=identity[None], tried=np.arange(len(every)), exact=True)
    rng, rows = np.random.default_rng(seed), math.isqrt(permutations + 1)
    columns = -(-(permutations + 1) // rows)
    orders = np.tile(identity, (rows + columns, 1))
    for start, stop in itertools.pairwise(np.cumsum([0, *map(len, members)])):
        shuffled = orders[1:-1, start:stop]
        rng.permuted(shuffled, axis=1, out=shuffled)
    spare = rng.choice(rows * columns - 1, rows * columns - 1 - permutations, replace=False)
    tried = np.delete(np.arange(1, rows * columns), spare)
    return Arrangements(left=orders[:rows], right=orders[rows:][::-1], tried=tried, exact=False)
