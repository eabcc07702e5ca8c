"""Geography or another map as a target, with what is permuted in its test."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from genocarta.api.roster import Roster
from genocarta.comparison.geographic_target import geographic_target
from genocarta.comparison.target import Target, map_target
from genocarta.comparison.units import are_compact, clear_clusters, coarsened
from genocarta.data.groups import NO_GROUP, id_ranks, label_names, renumbered
from genocarta.data.map import Map
from genocarta.geography.sites import find_sites
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.groups import Aligning, Fitting, Permuting, Places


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
        groups = np.where(target.point == NO_GROUP, NO_GROUP, label_names(names)[0])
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
