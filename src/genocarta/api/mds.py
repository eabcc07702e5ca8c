"""`mds`."""

import os
from typing import Any

import numpy as np

from genocarta.api.command import command
from genocarta.api.distance import as_distances
from genocarta.api.ordinate import ordinate, with_map
from genocarta.api.populations import roster_of_points
from genocarta.api.result import Result
from genocarta.api.study import read_study
from genocarta.data.distances import DistanceMatrix
from genocarta.io.distances import holds_distances, read_distances
from genocarta.ordination.mds import classical_mds
from genocarta.quality.ledger import SET_ASIDE, USED, SampleLedger
from genocarta.runtime.options.base import require_defaults
from genocarta.runtime.options.commands import MdsOptions
from genocarta.runtime.options.groups import Filters, Metric, Units
from genocarta.runtime.provenance import Provenance


def _is_matrix(source: Any) -> bool:
    if isinstance(source, str | os.PathLike):
        return holds_distances(os.fspath(source))
    if getattr(source, "ndim", None) == 2:
        return len(source) == source.shape[1] and not np.asarray(source).diagonal().any()
    return isinstance(source, DistanceMatrix)


def _of_matrix(source: Any, options: MdsOptions, provenance: Provenance) -> Result:
    for group in (Metric, Units, Filters):
        require_defaults(options, group, "a matrix of distances", "leave it out, or give the genotypes.")
    distances = read_distances(source)
    roster = roster_of_points(
        options, distances.ids, distances.families, distances.source, need_coordinates=False
    )
    samples = SampleLedger.all_used(distances.ids).noting(roster.excluded, SET_ASIDE)
    ordination = classical_mds(
        distances.with_samples(samples.having(USED)), axes=options.pcs, correction=options.correction
    )
    result = Result(
        provenance=provenance, warnings=roster.warnings, notes=distances.notes + roster.notes, samples=samples
    )
    return with_map(result, ordination, roster)


@command(MdsOptions)
def mds(options: MdsOptions, provenance: Provenance) -> Result:
    """Draw a map by classical multidimensional scaling, from genotypes or from a matrix of distances."""
    given = options.genotypes
    source = as_distances(given[0] if isinstance(given, tuple) and len(given) == 1 else given)
    if options.kind is None and _is_matrix(source):
        return _of_matrix(source, options, provenance)
    return ordinate(read_study(options, need_coordinates=False), options, provenance).result
