"""A smooth surface through values at sites. It is for the eye alone: smoothing makes waves of its own."""

from dataclasses import dataclass

import numpy as np
from matplotlib.transforms import Bbox

from genocarta.spatial.layout import Layout

_PIXELS_ACROSS = 300
#: Nothing is shown farther than this many bandwidths from a site.
_REACH = 2


@dataclass(frozen=True, eq=False)
class Smoother:
    """A mean with Gaussian weights, which never leaves the range of the values."""

    across: np.ndarray  #: (columns, sites) weights; times those of `up`, a pixel's.
    up: np.ndarray
    near: np.ndarray  #: (rows, columns) from the bottom up: 1 near a site, 0 far from all.

    def __call__(self, values: np.ndarray) -> np.ndarray:
        known = np.isfinite(values)
        total, weight = ((self.up * each) @ self.across.T for each in (np.where(known, values, 0), known))
        return np.divide(total, weight, out=np.full_like(total, np.nan), where=weight > np.exp(-(_REACH**2)))


def smoother(layout: Layout, extent: Bbox) -> Smoother:
    sites = layout.positions
    links = np.linalg.norm(np.subtract(*sites[layout.neighbours.T]), axis=1)
    size = np.ptp(sites, axis=0).max()
    bandwidth = np.clip(np.median(links), size / 40, size / 15)
    pixel = max(extent.size) / _PIXELS_ACROSS
    across, up = (
        np.square((np.linspace(low, high, 2 * round((high - low) / pixel) + 1)[1::2, None] - at) / bandwidth)
        for low, high, at in zip(extent.min, extent.max, sites.T, strict=True)
    )
    nearest = np.sqrt([(across + row)[:, row < _REACH**2].min(axis=1, initial=np.inf) for row in up])
    near = np.clip((_REACH - nearest) * bandwidth / (1.5 * pixel), 0, 1)  # Fading hides the steps.
    return Smoother(np.exp(-across / 2), np.exp(-up / 2), near)
