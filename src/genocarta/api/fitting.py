"""Adding a tested fit to a result that has a map."""

from dataclasses import replace
from typing import Any

import numpy as np

from genocarta.api.ordinate import Analysis
from genocarta.api.result import Result
from genocarta.api.roster import Roster
from genocarta.comparison.compare import compare_with
from genocarta.comparison.geographic_target import geographic_target
from genocarta.comparison.target import MIN_POINTS, Target, map_target
from genocarta.data.groups import NO_GROUP, first_members, id_ranks, label_names, renumbered
from genocarta.data.map import Map
from genocarta.geography.sites import find_sites
from genocarta.io.maps import read_map
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.comparisons import MantelOptions
from genocarta.runtime.options.groups import Fitting, Permuting
from genocarta.spatial.layout import THIN, principal_directions


def map_from(source: Any, *, scale_axes: bool = False, **options: Any) -> Map:
    """A map as `read_map` reads it, or a result's. `scale_axes` spares a map that is not eigenvectors."""
    source = source.map if isinstance(source, Result) else source
    try:
        return read_map(source, scale_axes=scale_axes, **options)
    except InputError:
        plain = read_map(source, **options)
        if np.allclose(np.linalg.norm(plain.coordinates, axis=0), 1, atol=0.1):
            raise
        return replace(
            plain, notes=(*plain.notes, f"{plain.source} has no eigenvalues, and is used as given.")
        )


def strata_column(roster: Roster, ids: tuple[str, ...], options: Permuting) -> tuple[str, ...] | None:
    return roster.sheet_for(ids).groups(options.strata) if options.strata else None


def geography_of(
    roster: Roster, ids: tuple[str, ...], left_out: dict[str, str], options: Fitting | MantelOptions
) -> Target:
    target = geographic_target(
        roster.sheet_for(ids),
        groups=roster.groups(ids),
        left_out=left_out,
        level=options.level,
        trust_coordinates=options.trust_coordinates,
        projection=getattr(options, "projection", "auto"),
        cut_longitude=getattr(options, "cut_longitude", None),
    )
    return replace(target, strata=strata_column(roster, ids, options))


def permuted_together(roster: Roster, ids: tuple[str, ...]) -> np.ndarray | None:
    """Labels for the groups, or else the sites, that the sheet gives. An ID in none has its own."""
    if roster.sheet is None:
        return None
    sheet, groups, ranks = roster.sheet_for(ids), roster.groups(ids), id_ranks(ids)
    labels = label_names(groups)[0] if groups else np.full(len(ids), NO_GROUP)
    if not groups and (located := sheet.located).any():
        labels[located] = find_sites(sheet.coordinates[located], sheet.planar, ranks[located])
    return np.where(labels == NO_GROUP, len(ids) + ranks, labels)


def other_map_of(roster: Roster, source: Map, other: Map, options: Fitting) -> Target:
    ids = source.ids
    target = map_target(source, other, level=options.level, groups=roster.groups(ids), left_out={})
    if target.level == "individual":
        together, order = permuted_together(roster, ids), np.arange(len(target.unit))
        # Points that coincide on either map come from one site, whether or not a sheet says so.
        groupings = [
            np.unique(target.points(each), axis=0, return_inverse=True)[1]
            for each in (target.planes[0], source.coordinates)
        ]
        groupings += [] if together is None else [together[first_members(target.point)]]
        units = [renumbered(each.ravel(), order) for each in groupings]
        target = replace(
            target,
            unit=min((each for each in units if each.max() + 1 >= MIN_POINTS), key=np.max, default=order),
        )
    return replace(target, strata=strata_column(roster, ids, options))


def sites_of(analysis: Analysis, options: Fitting) -> Target:
    """Geography for the points of an analysis. Samples placed afterwards stay out of the fit."""
    assert analysis.result.map is not None
    patchy = analysis.screened.patchy
    placed = dict.fromkeys(patchy.ids if patchy else (), "its position is rough")
    return geography_of(analysis.roster, analysis.result.map.ids, placed, options)


def _is_line(sites: np.ndarray) -> bool:
    along, across = principal_directions(sites)[0]
    return bool(across <= THIN * along)


def with_fit(
    result: Result, target: Target, options: Fitting, *, project: bool = False, robust: bool = False
) -> Result:
    assert result.map is not None and result.samples is not None
    source = result.map.leading(options.dims)
    procrustes, rv = compare_with(
        source,
        target,
        permutations=options.permutations,
        seed=options.seed,
        groups=result.groups,
        project=project,
        robust=robust,
    )
    warnings = list(target.warnings)
    if target.locations is not None and procrustes.dims > 1 and _is_line(target.points(target.planes[0])):
        warnings.append(
            "The sites lie on a line, so further axes can only lower t; --dims 1 fits the first alone."
        )
    if procrustes.exact and procrustes.permutations < 20:
        warnings.append(f"With only {procrustes.permuted} places to trade, P cannot fall below 0.05.")
    out_of_fit = {
        name: f"out of the fit: {why}" for name, why in zip(target.ids, target.reasons, strict=True) if why
    }
    return replace(
        result,
        procrustes=procrustes,
        rv=rv,
        samples=result.samples.noting(out_of_fit),
        warnings=(*result.warnings, *warnings),
        notes=result.notes + target.notes,
    )
