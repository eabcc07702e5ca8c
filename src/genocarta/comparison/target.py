"""What a map is fitted to, set out against the map's own IDs."""

from dataclasses import dataclass

import numpy as np

from genocarta.data.groups import NO_GROUP, group_means, id_ranks, label_names, renumbered
from genocarta.data.ids import NO_MATCH, join_ids
from genocarta.data.map import Map
from genocarta.geography.projections import Projection
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed

MIN_POINTS = 3


@dataclass(frozen=True, kw_only=True, eq=False)
class Target:
    ids: tuple[str, ...]
    #: (ids, dims) positions, NaN where unknown: one array, or one for each way to cut the world.
    planes: list[np.ndarray]
    point: np.ndarray  #: For each ID, the point of the fit that it is averaged into, or NO_GROUP.
    unit: np.ndarray  #: For each of those points, the site that it is at.
    level: str
    reasons: tuple[str, ...]  #: Why an ID is out of the fit; empty if it is in.
    axes: tuple[str, ...] = ("x", "y")
    projections: list[Projection] | None = None  #: One for each plane, on the Earth.
    locations: np.ndarray | None = None  #: Coordinates as the sheet gives them, for geography.
    moved_with: np.ndarray | None = None  #: For each ID, a label of whole sites that are permuted as one.
    strata: tuple[str, ...] | None = None  #: For each ID, a label that its unit is permuted within.
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def planar(self) -> bool:
        return self.projections is None

    @property
    def in_fit(self) -> np.ndarray:
        return self.point != NO_GROUP

    def left_out(self) -> dict[str, str]:
        """The IDs that are out of the fit, and why."""
        return {name: why for name, why in zip(self.ids, self.reasons, strict=True) if why}

    def points(self, positions: np.ndarray) -> np.ndarray:
        """The fit's points, from one position per ID."""
        return group_means(positions, self.point)

    def unit_of_ids(self) -> np.ndarray:
        return np.where(self.in_fit, self.unit[self.point], NO_GROUP)

    def permuted(self) -> np.ndarray:
        """For each ID, the label that it trades places with."""
        return self.unit_of_ids() if self.moved_with is None else self.moved_with


def resolve_level(level: str, groups: tuple[str, ...] | None) -> str:
    if level == "group" and groups is None:
        raise InputError("--level group needs groups.", hint="name their column with --group-by.")
    return "group" if groups is not None and level != "individual" else level


def set_out(reasons: list[str], rows: np.ndarray, reason: str) -> list[int]:
    """Give `reason` to those of the masked `rows` that are still in the fit, and return them."""
    fresh = [row for row in np.flatnonzero(rows).tolist() if not reasons[row]]
    for row in fresh:
        reasons[row] = reason
    return fresh


def set_out_ungrouped(ids: tuple[str, ...], reasons: list[str], groups: tuple[str, ...]) -> list[str]:
    """Take samples without a group out of the fit, and return a warning if there are any."""
    rows = set_out(reasons, label_names(groups)[0] == NO_GROUP, "no group")
    names = listed(ids[row] for row in rows)
    return [f"{counted(len(rows), 'sample')} with no group left out of the fit: {names}."] * bool(rows)


def fit_points(reasons: list[str], labels: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    return renumbered(np.where([bool(reason) for reason in reasons], NO_GROUP, labels), ranks)


def map_target(source: Map, other: Map, *, level: str, groups: tuple[str, ...] | None) -> Target:
    """Another map, on the IDs that the two share. `groups` follows `source`'s IDs."""
    ids = source.ids
    join = join_ids(ids, other.ids, source.source, other.source)
    reasons, warnings = [""] * len(ids), list(join.warnings)
    set_out(reasons, join.rows == NO_MATCH, "not in the other map")
    ranks = labels = id_ranks(ids)
    level = "group" if resolve_level(level, groups) == "group" else "individual"
    if groups is not None and level == "group":
        warnings += set_out_ungrouped(ids, reasons, groups)
        labels = label_names(groups)[0]
    point = fit_points(reasons, labels, ranks)
    if point.max() + 1 < MIN_POINTS:
        shared = counted(point.max() + 1, "group" if level == "group" else "ID")
        raise InputError(
            f"it shares only {shared} with {source.source} that can be fitted.",
            file=other.source,
            hint=f"a fit needs at least {MIN_POINTS}; check that both maps use the same IDs.",
        )
    return Target(
        ids=ids,
        planes=[np.where((join.rows == NO_MATCH)[:, None], np.nan, other.coordinates[join.rows])],
        point=point,
        unit=np.arange(point.max() + 1),
        level=level,
        reasons=tuple(reasons),
        axes=other.axes,
        warnings=tuple(warnings),
    )
