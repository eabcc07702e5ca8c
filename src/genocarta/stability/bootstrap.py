"""The block bootstrap: how much of a fit is the luck of which loci were typed."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from genocarta.comparison.procrustes import Fit, fit_procrustes, padded
from genocarta.ordination.eigen import decompose
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.stability.segments import Reduced

LEVEL = 0.95
#: The squared radius, in standard deviations, of the ellipse that holds LEVEL of a normal distribution.
CHI_SQUARED = -2 * np.log(1 - LEVEL)


@dataclass(frozen=True)
class Interval:
    estimate: float
    lower: float
    upper: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Ellipses:
    """In the plane of the fit. They show noise from the choice of loci, not where a sample came from."""

    names: tuple[str, ...]
    centres: np.ndarray  #: (names, 2)
    covariances: np.ndarray  #: (names, 2, 2)

    def columns(self, heading: str) -> dict[str, np.ndarray | tuple[str, ...]]:
        variances, directions = np.linalg.eigh(self.covariances)
        minor, major = np.sqrt(CHI_SQUARED * np.maximum(variances, 0)).T
        return {
            heading: self.names,
            "x": self.centres[:, 0],
            "y": self.centres[:, 1],
            "semi_major": major,
            "semi_minor": minor,
            "angle_degrees": np.degrees(np.arctan2(directions[:, 1, 1], directions[:, 0, 1])) % 180,
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Bootstrap:
    resamples: int
    blocks: int
    level: float = LEVEL
    t: Interval  #: For the t that ever more loci would approach. Noise lowers t, so it may lie above it.
    rotation_degrees: Interval | None  #: In two dimensions.
    distribution: np.ndarray = field(repr=False)  #: t in each resample.
    samples: Ellipses = field(repr=False)
    groups: Ellipses | None = field(repr=False)


@dataclass(frozen=True, eq=False)
class Resampled:
    """Each resample's fit, as its difference from the fit with every block weighted once."""

    t: np.ndarray
    rotation_degrees: np.ndarray | None
    moves: np.ndarray  #: (resamples, m + 1, 2): a point's fitted position is [its basis row, 1] times this.

    def covariances(self, basis_rows: np.ndarray) -> np.ndarray:
        rows = np.column_stack([basis_rows, np.ones(len(basis_rows))])
        moves = self.moves - self.moves.mean(axis=0)
        between = np.einsum("rai,rbj->ijab", moves, moves, optimize=True) / (len(moves) - 1)
        return ((rows @ between) * rows).sum(axis=-1).transpose(2, 0, 1)


def _facing(scores: np.ndarray, original: np.ndarray) -> np.ndarray:
    """With the signs that come closest to the `original` axes without mirroring them."""
    overlap = original.T @ scores
    signs = np.where(overlap.diagonal() < 0, -1, 1)
    if np.linalg.det(overlap * signs) < 0:
        signs[np.abs(overlap.diagonal()).argmin()] *= -1
    return scores * signs


def _refit(
    reduced: Reduced, points: np.ndarray, target: np.ndarray, original: np.ndarray, weights: np.ndarray
) -> list[tuple[Fit, np.ndarray]]:
    found = []
    for matrix in reduced.matrix + np.tensordot(weights - 1.0, reduced.contributions, axes=1):
        pairs = decompose(matrix, original.shape[1])
        scores = _facing(pairs.vectors * np.sqrt(np.maximum(pairs.values, 0)), original)
        fit = fit_procrustes(points @ scores, target)
        origin = fit.transform.translation
        found.append(
            (fit, padded(np.vstack([fit.transform(scores) - origin, origin]), 2 + len(origin))[:, :2])
        )
    return found


def resample(
    reduced: Reduced, points: np.ndarray, target: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> Resampled:
    """Redo the axes and the fit for each row of `weights`.

    `points` are the fit's points in the basis, `target` their positions, and `scores` the map itself.
    """
    weights = np.vstack([np.ones(weights.shape[1]), weights])
    refit = partial(_refit, reduced, points, target, reduced.basis.T @ scores)
    batches = map_blocks(
        refit, [weights[span] for span in spans(len(weights), 16)], "Resampling loci", replicates=True
    )
    fits, moves = zip(*(each for batch in batches for each in batch), strict=True)
    t, angles = np.array([(fit.t, fit.transform.rotation_degrees) for fit in fits], float).T
    turned = None if np.isnan(angles[0]) else (angles[1:] - angles[0] + 180) % 360 - 180
    return Resampled(t[1:] - t[0], turned, np.array(moves[1:]))


def block_weights(blocks: int, resamples: int, seed: int) -> np.ndarray:
    """How often each block is drawn in each resample."""
    return np.random.default_rng(seed).multinomial(blocks, np.full(blocks, 1 / blocks), resamples)


def basic_interval(estimate: float, changes: np.ndarray, least: float, most: float) -> Interval:
    """Resampling adds as much noise again as the data has, so its changes are taken off, not added."""
    upper, lower = np.clip(estimate - np.quantile(changes, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]), least, most)
    return Interval(estimate, float(lower), float(upper))
