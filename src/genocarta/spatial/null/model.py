"""Step 2: the covariance that distance decay alone would give.

It is a nugget, each sample's own noise, plus a sum of curves that fall with distance, all with weights
that are not negative. PCA sees only contrasts between samples, so a constant added to it changes nothing.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from genocarta.spatial.null.space import NO_STRETCH, Space

RANGES = 6
_SHORTEST_RANGE = 1 / 500
#: A site with this many samples has its own level of noise, within this factor of the usual.
_SITE_SIZE, _SITE_FACTOR = 4, 2


def centred(matrix: np.ndarray) -> np.ndarray:
    return matrix - matrix.mean(axis=0) - matrix.mean(axis=1, keepdims=True) + matrix.mean()


def _without_negative_variance(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(centred(matrix))
    return vectors * np.maximum(values, 0) @ vectors.T


def noise_by_site(matrix: np.ndarray, site: np.ndarray) -> np.ndarray:
    """Each sample's share of the nugget. Sites differ in diversity even under distance decay alone."""
    spread = np.full(len(site), np.nan)
    for label in np.flatnonzero(np.bincount(site) >= _SITE_SIZE):
        own = matrix[np.ix_(site == label, site == label)]
        differences = own.diagonal() + own.diagonal()[:, None] - 2 * own
        spread[site == label] = max(np.median(differences[np.triu_indices(len(own), 1)]), 1e-12)
    usual = np.nanmedian(spread) if np.isfinite(spread).any() else 1
    return np.clip(np.nan_to_num(spread / usual, nan=1), 1 / _SITE_FACTOR, _SITE_FACTOR)


@dataclass(frozen=True, kw_only=True, eq=False)
class Family:
    """The curves on offer at some samples."""

    space: Space
    noise: np.ndarray  #: Each row's share of the nugget: about 1, or 1 over the size of a population.
    diameter: float
    ranges: np.ndarray

    @classmethod
    def at(cls, space: Space, noise: np.ndarray) -> Self:
        distances = space.distances()
        diameter = float(distances.max())
        elsewhere = np.where(space.site[:, None] == space.site, diameter, distances)
        shortest = max(np.median(elsewhere.min(axis=1)) / 2, _SHORTEST_RANGE * diameter)
        ranges = np.geomspace(shortest, diameter / 2, RANGES)
        return cls(space=space, noise=noise, diameter=diameter, ranges=ranges)

    def curves(self, stretch: np.ndarray) -> np.ndarray:
        """Shape (curves, samples, samples)."""
        return self._fixed_curves if self.space.given is not None else self._curves(stretch)

    def _curves(self, stretch: np.ndarray) -> np.ndarray:
        distances, site = self.space.distances(stretch=stretch), self.space.site
        curves = [-distances / self.diameter, *(np.exp(-distances / reach) for reach in self.ranges)]
        # What is peculiar to a site can be told from noise only by repeats, or by unequal sample sizes.
        if self.space.n_sites < len(site) or np.ptp(self.noise) > 0:
            curves.append(site[:, None] == site)
        return np.array(curves)

    @cached_property
    def _fixed_curves(self) -> np.ndarray:
        # Distances along rivers or least-cost paths fit no flat map, and can give a curve negative variance.
        return np.array([_without_negative_variance(curve) for curve in self._curves(NO_STRETCH)])

    @cached_property
    def contrasts(self) -> np.ndarray:
        """(samples, samples - 1) weights that each add up to 0, with independent noise of variance 1."""
        scale = 1 / np.sqrt(self.noise[:, None])
        return scale * np.linalg.qr(scale, mode="complete")[0][:, 1:]


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    family: Family
    nugget: float
    weights: np.ndarray  #: One for each curve.
    stretch: np.ndarray

    @cached_property
    def curves(self) -> np.ndarray:
        return self.family.curves(self.stretch)

    @cached_property
    def spatial(self) -> np.ndarray:
        """The covariance without the nugget."""
        return np.tensordot(self.weights, self.curves, 1)

    @cached_property
    def spectrum(self) -> tuple[np.ndarray, np.ndarray]:
        """Spatial variances, smallest first, and the independent contrasts that have them, as columns."""
        contrasts = self.family.contrasts
        variances, turn = np.linalg.eigh(contrasts.T @ self.spatial @ contrasts)
        return np.maximum(variances, 0), contrasts @ turn

    def whitening(self, nugget: float | None = None) -> np.ndarray:
        """Contrasts that the model makes independent with variance 1, under its own nugget or another."""
        variances, contrasts = self.spectrum
        return contrasts / np.sqrt(variances + (nugget or self.nugget))

    def precision(self, nugget: float | None = None) -> np.ndarray:
        """The pseudo-inverse of the centred covariance."""
        whitening = self.whitening(nugget)
        return whitening @ whitening.T

    def slopes(self, step: float = 1e-4) -> list[np.ndarray]:
        """How the covariance changes with each of the two numbers in `stretch`."""
        moved = (replace(self, stretch=self.stretch + move) for move in step * np.eye(2))
        return [(each.spatial - self.spatial) / step for each in moved]
