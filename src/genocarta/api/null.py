"""`null`, and the same step of `run`."""

from dataclasses import replace
from typing import Any

import numpy as np

from genocarta.api.command import command
from genocarta.api.fitting import sites_of
from genocarta.api.ordinate import Analysis, ordinate
from genocarta.api.result import Result
from genocarta.api.study import read_study
from genocarta.comparison.procrustes import fit_procrustes
from genocarta.comparison.target import Target
from genocarta.io.distances import read_distances
from genocarta.report.null import null_section
from genocarta.report.null_misplaced import misplaced_section
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.commands import RunOptions
from genocarta.runtime.options.null import NullOptions
from genocarta.runtime.provenance import Provenance
from genocarta.spatial.layout import layout_of
from genocarta.spatial.null.given import along
from genocarta.spatial.null.judge import TooLittleData, judge
from genocarta.spatial.null.space import Space


def _space(analysis: Analysis, target: Target, distances: Any) -> tuple[Space, str | None]:
    """Where the points of the fit are, and the name of the user's own distances."""
    assert target.locations is not None
    rows = np.flatnonzero(target.in_fit)
    ids = tuple(target.ids[row] for row in rows)
    space = Space.of(ids, target.locations[rows], planar=target.planar)
    if distances is None:
        return space, None
    matrix = read_distances(distances, ids=analysis.study.genotypes.ids)
    return along(space, matrix, analysis.roster.labels(ids)), matrix.source


def judged(result: Result, analysis: Analysis, target: Target, options: RunOptions | NullOptions) -> Result:
    """With the spatial null. Raises if it cannot be fitted."""
    ordination = analysis.result.ordination
    assert ordination is not None
    space, source = _space(analysis, target, options.distances)
    found = judge(
        analysis.screened, ordination, target, space, dims=options.dims, seed=options.seed, distances=source
    )
    points = target.points(ordination.map.leading(options.dims).coordinates)
    cut = int(np.argmax([fit_procrustes(points, target.points(plane)).t for plane in target.planes]))
    projection = target.projections[cut] if target.projections else None
    noun = "sample" if analysis.screened.sizes is None else "population"
    sections = [
        null_section(found, ordination, layout_of(target, projection), noun),
        misplaced_section(found.screen, projection, noun),
    ]
    if isinstance(options, NullOptions):  # With nothing else to print, there is room for the details.
        sections = [
            replace(each, sentences=[*each.sentences, *each.details], details=()) for each in sections
        ]
    return result.adding(*sections, spatial_null=found)


def with_spatial_null(
    result: Result, analysis: Analysis, target: Target, options: RunOptions | NullOptions
) -> Result:
    """With the spatial null, or with the reason why there is none. It never stops the main job."""
    assert analysis.result.ordination is not None
    if analysis.result.ordination.method != "pca":
        why = "it judges PCA only, since it has no model of the noise in a genetic distance."
    else:
        try:
            return judged(result, analysis, target, options)
        except TooLittleData as error:
            why = error.problem
        except InputError as error:
            return result.adding(warnings=[f"No spatial null: {error.problem} To have one, {error.hint}"])
        except np.linalg.LinAlgError:
            return result.adding(warnings=["No spatial null: its model cannot be fitted to these data."])
    return result.adding(notes=[f"No spatial null: {why}"])


@command(NullOptions)
def null(options: NullOptions, provenance: Provenance) -> Result:
    """Say which principal components are more than distance alone would give, and who is out of place.

    The answer is in the result's `spatial_null`: an excess, a verdict and a hint for each of the first ten
    PCs, the t that distance decay would give, and the samples that fit another site better than their own.
    Novembre & Stephens (2008) proposed comparing observed PCs with those that distance decay predicts.
    """
    analysis = ordinate(read_study(options, need_coordinates=True), options, provenance)
    target = sites_of(analysis, options)
    result = analysis.result.adding(warnings=target.warnings, notes=target.notes)
    return judged(result, analysis, target, options)
