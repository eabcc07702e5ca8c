"""Leaving one group out at a time."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from genocarta.comparison.procrustes import fit_procrustes
from genocarta.comparison.target import MIN_POINTS
from genocarta.data.groups import NO_GROUP, group_means, renumbered
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks
from genocarta.stability.redo import Redo


@dataclass(frozen=True, kw_only=True)
class LeftOut:
    """The map that the other groups give by themselves."""

    group: str
    samples: int  #: In the group.
    loci: int | None = None
    t_to_full: float | None = None  #: Its similarity to the full map, on the points that remain.
    t_to_geography: float | None = None
    change: float | None = None  #: From the full map's t. Above zero, the group is a poor fit.
    problem: str | None = None  #: Why there is no such map.


@dataclass(frozen=True, eq=False)
class Geography:
    """For each row of the full map, its position and the point of the fit that it belongs to."""

    positions: np.ndarray
    point: np.ndarray
    t: float

    def similarity(self, rows: np.ndarray, coordinates: np.ndarray) -> float:
        point = renumbered(self.point[rows], rows)
        target = group_means(self.positions[rows], point) if (point != NO_GROUP).any() else np.empty((0, 2))
        if len(np.unique(target, axis=0)) < MIN_POINTS:
            raise InputError(f"fewer than {MIN_POINTS} sites remain.", hint="use smaller groups.")
        return fit_procrustes(group_means(coordinates, point), target).t


def _without(redo: Redo, geography: Geography, groups: np.ndarray, name: str) -> LeftOut:
    rows, sizes = np.flatnonzero(groups != name), redo.whole.sizes
    left = int((groups == name).sum() if sizes is None else sizes[groups == name].sum())
    try:
        part = redo.whole.restricted(rows)
        coordinates = redo.map_of(rows, part).coordinates
        t = geography.similarity(rows, coordinates)
    except InputError as error:
        return LeftOut(group=name, samples=left, problem=error.problem)
    return LeftOut(
        group=name,
        samples=left,
        loci=part.loci.used,
        t_to_full=fit_procrustes(coordinates, redo.full.coordinates[rows, : redo.dims]).t,
        t_to_geography=t,
        change=t - geography.t,
    )


def leave_each_out(redo: Redo, geography: Geography, groups: tuple[str, ...]) -> tuple[LeftOut, ...]:
    """`groups` labels the rows of the full map; rows with an empty label always stay."""
    without = partial(_without, redo, geography, np.array(groups, object))
    return tuple(map_blocks(without, sorted(set(groups) - {""}), "Leaving groups out", replicates=True))
