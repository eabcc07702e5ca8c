"""Step 9: the Procrustes similarities that distance decay alone would give."""

from collections.abc import Iterable
from statistics import NormalDist

import numpy as np

from genocarta.comparison.procrustes import fit_procrustes
from genocarta.comparison.target import Target
from genocarta.spatial.null.result import ExpectedT

#: Expected axes may trade places if they are this many ranks apart, with this ratio of spatial variances.
TIED_RANKS, TIED = 2, 0.85
#: The model knows nothing of a habitat's edges, which bend the map by more than thousands of loci leave in
#: doubt. These are the standard deviations, on simulated lattices, of the change in the angle arccos t with
#: geography, and of the angle between the model's expected map and the true one.
BEND_FROM_GEOGRAPHY, BEND_FROM_EXPECTED = 0.04, 0.08
_NORMAL_QUANTILES = np.array([NormalDist().inv_cdf(share) for share in np.arange(0.01, 1, 0.02)])


def middle_range(values: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(values, [0.025, 0.975]).tolist()
    return low, high


def beside_draws(observed: float, draws: np.ndarray) -> ExpectedT:
    values = draws.ravel()
    return ExpectedT(
        observed=observed,
        median=float(np.median(values)),
        range=middle_range(values),
        share_below=float(np.mean(values < observed)),
        draws=values,
    )


def expected_similarities(
    target: Target, rows: np.ndarray, observed: np.ndarray, expected: np.ndarray, maps: Iterable[np.ndarray]
) -> tuple[ExpectedT, ExpectedT]:
    """t against geography, and against the expected map, each fitted as the observed map was.

    Every map has a row for each of `rows` of the target, which are all that its fit uses.
    """

    def points(scores: np.ndarray) -> np.ndarray:
        padded = np.zeros((len(target.ids), scores.shape[1]))
        padded[rows] = scores
        return target.points(padded)

    planes, typical = [target.points(plane) for plane in target.planes], points(expected)

    def both(scores: np.ndarray) -> tuple[float, float]:
        source = points(scores)
        return max(fit_procrustes(source, plane).t for plane in planes), fit_procrustes(source, typical).t

    seen, drawn = both(observed), np.array([both(scores) for scores in maps])
    angles = np.arccos(drawn[:, :1]) + BEND_FROM_GEOGRAPHY * _NORMAL_QUANTILES
    return (
        beside_draws(seen[0], np.abs(np.cos(angles))),
        beside_draws(seen[1], drawn[:, 1:] * np.cos(BEND_FROM_EXPECTED * _NORMAL_QUANTILES)),
    )


def facing(expected: np.ndarray, observed: np.ndarray, nugget: float) -> np.ndarray:
    """The expected axes nearest to the observed ones, for drawing side by side.

    Signs are arbitrary, and so are directions among axes of nearly equal variance. So each expected
    axis is replaced by the mixture of itself and its near ties that is most like the observed one.
    """
    variances = np.square(expected).sum(axis=0)
    units, faced = expected / np.sqrt(np.maximum(variances, 1e-300)), []
    spatial, ranks = np.maximum(variances - nugget, 0), np.arange(len(variances))
    for axis, score in enumerate(observed.T):
        alike = (spatial >= TIED * spatial[axis]) & (TIED * spatial <= spatial[axis])
        ties = units[:, alike & (abs(ranks - axis) <= TIED_RANKS)]
        mixture = ties @ (ties.T @ score)
        faced.append(mixture * np.sqrt(variances[axis]) / (np.linalg.norm(mixture) or 1))
    return np.column_stack(faced)
