"""Geography, another map or another matrix as a target, with what is permuted in its test."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from genocarta.api.roster import Roster
from genocarta.comparison.geographic_target import geographic_target
from genocarta.comparison.target import MIN_POINTS, Target, fit_points, map_target
from genocarta.comparison.units import are_compact, clear_clusters, coarsened
from genocarta.data.distances import DistanceMatrix
from genocarta.data.groups import NO_GROUP, id_ranks, label_names, renumbered
from genocarta.data.ids import NO_MATCH, join_ids
from genocarta.data.map import Map
from genocarta.geography.sites import find_sites
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.groups import Aligning, Fitting, Permuting, Places
from genocarta.runtime.phrases import counted


def _sheet_groupings(roster: Roster, target: Target) -> Iterator[tuple[str, np.ndarray]]:
    if roster.sheet is None:
        return
    sheet, units = roster.sheet_for(target.ids), target.unit_of_ids()
    located = sheet.located & (units != NO_GROUP)
    if target.locations is None and target.level != "group" and located.any():
        units = np.full(len(units), NO_GROUP)
        units[located] = find_sites(sheet.coordinates[located], sheet.planar, id_ranks(target.ids)[located])
        yield "sites", units
    if located.any() and target.level != "group":
        known = renumbered(np.where(located, units, NO_GROUP), id_ranks(target.ids))
        if (clusters := clear_clusters(sheet.coordinates, sheet.planar, known)) is not None:
            yield "clusters of sites", clusters
    if names := roster.labels(target.ids):
        groups = np.where(target.in_fit, label_names(names)[0], NO_GROUP)
        if roster.group_by or are_compact(sheet.coordinates, sheet.planar, groups):
            yield "groups" if roster.group_by else "populations", groups


def with_units(target: Target, roster: Roster, options: Permuting, *coinciding: np.ndarray) -> Target:
    """Settle what is permuted. `coinciding` labels the IDs that one side puts at the very same place."""
    strata = roster.sheet_for(target.ids).groups(options.strata) if options.strata else None
    groupings = [*(("sites", each) for each in coinciding), *_sheet_groupings(roster, target)]
    units, notes, warnings = coarsened(target.unit_of_ids(), groupings, strata)
    return replace(
        target,
        moved_with=units,
        strata=strata,
        notes=(*target.notes, *notes),
        warnings=(*target.warnings, *warnings),
    )


def geography_of(roster: Roster, ids: tuple[str, ...], left_out: dict[str, str], options: Places) -> Target:
    """A command that fits nothing takes each sample at its own place, and has no use for a projection."""
    fit = options if isinstance(options, Aligning) else Aligning(level="individual")
    target = geographic_target(
        roster.sheet_for(ids),
        groups=roster.groups(ids),
        left_out=left_out,
        level=fit.level,
        trust_coordinates=options.trust_coordinates,
        projection=fit.projection,
        cut_longitude=fit.cut_longitude,
    )
    return with_units(target, roster, options) if isinstance(options, Permuting) else target


def other_map_of(roster: Roster, source: Map, other: Map, options: Fitting) -> Target:
    if options.projection != "auto" or options.cut_longitude is not None:
        raise InputError(
            "--projection and --cut-longitude do not apply to another map, which is used as given.",
            hint="leave them out, or leave out --to to compare with geography.",
        )
    left_out = [name for name in other.ids if name in roster.excluded]
    other = other.with_samples(np.setdiff1d(np.arange(len(other.ids)), other.rows_of(left_out)))
    target = map_target(source, other, level=options.level, groups=roster.groups(source.ids))
    sides = (np.nan_to_num(target.planes[0]), source.coordinates) if target.level == "individual" else ()
    return with_units(target, roster, options, *map(_same_rows, sides))


def _same_rows(points: np.ndarray) -> np.ndarray:
    rows = np.ascontiguousarray(points + 0.0)  # Which also makes one value of 0 and -0.
    return np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_inverse=True)[1]


def _one_place(matrix: DistanceMatrix) -> np.ndarray:
    """Labels that join rows with the very same distances, as samples from one site have."""
    partner = (matrix.values == 0).argmax(axis=1)
    joined = np.flatnonzero(partner != np.arange(len(partner)))
    differing = joined[(matrix.values[joined] != matrix.values[partner[joined]]).any(axis=1)]
    partner[differing] = differing
    return partner


def other_matrix_of(
    roster: Roster, first: DistanceMatrix, other: DistanceMatrix, options: Permuting
) -> tuple[Target, DistanceMatrix]:
    """Which IDs the two share and how they are permuted, and `other` on those."""
    join = join_ids(first.ids, other.ids, first.source, other.source)
    reasons = ["not in the other matrix" * (row == NO_MATCH) for row in join.rows.tolist()]
    point = fit_points(reasons, *[id_ranks(first.ids)] * 2)
    if point.max() + 1 < MIN_POINTS:
        raise InputError(
            f"it shares only {counted(point.max() + 1, 'ID')} with {first.source}.",
            file=other.source,
            hint=f"a test needs at least {MIN_POINTS}; check that both use the same IDs.",
        )
    target = Target(
        ids=first.ids,
        planes=[],
        point=point,
        unit=np.arange(point.max() + 1),
        level="individual",
        reasons=tuple(reasons),
        warnings=join.warnings,
        notes=other.notes,
    )
    target = with_units(target, roster, options, _one_place(first), _one_place(other)[join.rows])
    return target, other.with_samples(join.rows[join.rows != NO_MATCH])
