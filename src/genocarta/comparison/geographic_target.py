"""Geography as the target of a fit: which samples count, at which sites, on which projection."""

from collections.abc import Mapping

import numpy as np

from genocarta.comparison.target import (
    MIN_POINTS,
    Target,
    fit_points,
    resolve_level,
    set_out,
    set_out_ungrouped,
)
from genocarta.data.groups import NO_GROUP, first_members, id_ranks, label_names
from genocarta.data.sheet import SampleSheet
from genocarta.geography import sphere
from genocarta.geography.projections import candidate_projections
from genocarta.geography.sites import find_sites, site_centres
from genocarta.geography.typos import far_sites
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed

_FAR_SITES_NAMED = 10


def _set_out_mistyped(sheet: SampleSheet, reasons: list[str]) -> list[str]:
    rows = np.flatnonzero([not reason for reason in reasons])
    suspects, kept = [], []
    for site in far_sites(sheet.coordinates[rows]):
        names = [sheet.ids[row] for row in rows[site.rows]]
        if site.slip and site.lone:
            set_out(reasons, np.isin(np.arange(len(reasons)), rows[site.rows]), "coordinates look mistyped")
            suspects.append(site.left_out(names))
        elif site.slip or site.lone:
            kept.append(site.described(names))
    warnings = suspects[:_FAR_SITES_NAMED]
    if len(suspects) > _FAR_SITES_NAMED:
        warnings.append(
            f"{len(suspects) - _FAR_SITES_NAMED} more sites look mistyped; samples.tsv names them."
        )
    if kept:
        warnings.append(
            f"Check {counted(len(kept), 'far site')} that will weigh heavily in the fit: {kept[0]}."
        )
    return warnings


def _extent_note(points: np.ndarray, planar: bool) -> str:
    (west, south), (east, north) = points.min(axis=0), points.max(axis=0)
    if planar:
        return f"The sites lie on a plane, from x = {west:g} to {east:g} and y = {south:g} to {north:g}."
    west, east = sphere.wrap_longitude(np.array(sphere.longitude_span(points[:, 0])))
    return (
        f"The sites run from longitude {sphere.longitude_text(west)} east to {sphere.longitude_text(east)}, "
        f"and from latitude {sphere.latitude_text(south)} to {sphere.latitude_text(north)}."
    )


def _require_enough(found: int, noun: str, sheet: SampleSheet) -> None:
    if found < MIN_POINTS:
        raise InputError(
            f"the samples that can be fitted come from only {counted(found, noun)}.",
            file=sheet.source,
            hint=f"a comparison with geography needs at least {MIN_POINTS} distinct sites; "
            "check the coordinates and the IDs, or use `genocarta pca` for the map alone.",
        )


def geographic_target(
    sheet: SampleSheet,
    *,
    groups: tuple[str, ...] | None,
    left_out: Mapping[str, str],
    level: str,
    trust_coordinates: bool,
    projection: str = "auto",
    cut_longitude: float | None = None,
) -> Target:
    """`sheet` has a row for each ID of the map, in its order, and `groups` follows it."""
    ids, locations, planar = sheet.ids, sheet.coordinates, sheet.planar
    level, ranks = resolve_level(level, groups), id_ranks(ids)
    reasons, warnings = [left_out.get(name, "") for name in ids], []
    if rows := set_out(reasons, ~sheet.located, "no coordinates"):
        names = listed(ids[row] for row in rows)
        warnings.append(f"{counted(len(rows), 'sample')} with no coordinates left out of the fit: {names}.")
    if not (planar or trust_coordinates):
        warnings += _set_out_mistyped(sheet, reasons)
    if groups is not None and level == "group":
        warnings += set_out_ungrouped(ids, reasons, groups)

    inside = np.flatnonzero([not reason for reason in reasons])
    site = np.full(len(ids), NO_GROUP)
    if len(inside):
        site[inside] = find_sites(locations[inside], planar, ranks[inside])
    _require_enough(site.max() + 1, "site", sheet)
    if level == "site":
        point, unit = site, np.arange(site.max() + 1)
    elif groups is None or level == "individual":
        point = fit_points(reasons, ranks, ranks)
        unit = site[first_members(point)]
    else:  # Groups at one place are no more independent than samples at one place.
        point = fit_points(reasons, label_names(groups)[0], ranks)
        unit = find_sites(site_centres(locations, planar, point), planar, np.arange(point.max() + 1))
        _require_enough(unit.max() + 1, "separate group", sheet)

    projections = None
    if not planar:
        projections = candidate_projections(site_centres(locations, planar, site), projection, cut_longitude)
    elif projection not in ("auto", "none") or cut_longitude is not None:
        raise InputError(
            "its coordinates are planar, so they cannot be projected or cut.",
            file=sheet.source,
            hint="leave out --projection and --cut-longitude, "
            "or name degrees with --lon-column and --lat-column.",
        )
    return Target(
        ids=ids,
        planes=[locations] if projections is None else [each.forward(locations) for each in projections],
        point=point,
        unit=unit,
        level=level,
        reasons=tuple(reasons),
        projections=projections,
        locations=locations,
        warnings=tuple(warnings),
        notes=(_extent_note(locations[inside], planar),),
    )
