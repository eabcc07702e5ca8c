"""Generalised Procrustes: the map that many maps agree on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from genocarta.comparison.compare import require_spread
from genocarta.comparison.procrustes import fit_procrustes, padded
from genocarta.comparison.target import MIN_POINTS
from genocarta.data.ids import NO_MATCH, join_ids
from genocarta.data.map import Map
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import listed

TOLERANCE = 1e-13
MAX_ROUNDS = 2000
#: Maps that agree poorly have several local optima, so up to this many of them each start a search.
STARTS = 8


@dataclass(frozen=True, kw_only=True, eq=False)
class Consensus:
    maps: tuple[str, ...]
    points: tuple[int, ...]  #: In each map.
    n: int  #: Points in the consensus: those of any map.
    t_to_consensus: np.ndarray  #: For each map, on its points that another map has too.
    pairwise_t: np.ndarray  #: (maps, maps), on the points that each two share; NaN if those are too few.
    map: Map = field(repr=False)  #: Centred, with a sum of squares of 1, and turned to match the first map.
    #: (maps, points, dims): each map on it, NaN where it has no point.
    fitted: np.ndarray = field(repr=False)


def _stacked(maps: Sequence[Map]) -> tuple[tuple[str, ...], np.ndarray, list[str]]:
    """Every ID, each map's positions for them, and warnings."""
    ids, rows, warnings = list(maps[0].ids), [np.arange(len(maps[0].ids))], []
    for each in maps[1:]:
        found = np.full(len(each.ids), NO_MATCH)
        try:
            join = join_ids(each.ids, ids, each.source, "the maps before it")
            found = join.rows
            warnings += [warning for warning in join.warnings if " but not in " not in warning]
        except InputError:  # A later map may yet link this one to the rest.
            pass
        new = np.flatnonzero(found == NO_MATCH)
        found[new] = len(ids) + np.arange(len(new))
        ids += [each.ids[row] for row in new]
        rows.append(found)
    dims = max(len(each.axes) for each in maps)
    stack = np.full((len(maps), len(ids), dims), np.nan)
    for layer, where, each in zip(stack, rows, maps, strict=True):
        layer[where] = padded(each.coordinates, dims)
    return tuple(ids), stack, warnings


def _laid_over(points: np.ndarray, mean: np.ndarray, shared: np.ndarray) -> tuple[np.ndarray, float]:
    """`points` moved onto `mean` at the same size, and their t. Least squares alone would shrink them."""
    fit = fit_procrustes(points[shared], mean[shared])
    centre, t = mean[shared].mean(axis=0), max(fit.t, 1e-12)
    return centre + (fit.transform(points) - centre) / t, t


def _spread(points: np.ndarray) -> bool:
    return len(points) >= MIN_POINTS and bool(np.ptp(points, axis=0).any())


def _pieced_together(stack: np.ndarray, present: np.ndarray, first: int, names: Sequence[str]) -> np.ndarray:
    """A first guess: one map, extended by whichever other overlaps it most, until all are in."""
    mean, waiting = stack[first].copy(), [index for index in range(len(stack)) if index != first]
    while waiting:
        known = ~np.isnan(mean[:, 0])
        index = max(waiting, key=lambda index: np.count_nonzero(present[index] & known))
        shared = present[index] & known
        if not (_spread(stack[index, shared]) and _spread(mean[shared])):
            joined = [name for place, name in enumerate(names) if place not in waiting]
            raise InputError(
                f"it shares only {shared.sum()} IDs with {listed(joined)}, which cannot fix its position.",
                file=names[index],
                hint=f"each map needs at least {MIN_POINTS} distinct points in common with the others; "
                "check that they use the same IDs.",
            )
        mean[~known] = _laid_over(stack[index], mean, shared)[0][~known]
        waiting.remove(index)
    return mean


def _refined(stack: np.ndarray, present: np.ndarray, mean: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The consensus and each map's t to it. Weighting the maps by t gives the least-squares optimum."""
    shared = present & (present.sum(axis=0) > 1)
    for _ in range(MAX_ROUNDS):
        fitted, t = map(np.array, zip(*map(_laid_over, stack, [mean] * len(stack), shared), strict=True))
        previous = mean
        mean = np.einsum("m,mpd->pd", t, np.nan_to_num(fitted)) / (t @ present)[:, None]
        mean -= mean.mean(axis=0)
        mean /= np.linalg.norm(mean)
        if np.square(mean - previous).sum() < TOLERANCE:
            break
    return mean, t


def generalised_procrustes(maps: Sequence[Map], names: Sequence[str]) -> tuple[Consensus, list[str]]:
    """The consensus of maps that may share only some IDs, and warnings."""
    for each in maps:
        require_spread(each.coordinates, each.source)
    ids, stack, warnings = _stacked(maps)
    present = ~np.isnan(stack[:, :, 0])
    searches = (
        _refined(stack, present, _pieced_together(stack, present, first, [each.source for each in maps]))
        for first in np.argsort(-present.sum(axis=1), kind="stable")[:STARTS].tolist()
    )
    mean, t = max(searches, key=lambda found: np.square(found[1]).sum())
    mean = mean @ fit_procrustes(mean[present[0]], stack[0, present[0]]).transform.rotation
    shared = present & (present.sum(axis=0) > 1)
    pairwise = np.where(np.eye(len(maps)), 1.0, np.nan)
    for a, b in combinations(range(len(maps)), 2):
        both = present[a] & present[b]
        if _spread(stack[a, both]) and _spread(stack[b, both]):
            pairwise[a, b] = pairwise[b, a] = fit_procrustes(stack[a, both], stack[b, both]).t
    axes = tuple(f"C{axis + 1}" for axis in range(stack.shape[2]))
    consensus = Consensus(
        maps=tuple(names),
        points=tuple(present.sum(axis=1).tolist()),
        n=len(ids),
        t_to_consensus=t,
        pairwise_t=pairwise,
        map=replace(
            maps[0], ids=ids, axes=axes, coordinates=mean, families=None, source="the consensus", notes=()
        ),
        fitted=np.array([_laid_over(each, mean, rows)[0] for each, rows in zip(stack, shared, strict=True)]),
    )
    return consensus, warnings
