"""Whether a map's second axis is a dimension of its own, or only a curve of the first."""

import numpy as np

from genocarta.spatial.pc_maps import PcMaps

#: A pattern is named when it predicts this share of the variance among sites.
CONVINCING = 0.75
_FEWEST_SITES = 6
#: Any three clusters lie on a parabola, so a horseshoe leaves no gap wider than this share of its length.
_WIDEST_GAP = 0.3


def _predicted_share(terms: np.ndarray, values: np.ndarray) -> float:
    """How much of the variance of (sites, axes) `values` a regression predicts at sites left out in turn."""
    basis = np.linalg.qr(np.column_stack([np.ones(len(terms)), terms]))[0]
    leverage = np.square(basis).sum(axis=1, keepdims=True)
    errors = (values - basis @ (basis.T @ values)) / np.maximum(1 - leverage, 1e-9)
    spread = np.square(values - values.mean(axis=0)).sum()
    return float(1 - np.square(errors).sum() / spread) if spread else 0.0


def _first_two(maps: PcMaps) -> np.ndarray:
    """A mask of the sites to judge by: none if there are too few, or only one axis."""
    known = np.isfinite(maps.values[:, 0])
    return known & (len(maps.axes) > 1 and known.sum() >= _FEWEST_SITES)


def horseshoe(maps: PcMaps) -> float | None:
    """The share of the second axis that a bend of the first predicts, if that is convincing."""
    if not (sites := _first_two(maps)).any():
        return None
    first, second = maps.values[sites, 0], maps.values[sites, 1:2]
    terms = np.column_stack([first, first**2])
    if (share := _predicted_share(terms, second)) < CONVINCING:
        return None
    slopes = np.linalg.lstsq(terms - terms.mean(axis=0), second)[0][:, 0]
    steps = np.abs(np.diff(np.sort(first + 1j * (terms @ slopes))))
    return share if maps.layout.kind == "transect" or steps.max() < _WIDEST_GAP * steps.sum() else None


def circle(maps: PcMaps) -> float | None:
    """The share of the first two axes that one wave around a ring predicts, if that is convincing."""
    if maps.layout.kind != "ring" or not (sites := _first_two(maps)).any():
        return None
    angle = np.radians(maps.layout.along[sites])
    share = _predicted_share(np.column_stack([np.cos(angle), np.sin(angle)]), maps.values[sites, :2])
    return share if share >= CONVINCING else None
