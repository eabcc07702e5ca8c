"""A map laid over its target, point by point."""

from dataclasses import dataclass

import numpy as np

from genocarta.geography import sphere
from genocarta.geography.projections import Projection


@dataclass(frozen=True, kw_only=True, eq=False)
class Alignment:
    """Every point of a map after the fit, beside where its target puts it. Arrays have a row per ID."""

    ids: tuple[str, ...]
    fitted: np.ndarray  #: (ids, 2 or more) in the target's plane.
    target: np.ndarray  #: The same shape; NaN where the target does not place the ID.
    #: The site or group that the ID was fitted as part of, counted from 0; -1 if it is out of the fit.
    unit: np.ndarray
    reasons: tuple[str, ...]  #: Why an ID is out of the fit; empty if it is in.
    groups: tuple[str, ...] | None = None  #: Labels to colour by; empty where there is none.
    projection: Projection | None = None  #: Set when the target is longitude and latitude.
    locations: np.ndarray | None = None  #: (ids, 2) longitude and latitude as sampled, with a projection.
    target_axes: tuple[str, ...] = ("x", "y")

    def columns(self) -> dict[str, np.ndarray | tuple[str, ...]]:
        """The table that aligned.tsv holds."""
        names = ["x", "y", *(f"axis{axis + 1}" for axis in range(2, self.fitted.shape[1]))]
        table: dict[str, np.ndarray | tuple[str, ...]] = {"sample": self.ids}
        table |= zip(names, self.fitted.T, strict=True)
        if self.projection is None or self.locations is None:
            offset = self.fitted - self.target
            table["residual"] = np.linalg.norm(offset, axis=1)
            table["residual_bearing"] = np.degrees(np.arctan2(offset[:, 0], offset[:, 1])) % 360
        else:
            position = self.projection.inverse(self.fitted[:, :2])
            table["fitted_longitude"], table["fitted_latitude"] = position.T
            table["residual_km"] = sphere.great_circle_km(self.locations, position)
            table["residual_bearing"] = sphere.bearing_degrees(self.locations, position)
        return table
