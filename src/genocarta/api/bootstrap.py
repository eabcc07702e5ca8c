"""`bootstrap`."""

from dataclasses import dataclass

import numpy as np

from genocarta.api.command import command
from genocarta.api.fitting import sites_of, with_fit
from genocarta.api.ordinate import ordinate
from genocarta.api.result import Result
from genocarta.api.study import read_study
from genocarta.data.groups import group_means, label_names
from genocarta.report.bootstrap import bootstrap_section
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.stability import BootstrapOptions
from genocarta.runtime.provenance import Provenance
from genocarta.stability.bootstrap import Bootstrap, Ellipses, basic_interval, block_weights, resample
from genocarta.stability.segments import reduce_runs

FEWEST_LOCI = 10
WIDEST_STEADY_TURN = 60


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BootstrapResult(Result):
    bootstrap: Bootstrap


@command(BootstrapOptions)
def bootstrap(options: BootstrapOptions, provenance: Provenance) -> BootstrapResult:
    """Resample blocks of loci for 95% intervals on t and the angle, and an ellipse for each sample and group.

    The samples stay as they are, so these show only the noise that comes from the choice of loci.
    """
    analysis = ordinate(read_study(options, need_coordinates=True), options, provenance)
    screened, target = analysis.screened, sites_of(analysis, options)
    if screened.loci.used < FEWEST_LOCI:
        raise InputError(
            f"only {phrases.loci(screened.loci.used)} can be used.",
            file=screened.used.source,
            hint=f"give at least {FEWEST_LOCI} to resample, or lower --min-maf.",
        )
    result = with_fit(analysis.result, target, options)
    fit, ordination = result.procrustes, result.ordination
    assert fit is not None and ordination is not None

    ids, runs = screened.used.ids, screened.used.segments(options.blocks)
    rows = ordination.map.rows_of(ids)
    reduced = reduce_runs(screened, analysis.method, ordination, runs, options.dims)
    point, alignment = target.point[rows], fit.alignment
    changes = resample(
        reduced,
        group_means(reduced.basis, point),
        group_means(alignment.target[rows, : fit.target_dims], point),
        ordination.map.coordinates[rows, : options.dims],
        block_weights(len(runs), options.resamples, options.seed),
    )

    centres = alignment.fitted[rows, :2]
    labels, names = label_names(analysis.roster.labels(ids) or [""] * len(ids))
    groups = None
    if names and names != ids:
        spreads = changes.covariances(group_means(reduced.basis, labels))
        groups = Ellipses(names=names, centres=group_means(centres, labels), covariances=spreads)
    angle = None
    if fit.rotation_degrees is not None and changes.rotation_degrees is not None:
        angle = basic_interval(fit.rotation_degrees, changes.rotation_degrees, -np.inf, np.inf)
    found = Bootstrap(
        resamples=options.resamples,
        blocks=len(runs),
        t=basic_interval(fit.t, changes.t, 0, 1),
        rotation_degrees=angle,
        distribution=np.clip(fit.t + changes.t, 0, 1),
        samples=Ellipses(names=ids, centres=centres, covariances=changes.covariances(reduced.basis)),
        groups=groups,
    )
    unsteady = angle is not None and angle.upper - angle.lower > WIDEST_STEADY_TURN
    warning = "The axes turn or swap between resamples, as nearly tied ones do, so the angle means little."
    result = result.adding(bootstrap_section(found, alignment), warnings=[warning] * unsteady)
    return result.becoming(BootstrapResult, bootstrap=found)
