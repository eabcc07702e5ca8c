"""`--unit population`: groups of samples in place of the samples."""

from dataclasses import replace

import numpy as np

from genocarta.api.roster import Roster, read_roster, sheet_ids
from genocarta.data.groups import NO_GROUP, first_members, group_means, id_ranks, label_names, renumbered
from genocarta.data.map import Map
from genocarta.geography.sites import find_sites, site_centres
from genocarta.geography.typos import far_sites
from genocarta.quality.filters import MIN_SAMPLES, Screened
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import Options
from genocarta.runtime.options.reading import Sheet
from genocarta.runtime.phrases import counted, listed


def population_of(roster: Roster, ids: tuple[str, ...]) -> dict[str, str]:
    """Each sample's population, or empty text."""
    names = roster.labels(ids)
    if names is None:
        raise InputError(
            "--unit population needs to know each sample's population.",
            hint="give a sheet with --samples, and name its column with --group-by.",
        )
    return dict(zip(ids, names, strict=True))


def _pooled_roster(roster: Roster, members: dict[str, str], *, trust_coordinates: bool) -> Roster:
    """A row for each population, at the centre of its `members`, with the cells that they all share."""
    sheet = roster.sheet_for(tuple(members))
    labels, names = label_names(list(members.values()))
    located = np.flatnonzero(sheet.located)
    warnings = []
    if not (sheet.planar or trust_coordinates):
        # Averaged in, one mistyped sample would move its population by too little to be noticed.
        for site in far_sites(sheet.coordinates[located]):
            rows = np.flatnonzero(sheet.located)[site.rows]
            if site.slip and site.lone and np.isin(labels[rows], labels[np.setdiff1d(located, rows)]).all():
                located = np.setdiff1d(located, rows)
                warnings.append(site.left_out([sheet.ids[row] for row in rows]))
    centres = np.full((len(names), 2), np.nan)
    if len(located):
        known = np.where(np.isin(np.arange(len(labels)), located), labels, NO_GROUP)
        known = renumbered(known, labels)
        centres[np.unique(labels[located])] = site_centres(sheet.coordinates, sheet.planar, known)
    first = first_members(labels)
    shared = {
        heading: tuple(cells[row] for row in first)
        for heading, cells in sheet.columns.items()
        if all(cell == cells[first[label]] for cell, label in zip(cells, labels, strict=True))
    }
    column = roster.group_by or sheet.population_column
    pooled = replace(sheet, ids=names, coordinates=centres, columns=shared, warnings=tuple(warnings))
    return Roster(sheet=pooled, group_by=column, excluded={})


def pooled(screened: Screened, roster: Roster, options: Options) -> tuple[Screened, Roster]:
    members = population_of(roster, screened.used.ids)
    if len(names := sorted(set(members.values()))) < MIN_SAMPLES:
        raise InputError(
            f"the samples come from only {counted(len(names), 'population')}: {listed(names)}.",
            hint=f"--unit population needs at least {MIN_SAMPLES}; check --group-by and --exclude.",
        )
    trusted = getattr(options, "trust_coordinates", True)  # A command without the option fits nothing.
    return screened.pooled(members), _pooled_roster(roster, members, trust_coordinates=trusted)


def roster_of_points(
    options: Sheet,
    ids: tuple[str, ...],
    families: tuple[str, ...] | None,
    source: str,
    *,
    need_coordinates: bool,
) -> Roster:
    """As `read_roster`, but the IDs of a map or matrix may also be the populations of a sheet of samples."""
    try:
        return read_roster(options, ids, families, source, need_coordinates=need_coordinates)
    except InputError as refusal:
        try:
            own = sheet_ids(options) or ()
            samples = read_roster(
                replace(options, exclude=()), own, None, source, need_coordinates=need_coordinates
            )
            members = {name: group for name, group in population_of(samples, own).items() if group}
        except InputError:
            raise refusal from None
        if set(ids).isdisjoint(members.values()):
            raise
    roster = _pooled_roster(samples, members, trust_coordinates=getattr(options, "trust_coordinates", True))
    pooled_options = replace(options, samples=roster.sheet, group_by=roster.group_by)
    return read_roster(pooled_options, ids, families, source, need_coordinates=need_coordinates)


def centroids(points: Map, groups: tuple[str, ...]) -> Map:
    labels, names = label_names(groups)
    return replace(points, ids=names, coordinates=group_means(points.coordinates, labels), families=None)


def groups_or_sites(roster: Roster, ids: tuple[str, ...]) -> np.ndarray | None:
    """Labels for the --group-by groups, or else the sites. An ID in none has its own."""
    if roster.sheet is None:
        return None
    sheet, groups, ranks = roster.sheet_for(ids), roster.groups(ids), id_ranks(ids)
    labels = label_names(groups)[0] if groups else np.full(len(ids), NO_GROUP)
    if not groups and (located := sheet.located).any():
        labels[located] = find_sites(sheet.coordinates[located], sheet.planar, ranks[located])
    return np.where(labels == NO_GROUP, len(ids) + ranks, labels)
