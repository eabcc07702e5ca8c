"""The Procrustes fit of one set of points to another: equations 1 to 6 of Wang et al. (2010)."""

from dataclasses import dataclass

import numpy as np


def padded(points: np.ndarray, dims: int) -> np.ndarray:
    """`points` with columns of zeros added to make `dims`."""
    return np.hstack([points, np.zeros((len(points), dims - points.shape[1]))])


@dataclass(frozen=True, kw_only=True, eq=False)
class Transform:
    """f(x) = scale * x @ rotation + translation, for points as rows."""

    scale: float
    rotation: np.ndarray  #: Orthogonal, (dims, dims); it may reflect. A projected fit has fewer columns.
    translation: np.ndarray

    def __call__(self, points: np.ndarray) -> np.ndarray:
        """Move any points of shape (n, dims or fewer) the way the fit moved its own."""
        points = padded(np.asarray(points, float), len(self.rotation))
        return self.scale * points @ self.rotation + self.translation

    @property
    def reflection(self) -> bool:
        rows, columns = self.rotation.shape
        return rows == columns and bool(np.linalg.det(self.rotation) < 0)

    @property
    def rotation_degrees(self) -> float | None:
        """The counterclockwise turn, after negating the first axis if the fit reflects. In 2-D only."""
        if self.rotation.shape != (2, 2):
            return None
        return float(np.degrees(np.arctan2(-self.rotation[1, 0], self.rotation[1, 1])))


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit:
    transform: Transform
    t: float  #: Similarity, from 0 to 1 (the same shape).

    @property
    def D(self) -> float:
        """The share of the target's spread that the fit leaves unexplained."""
        return 1 - self.t**2


def fit_procrustes(source: np.ndarray, target: np.ndarray, weights: np.ndarray | None = None) -> Fit:
    """Scale, turn, reflect and shift `source` onto `target`. Rows are paired, and both must have spread."""
    dims = max(source.shape[1], target.shape[1])
    x, y = padded(source, dims), padded(target, dims)
    share = np.full(len(x), 1 / len(x)) if weights is None else weights / weights.sum()
    x_centre, y_centre = share @ x, share @ y
    x, y = x - x_centre, y - y_centre
    u, singular, vt = np.linalg.svd(y.T @ (x * share[:, None]))
    if singular[-1] <= 1e-12 * singular[0] and np.linalg.det(u @ vt) < 0:
        u[:, -1] *= -1  # A flat map fits equally well either way round, so do not call it reflected.
    rotation = (u @ vt).T
    x_spread, y_spread = share @ np.square(x).sum(axis=1), share @ np.square(y).sum(axis=1)
    scale = float(singular.sum() / x_spread)
    transform = Transform(scale=scale, rotation=rotation, translation=y_centre - scale * x_centre @ rotation)
    return Fit(transform=transform, t=float(min(1, singular.sum() / np.sqrt(x_spread * y_spread))))
