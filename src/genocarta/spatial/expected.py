"""The PCs that a model of distance decay expects, with endless loci."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from genocarta.data.block import BLOCK_VECTORS
from genocarta.data.groups import group_means
from genocarta.geography import sphere
from genocarta.kernels.neighbours import diameter
from genocarta.ordination.eigen import Eigenpairs, leading
from genocarta.simulation.habitat import Habitat
from genocarta.simulation.times import coalescence_times

#: More places than this are pooled in the finest cells that leave no more.
MOST_PLACES = 5000
#: Axes whose eigenvalues are this close are tied: noise would turn one into the other.
TIE = 0.02


@dataclass(frozen=True, eq=False)
class Covariance:
    """Of samples that share places, up to a constant that centring removes."""

    place: np.ndarray  #: Each sample's place. Every place has a sample.
    between: np.ndarray  #: (places, places): of two different samples.
    nugget: np.ndarray  #: For each place, what a sample's own variance adds to that.


def _vectors(points: np.ndarray, planar: bool) -> np.ndarray:
    return points if planar else sphere.EARTH_RADIUS_KM * sphere.unit_vectors(points)


def default_range(points: np.ndarray, planar: bool) -> float:
    return float(diameter(np.unique(_vectors(points, planar), axis=0))) / 2


def _places(vectors: np.ndarray) -> np.ndarray:
    cell = np.ptp(vectors, axis=0).max() / MOST_PLACES
    place = np.unique(vectors, axis=0, return_inverse=True)[1].ravel()
    while place.max() >= MOST_PLACES:
        place = np.unique((vectors - vectors.min(axis=0)) // cell, axis=0, return_inverse=True)[1].ravel()
        cell *= np.clip(np.sqrt(place.max() / MOST_PLACES) * 2 - 1, 1.15, 4)
    return place


def decay_covariance(points: np.ndarray, planar: bool, reach: float) -> Covariance:
    """exp(-distance / `reach`). On the Earth the distance is the chord, in km."""
    vectors = _vectors(points, planar)
    place = _places(vectors)
    centres = group_means(vectors, place)
    between = cdist(centres, centres)
    between /= -reach
    return Covariance(place, np.expm1(between, out=between), np.zeros(len(centres)))


def stepping_stone_covariance(habitat: Habitat, demes: np.ndarray) -> Covariance:
    """Of the unscaled allele frequencies in one diploid from each of `demes`.

    Two copies differ at a SNP in proportion to their mean coalescence time.
    """
    sampled, place = np.unique(demes, return_inverse=True)
    times = coalescence_times(habitat)[np.ix_(sampled, sampled)]
    return Covariance(place, -times, np.diag(times) / 2)


def _settled(pairs: Eigenpairs, points: np.ndarray) -> np.ndarray:
    """The vectors, with exact ties turned so that the first varies along x, not as rounding left it."""
    shares = (points - points.min(axis=0)) / np.ptp(points, axis=0).max()
    probe, vectors = np.exp(shares @ [3, 0.003]), pairs.vectors.copy()
    for run in tied_runs(pairs.values, 1e-6):
        vectors[:, run] @= np.linalg.qr((probe @ vectors[:, run])[:, None], mode="complete")[0]
    return vectors


def expected_pcs(covariance: Covariance, points: np.ndarray, axes: int) -> tuple[Eigenpairs, np.ndarray]:
    """The samples' leading PCs, scaled to a variance of 1 per sample, and each one's share of it.

    The work is on places, weighted by their samples. Contrasts within a place are left out as noise.
    The samples' `points` only orient tied axes.
    """
    sizes = np.bincount(covariance.place)
    shares, roots = sizes / sizes.sum(), np.sqrt(sizes)
    matrix = covariance.between.copy()
    matrix[np.diag_indices_from(matrix)] += covariance.nugget / sizes
    matrix -= shares @ matrix
    matrix -= (matrix @ shares)[:, None]
    matrix *= roots
    matrix *= roots[:, None]
    trace = np.trace(matrix) + (sizes - 1) @ covariance.nugget
    start = np.random.default_rng(0).standard_normal((len(sizes), BLOCK_VECTORS))
    pairs = leading(matrix, axes + 1, start)  # One more, so that a tied pair is whole.
    vectors = (pairs.vectors / roots[:, None])[covariance.place]
    pairs = Eigenpairs(pairs.values / trace * sizes.sum(), vectors).positive()
    pairs = Eigenpairs(pairs.values[:axes], _settled(pairs, points)[:, :axes]).positive()
    return pairs, pairs.values / sizes.sum()


def tied_runs(values: np.ndarray, tolerance: float = TIE) -> list[np.ndarray]:
    """The positions of sorted positive values, in runs that stay within `tolerance` of their first."""
    starts = [0]
    for position, value in enumerate(values):
        if abs(value - values[starts[-1]]) > tolerance * values[starts[-1]]:
            starts.append(position)
    return np.split(np.arange(len(values)), starts[1:])
