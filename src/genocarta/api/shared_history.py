"""Shared history, or only shared geography? The step of `compare` for two whole studies."""

from dataclasses import dataclass, replace

import numpy as np

from genocarta.api.result import Result
from genocarta.api.sides import null_of
from genocarta.comparison.target import MIN_POINTS, Target
from genocarta.data.groups import NO_GROUP, group_means
from genocarta.data.ids import NO_MATCH, join_ids
from genocarta.data.map import Map
from genocarta.report.null_history import history_section
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.comparisons import CompareOptions
from genocarta.runtime.phrases import counted
from genocarta.spatial.null.shared_history import (
    SharedHistory,
    Side,
    common_sites,
    in_both,
    paired_by_id,
    shared_history,
)
from genocarta.spatial.null.stored import FittedNull


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TwoStudies(Result):
    shared_history: SharedHistory


def _labels_for(ids: tuple[str, ...], among: tuple[str, ...], labels: np.ndarray) -> np.ndarray:
    label_of = dict(zip(among, labels.tolist(), strict=True))
    return np.array([label_of.get(name, NO_GROUP) for name in ids])


def _sites_to_pair(first: FittedNull, second: FittedNull) -> tuple[np.ndarray, np.ndarray] | None:
    """Their common sites, unless there are too few or the IDs already pair the two studies."""
    if first.planar != second.planar or paired_by_id(first, second):
        return None
    ours, theirs = common_sites(first, second)
    if (count := ours.max() + 1) >= MIN_POINTS:
        return ours, theirs
    raise InputError(
        f"the two studies have only {counted(count, 'site')} in common, and too few IDs at the same place.",
        hint=f"a comparison needs {MIN_POINTS}. To pair nearby sites by name, analyse each study with "
        "--unit population --group-by COLUMN. To pair by ID wherever they are, compare their map.tsv.",
    )


def paired_by_site(source: Map, other: Map, first: Result | None, second: Result | None) -> Target | None:
    """`other` as the target of `source`, if they are two studies with sites in common but not samples."""
    ours, theirs = null_of(first), null_of(second)
    if not (ours and theirs and (sites := _sites_to_pair(ours, theirs))):
        return None
    point, their_point = in_both(
        _labels_for(source.ids, ours.ids, sites[0]), _labels_for(other.ids, theirs.ids, sites[1])
    )
    if (count := point.max() + 1) < MIN_POINTS:
        return None
    inside, means = point != NO_GROUP, group_means(other.coordinates, their_point)
    return Target(
        ids=source.ids,
        planes=[np.where(inside[:, None], means[point], np.nan)],
        point=point,
        unit=np.arange(count),
        level="site",
        reasons=tuple("" if each else "the other study has no sample at its site" for each in inside),
        axes=other.axes,
        notes=(f"The two studies have different samples, so they were paired at {counted(count, 'site')}.",),
    )


def _side(whole: Map, null: FittedNull, axes: tuple[str, ...], point: np.ndarray) -> Side:
    rows = _labels_for(null.ids, whole.ids, np.arange(len(whole.ids)))
    if (rows == NO_GROUP).any():
        raise InputError(
            "it lacks samples of the null that was saved with it.",
            file=whole.source,
            hint="to leave samples out, keep the folder as it was written and use --exclude.",
        )
    numbers = [whole.axes.index(name.lstrip("-")) for name in axes]
    return Side(null=null, scores=whole.coordinates[rows], axes=numbers, point=point)


def _points(
    ours: FittedNull, theirs: FittedNull, other: Map, target: Target
) -> tuple[np.ndarray, np.ndarray]:
    """The point of the fit for each sample of either null."""
    point = _labels_for(ours.ids, target.ids, target.point)
    if target.level == "site" and (sites := _sites_to_pair(ours, theirs)):
        return in_both(np.where(point == NO_GROUP, NO_GROUP, sites[0]), sites[1])
    rows = join_ids(other.ids, target.ids, other.source, "the map").rows
    their_point = np.where(rows == NO_MATCH, NO_GROUP, target.point[rows])
    return in_both(point, _labels_for(theirs.ids, other.ids, their_point))


def with_shared_history(
    result: Result, first: Result | None, second: Result | None, target: Target, options: CompareOptions
) -> Result:
    """With the studies' warnings, and the test if both have a spatial null."""
    studies = [side for side in (first, second) if side and side.provenance is result.provenance]
    warnings = [each for side in studies for each in side.warnings]
    result = replace(result, warnings=tuple(dict.fromkeys([*warnings, *result.warnings])))
    if not (first and second and first.map and second.map and result.map):
        return result
    ours, theirs = null_of(first), null_of(second)
    points = _points(ours, theirs, second.map, target) if ours and theirs else None
    if not (ours and theirs and points and points[0].max() + 1 >= MIN_POINTS):
        why = "each side needs a spatial null: genotypes with --samples, or a result of `run` or `null`."
        return result.adding(notes=[f"No test for a shared history: {why}"])
    history = shared_history(
        _side(first.map, ours, result.map.axes[: options.dims], points[0]),
        _side(second.map, theirs, target.axes, points[1]),
        options.seed,
    )
    return result.adding(history_section(history)).becoming(TwoStudies, shared_history=history)
