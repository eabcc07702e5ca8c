"""Step 6: how far each PC exceeds what the model allows, and the verdict."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genocarta.spatial.null.model import Model
from genocarta.spatial.null.result import CONSISTENT, MODERATE, NOISE, STRONG

#: An excess from here up is a departure. Lattices that follow distance alone stay below it.
DEPARTURE = 1.5
STRONG_DEPARTURE = 3
LEAST, MOST = 0.25, 1024
#: Samples differ in their own noise, so the nugget may be this share larger at no cost.
NUGGET_ALLOWANCE = 0.1
_BAND_DEVIATIONS = 3
#: The nugget is cut to no less than this many times the typical spatial variance, which hides no step.
_HARMLESS_NUGGET = 2


@dataclass(frozen=True, eq=False)
class Yardstick:
    """Measures a PC against the model: about 1 if the model gives it, more if it is too large or abrupt.

    A PC averages over loci, so it is far less noisy than a genotype. Where differentiation is weak the
    whole nugget would hide a sharp step in it, so most of the nugget is taken out of both PC and model.
    """

    model: Model
    kept: float  #: The part of the nugget that stays in the model.
    removed: float  #: The share of the nugget that is taken out of the PCs.

    @classmethod
    def of(cls, model: Model, edge: float, n_samples: int) -> Self:
        """Enough stays in to cover the noise of so few loci, which the PCA's noise `edge` gives."""
        # The PCs of a large study average over more samples than the panel holds, and are cleaner for it.
        whole = model.nugget * len(model.family.noise) / n_samples
        needed = max(whole * min(1, (edge - 1) / 2), _HARMLESS_NUGGET * float(np.median(model.spectrum[0])))
        return cls(model, min(model.nugget, needed), max(0, 1 - needed / whole))

    def without_nugget(self, scores: np.ndarray, noise_shares: np.ndarray) -> np.ndarray:
        """(samples, axes) scores, shortened by the part of each axis's `noise_shares` that is taken out."""
        return (scores - scores.mean(axis=0)) * np.sqrt(np.maximum(1 - self.removed * noise_shares, 1e-6))

    def sizes(self, scores: np.ndarray) -> np.ndarray:
        """s' P s for each column s, with P the model's precision."""
        return np.square(self.model.whitening(self.kept).T @ scores).sum(axis=0)

    def excess(self, scores: np.ndarray, band: np.ndarray, noisiness: np.ndarray) -> np.ndarray:
        """How many times larger the spatial covariance must be to bring each size down to its band.

        `noisiness` is 1 for an axis that noise alone could give, and less for one that stands above it.
        """
        variances, contrasts = self.model.spectrum
        squares = np.square(contrasts.T @ scores)
        nugget = self.kept + NUGGET_ALLOWANCE * self.model.nugget * np.minimum(noisiness, 1)
        low, high = np.full(len(band), LEAST), np.full(len(band), float(MOST))
        for _ in range(40):
            middle = np.sqrt(low * high)
            too_large = (squares / (nugget + middle * variances[:, None])).sum(axis=0) > band
            low, high = np.where(too_large, middle, low), np.where(too_large, high, middle)
        return np.round(high, 6)


def noise_shares(scores: np.ndarray, nugget: np.ndarray, eigenvalues: np.ndarray) -> np.ndarray:
    """The share of each axis's eigenvalue that is the samples' own noise, of variance `nugget`."""
    squares = np.square(scores)
    return nugget @ squares / np.maximum(squares.sum(axis=0) * eigenvalues, 1e-300)


def noise_band(sizes: np.ndarray) -> np.ndarray:
    """The most that chance gives each axis, from (draws, axes) sizes."""
    return sizes.mean(axis=0) + _BAND_DEVIATIONS * sizes.std(axis=0, ddof=1)


def verdict(excess: float, noisiness: float) -> str:
    if excess >= DEPARTURE:
        return STRONG if excess >= STRONG_DEPARTURE else MODERATE
    return NOISE if (1 + NUGGET_ALLOWANCE) * noisiness >= 1 else CONSISTENT
