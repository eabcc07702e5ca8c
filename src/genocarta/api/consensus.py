"""`consensus`."""

from dataclasses import dataclass

import numpy as np

from genocarta.api.command import command
from genocarta.api.fitting import map_from
from genocarta.api.populations import centroids
from genocarta.api.result import Result
from genocarta.api.roster import Roster, read_roster
from genocarta.comparison.consensus import Consensus, generalised_procrustes
from genocarta.data.map import Map
from genocarta.quality.ledger import SET_ASIDE, SampleLedger
from genocarta.report.consensus import consensus_section
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.comparisons import ConsensusOptions
from genocarta.runtime.provenance import Provenance


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ConsensusResult(Result):
    consensus: Consensus


def _points(whole: Map, roster: Roster, left_out: dict[str, str]) -> Map:
    """The map's own points, or the centroids of its --group-by groups."""
    kept = whole.with_samples(np.flatnonzero([name not in left_out for name in whole.ids]))
    if not kept.ids:
        raise InputError(
            "none of its points is left.", file=whole.source, hint="check --exclude and --group-by."
        )
    groups = roster.groups(kept.ids)
    return kept if groups is None else centroids(kept, groups)


@command(ConsensusOptions)
def consensus(options: ConsensusOptions, provenance: Provenance) -> ConsensusResult:
    """Find the map that a list of maps agree on, by generalised Procrustes analysis.

    The maps may share only some IDs. With `group_by`, they are compared on the centroids of groups,
    so that they need share no sample at all. The result's `map` is the consensus.
    """
    if len(options.maps) < 2:
        raise InputError("a consensus needs at least two maps.", hint="give them one after another.")
    maps = [map_from(each, scale_axes=options.scale_axes).leading(options.dims) for each in options.maps]
    sources = [each.source for each in maps]
    names = [name if sources.count(name) == 1 else f"{name} ({at})" for at, name in enumerate(sources, 1)]
    ids = tuple(dict.fromkeys(name for each in maps for name in each.ids))
    roster = read_roster(options, ids, None, "the maps", need_coordinates=False)
    ungrouped = {
        name: "no group" for name, group in zip(ids, roster.groups(ids) or ids, strict=True) if not group
    }
    left_out = ungrouped | roster.excluded
    found, warnings = generalised_procrustes([_points(each, roster, left_out) for each in maps], names)
    return ConsensusResult(
        provenance=provenance,
        warnings=(*roster.warnings, *warnings),
        notes=(*dict.fromkeys(note for each in maps for note in each.notes), *roster.notes),
        samples=SampleLedger.all_used(ids).noting(left_out, SET_ASIDE),
        map=found.map,
        findings=(consensus_section(found),),
        consensus=found,
    )
