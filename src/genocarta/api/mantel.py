"""`mantel`, and the same step of `run`."""

from dataclasses import replace

import numpy as np

from genocarta.api.command import command
from genocarta.api.distance import as_distances
from genocarta.api.fitting import tested_note
from genocarta.api.ordinate import Analysis, select
from genocarta.api.populations import roster_of_points
from genocarta.api.result import Result
from genocarta.api.targets import geography_of, other_matrix_of
from genocarta.comparison.mantel import mantel_test
from genocarta.comparison.result import Mantel
from genocarta.comparison.target import Target
from genocarta.comparison.units import strata_of
from genocarta.data.distances import DistanceMatrix
from genocarta.data.groups import NO_GROUP, id_ranks, renumbered
from genocarta.data.ids import rows_among
from genocarta.geography.distances import pairwise_distances
from genocarta.io.distances import read_distances
from genocarta.ordination.distances import Distance
from genocarta.ordination.method import EVERY_LOCUS, MdsMethod
from genocarta.quality.ledger import SET_ASIDE, USED, SampleLedger
from genocarta.report.distances import mantel_section
from genocarta.report.methods import METRIC_NAMES
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.commands import RunOptions
from genocarta.runtime.options.comparisons import MantelOptions
from genocarta.runtime.provenance import Provenance

#: The Mantel test of `run` takes a random part of a study that has more than either of these.
MOST_SITES, MOST_SAMPLES = 1000, 1500


def _test(
    first: DistanceMatrix,
    second: DistanceMatrix,
    target: Target,
    rows: np.ndarray,
    options: MantelOptions | RunOptions,
) -> Mantel:
    """The matrices hold these `rows` of the target."""
    units = renumbered(target.permuted()[rows], id_ranks(first.ids))
    strata = target.strata and tuple(target.strata[row] for row in rows)
    return mantel_test(
        first.values,
        second.values,
        units=units,
        strata=strata_of(units, strata, first.ids),
        correlation=getattr(options, "correlation", "pearson"),
        permutations=options.permutations,
        seed=options.seed,
        sources=(first.source, second.source),
    )


def _geographic(target: Target, rows: np.ndarray) -> tuple[DistanceMatrix, str]:
    """Distances between these rows of the target, and their name."""
    assert target.locations is not None
    name = "distance on the plane" if target.planar else "great-circle distance (km)"
    values = pairwise_distances(target.locations[rows], target.planar)
    return DistanceMatrix(ids=tuple(target.ids[row] for row in rows), values=values, source=name), name


def _manageable(units: np.ndarray, ranks: np.ndarray, seed: int) -> np.ndarray:
    """The rows in the fit, or a random part: whole sites first, then an even number from each."""
    rng = np.random.default_rng(seed)
    rows = np.argsort(ranks)[rng.permutation(len(ranks))]
    rows = rows[np.isin(units[rows], rng.permutation(units.max() + 1)[:MOST_SITES])]
    rows = rows[np.argsort(units[rows], kind="stable")]
    turn = np.arange(len(rows)) - np.searchsorted(units[rows], units[rows])
    return np.sort(rows[np.argsort(turn, kind="stable")[:MOST_SAMPLES]])


def with_mantel(result: Result, analysis: Analysis, target: Target, options: RunOptions) -> Result:
    """Add the test of genetic against geographic distance, on the loci that `distance` would use."""
    distance, genotypes = Distance("allele-sharing"), analysis.screened.used
    if isinstance(analysis.method, MdsMethod):
        distance = analysis.method.distance
    else:
        genotypes = select(analysis.study, options, EVERY_LOCUS, placing=False)[0].used
    typed = set(genotypes.ids)
    units = np.where([name in typed for name in target.ids], target.permuted(), NO_GROUP)
    rows = _manageable(units, id_ranks(target.ids), options.seed)
    second, name = _geographic(target, rows)
    try:
        first = distance.matrix(genotypes.with_samples(rows_among(second.ids, genotypes.ids)))[0]
        test = _test(first, second, target, rows, options)
    except InputError as error:
        return result.adding(warnings=[f"There is no Mantel test: {error.problem}"])
    test = replace(test, subset=len(rows) < int((units != NO_GROUP).sum()))
    section = mantel_section(test, METRIC_NAMES[distance.metric], name, headline=False)
    return result.adding(section, mantel=test, notes=tested_note("r", test.r, test.tested_r))


@command(MantelOptions)
def mantel(options: MantelOptions, provenance: Provenance) -> Result:
    """Test the correlation of a matrix of distances with geography (`samples`) or another matrix (`to`).

    r is over every pair of rows. Samples that share a site, or a group, are permuted together.
    """
    if options.samples is None and options.to is None:
        raise InputError(
            "there is nothing to compare the distances with.", hint="give --samples SHEET or --to MATRIX."
        )
    whole = read_distances(as_distances(options.matrix))
    roster = roster_of_points(
        options, whole.ids, whole.families, whole.source, need_coordinates=options.to is None
    )
    samples = SampleLedger.all_used(whole.ids).noting(roster.excluded, SET_ASIDE)
    first = whole.with_samples(samples.having(USED))
    if options.to is None:
        target = geography_of(roster, first.ids, {}, options)
        second, name = _geographic(target, np.flatnonzero(target.in_fit))
    else:
        other = read_distances(as_distances(options.to), ids=whole.ids)
        (target, second), name = other_matrix_of(roster, first, other, options), "the other distances"
    rows = np.flatnonzero(target.in_fit)
    test = _test(first.with_samples(rows), second, target, rows, options)
    return Result(
        provenance=provenance,
        warnings=roster.warnings + target.warnings,
        notes=whole.notes + roster.notes + target.notes + tested_note("r", test.r, test.tested_r),
        samples=samples.noting(target.left_out(), SET_ASIDE),
        mantel=test,
        findings=(mantel_section(test, "the distances", name, headline=True),),
    )
