"""Where placed samples came from, as far as their genotypes say."""

from dataclasses import dataclass

import numpy as np

from genocarta.data.sheet import SampleSheet
from genocarta.geography.projections import Projection
from genocarta.geography.sphere import great_circle_km

COVERAGE = 0.95


@dataclass(frozen=True, kw_only=True, eq=False)
class Origins:
    points: np.ndarray  #: (samples, 2) in the plane of the fit.
    radii: np.ndarray  #: Each holds the true origin with the chance COVERAGE. In km, with a projection.
    projection: Projection | None
    sites: np.ndarray  #: The reference samples' coordinates, as their sheet gave them.

    def columns(self, sheet: SampleSheet | None) -> dict[str, np.ndarray]:
        """With each one's distance from where `sheet` says that it was found, if it does."""
        columns = {"x": self.points[:, 0], "y": self.points[:, 1]}
        located = sheet and sheet.located.any() and sheet.planar == (self.projection is None)
        if self.projection is None:
            columns["radius"] = self.radii
            if sheet and located:
                columns["residual"] = np.linalg.norm(self.points - sheet.coordinates, axis=1)
            return columns
        position = self.projection.inverse(self.points)
        columns["fitted_longitude"], columns["fitted_latitude"] = position.T
        columns["radius_km"] = self.radii
        if sheet and located:
            columns["residual_km"] = great_circle_km(sheet.coordinates, position)
        return columns


def radii(misfit: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Distances within which the share COVERAGE of newcomers' origins lie.

    A newcomer is off by as much as a reference sample (`misfit`), plus normal `noise` in each direction.
    """
    count, draws = len(misfit), max(len(misfit), 20_000)
    level = min(1, COVERAGE * (count + 1) / count)  # A newcomer is one more sample to rank among these.
    spread = np.sort(misfit)[np.arange(draws) * count // draws]
    steps = np.random.default_rng(0).standard_normal((2, draws))
    grid = np.unique(np.quantile(noise, np.linspace(0, 1, 40)))
    own = [np.quantile(np.hypot(spread + each * steps[0], each * steps[1]), COVERAGE) for each in grid]
    return np.maximum(np.interp(noise, grid, own), np.quantile(misfit, level, method="higher"))
