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
KEEP = 2.0


@dataclass(frozen=True, eq=False)
class Yardstick:
    """Measures a PC against the model: about 1 if the model gives it, more if it is too large or abrupt.

    A PC averages over loci, so it is far less noisy than a genotype. Where differentiation is weak the
    whole nugget would hide a sharp step in it, so most of the nugget is taken out of both PC and model.
    """

    model: Model
    kept: float  #: The part of the nugget that stays in.

    @classmethod
    def of(cls, model: Model, edge: float) -> Self:
        return cls(model, model.nugget * min(1, KEEP * (edge - 1)))

    def without_nugget(self, scores: np.ndarray, noise_shares: np.ndarray) -> np.ndarray:
        """(samples, axes) scores, shortened by the part of each axis's `noise_shares` that is taken out."""
        left = 1 - noise_shares * (1 - self.kept / self.model.nugget)
        return (scores - scores.mean(axis=0)) * np.sqrt(np.maximum(left, 1e-6))

    def sizes(self, scores: np.ndarray) -> np.ndarray:
        """s' P s for each column s, with P the model's precision."""
        return np.square(self.model.whitening(self.kept).T @ scores).sum(axis=0)

    def excess(self, scores: np.ndarray, band: np.ndarray) -> np.ndarray:
        """How many times larger the spatial covariance must be to bring each size down to its band."""
        variances, contrasts = self.model.spectrum
        squares = np.square(contrasts.T @ scores)
        nugget = self.kept + NUGGET_ALLOWANCE * self.model.nugget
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


def verdict(excess: float, noise_share: float, edge: float) -> str:
    if excess >= DEPARTURE:
        return STRONG if excess >= STRONG_DEPARTURE else MODERATE
    return NOISE if (1 + NUGGET_ALLOWANCE) * edge * noise_share >= 1 else CONSISTENT
