"""`influence`."""

from dataclasses import dataclass

import numpy as np

from genocarta.api.command import command
from genocarta.api.fitting import sites_of, with_fit
from genocarta.api.ordinate import ordinate
from genocarta.api.result import Result
from genocarta.api.study import read_study
from genocarta.comparison.target import Target
from genocarta.data.groups import NO_GROUP, first_members
from genocarta.report.influence import influence_section
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.stability import InfluenceOptions
from genocarta.runtime.provenance import Provenance
from genocarta.stability.influence import Geography, LeftOut, leave_each_out
from genocarta.stability.redo import Redo

MOST_GROUPS = 1000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class InfluenceResult(Result):
    influence: tuple[LeftOut, ...]


def _site_names(target: Target) -> tuple[str, ...]:
    """Each ID's site, named after a sample from it."""
    site = target.unit_of_ids()
    order = np.argsort(np.array(target.ids, object))
    names = [f"site of {target.ids[row]}" for row in order[first_members(site[order])]]
    return tuple("" if label == NO_GROUP else names[label] for label in site)


@command(InfluenceOptions)
def influence(options: InfluenceOptions, provenance: Provenance) -> InfluenceResult:
    """Leave each group out, redo the map, and compare it with the full map and with geography.

    The groups are those of `group_by`, or else the sheet's populations, or else the sites.
    """
    analysis = ordinate(read_study(options, need_coordinates=True), options, provenance)
    whole, target = analysis.screened.widened(), sites_of(analysis, options)
    groups = analysis.result.groups or _site_names(target)
    if (count := len(set(groups) - {""})) > MOST_GROUPS:
        raise InputError(
            f"there are {count:,} groups to leave out, and the limit is {MOST_GROUPS:,}.",
            hint="name a column of larger groups with --group-by.",
        )
    result = with_fit(analysis.result, target, options)
    assert result.map is not None and result.procrustes is not None
    rows, fit = result.map.rows_of(whole.used.ids), result.procrustes
    found = leave_each_out(
        Redo.of(whole, analysis.method, result.map.with_samples(rows), options.dims),
        Geography(fit.alignment.target[rows], target.point[rows], fit.t),
        tuple(groups[row] for row in rows),
    )
    warnings = [f"There is no map without {each.group}: {each.problem}" for each in found if each.problem]
    result = result.adding(
        influence_section(found, fit.t),
        warnings=warnings,
        notes=["Each map is fitted to the full analysis's sites, in its projection."],
    )
    return result.becoming(InfluenceResult, influence=found)
