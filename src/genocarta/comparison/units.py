"""What trades places in a permutation test.

Samples of one population are alike whatever its place, so permuting them apart rejects a true null. That
holds too when each has its own GPS fix, so units are the coarsest grouping that the data plainly shows.
All labels are one to an ID, with NO_GROUP for those out of the test.
"""

from collections.abc import Iterable

import numpy as np

from genocarta.data.groups import NO_GROUP, first_members, group_means, label_names, renumbered
from genocarta.geography.distances import as_vectors
from genocarta.kernels.neighbours import diameter, tight_clusters
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import listed

FEWEST_UNITS = 3
#: Populations are places, not regions, if they hold under this share of the geographic variance within them.
COMPACT = 0.05
#: Cluster widths to try, as shares of the study's diameter.
_WIDTHS = (0.01, 0.02, 0.04, 0.08, 0.12)
#: Doubling the width divides the clusters' number by 4 in an area and by 2 on a line, unless they are real.
_PLATEAU, _EASING = 1.3, 1.15
#: Clusters whose widths add up to less of the diameter than this cannot be pieces of one continuous habitat.
_SPARSE = 0.8


def clear_clusters(locations: np.ndarray, planar: bool, units: np.ndarray) -> np.ndarray | None:
    """Tight clusters of `units` with empty space between, if they average three or more locations each."""
    centres = group_means(as_vectors(locations, planar), units)
    distinct = len(np.unique(locations[units != NO_GROUP] @ [1, 1j]))
    span, labels, count = diameter(centres), np.arange(len(centres)), len(centres)
    spreads = np.linalg.svd(centres - centres.mean(axis=0), compute_uv=False)
    fall, in_an_area = 1.0, spreads[1] > _WIDTHS[-1] * spreads[0]
    for width in _WIDTHS:
        labels = tight_clusters(group_means(centres, labels), width * span, np.arange(count))[labels]
        previous, count = count, labels.max() + 1
        last_fall, fall = fall, previous / count
        if not in_an_area:
            clear = fall <= _PLATEAU and previous * width <= _SPARSE
        elif width == _WIDTHS[-1]:
            clear = previous * _WIDTHS[-2] <= _SPARSE
        else:  # Among sites scattered over an area the fall only steepens; it eases at real clusters.
            clear = fall <= _PLATEAU or fall <= min(2, last_fall / _EASING)
        if clear and 3 * previous <= distinct:
            return np.where(units == NO_GROUP, NO_GROUP, labels[units])
    return None


def are_compact(locations: np.ndarray, planar: bool, groups: np.ndarray) -> bool:
    """True also where nothing is known of the groups' places."""
    rows = np.flatnonzero((groups != NO_GROUP) & np.isfinite(locations[:, 0]))
    if not len(rows):
        return True
    vectors, labels = as_vectors(locations[rows], planar), renumbered(groups[rows], rows)
    within = np.square(vectors - group_means(vectors, labels)[labels]).sum()
    return bool(within <= COMPACT * np.square(vectors - vectors.mean(axis=0)).sum())


def _joined(units: np.ndarray, grouping: np.ndarray) -> np.ndarray:
    """Units merged wherever `grouping` has members in several."""
    linked = (units != NO_GROUP) & (grouping != NO_GROUP)
    ours, theirs, lowest = units[linked], grouping[linked], np.arange(units.max() + 1)
    while True:
        in_group, before = np.full(grouping.max() + 1, len(lowest)), lowest.copy()
        np.minimum.at(in_group, theirs, lowest[ours])
        np.minimum.at(lowest, ours, in_group[theirs])
        if np.array_equal(lowest, before):
            return np.where(units == NO_GROUP, NO_GROUP, np.unique(lowest, return_inverse=True)[1][units])


def coarsened(
    units: np.ndarray, groupings: Iterable[tuple[str, np.ndarray]], strata: tuple[str, ...] | None
) -> tuple[np.ndarray, list[str], list[str]]:
    """The units, merged by each named grouping that leaves something to permute; then notes and warnings."""
    stratum = np.zeros(len(units), int) if strata is None else label_names(strata)[0]
    inside, notes, warnings = units != NO_GROUP, [], []
    for name, grouping in groupings:
        merged = _joined(units, grouping)
        count, homes = merged.max() + 1, stratum[first_members(merged)]
        if count > units.max() or (stratum != homes[merged])[inside].any():
            continue
        if strata is not None and len(set(homes.tolist())) == count:
            continue  # The user asks about what lies within these.
        if count >= FEWEST_UNITS:
            units, notes = (
                merged,
                [f"The test moves {count:,} whole {name}, since those within one are alike."],
            )
        elif count > 1:
            warnings = [
                f"The samples form only two {name}, and any difference between the two passes for a match. "
                "To test within them, name them with --strata."
            ]
    return units, notes, warnings


def strata_of(units: np.ndarray, strata: tuple[str, ...] | None, ids: tuple[str, ...]) -> np.ndarray:
    """A label for each unit, from the `strata` of the IDs in it."""
    if strata is None:
        return np.zeros(units.max() + 1, int)
    labels, inside = label_names(strata)[0], units != NO_GROUP
    if len(blank := np.flatnonzero(inside & (labels == NO_GROUP))):
        raise InputError(
            f"the --strata column is empty for {listed(ids[row] for row in blank)}.",
            hint="fill it in, or leave those out with --exclude.",
        )
    first = first_members(units)
    hint = "give --strata a column that whole sites share with other sites, such as their region."
    if len(mixed := np.flatnonzero(inside & (labels != labels[first][units]))):
        one, other = first[units[mixed[0]]], mixed[0]
        raise InputError(
            f"{ids[one]} and {ids[other]} are permuted together, as one site or group, but are in "
            f"different strata ({strata[one]} and {strata[other]}).",
            hint=hint,
        )
    names, found = np.unique(labels[first], return_inverse=True)
    if len(names) == len(first):
        raise InputError("each stratum holds one site or group, so nothing can be permuted.", hint=hint)
    return found
