"""`place`."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from genocarta.api.command import command
from genocarta.api.matching import matched_loadings
from genocarta.api.result import Result
from genocarta.api.saving import Saver, projection_of
from genocarta.api.study import Study, read_study
from genocarta.data.map import Map
from genocarta.io.saved import Saved, read_saved
from genocarta.ordination import newcomers
from genocarta.ordination.origins import Origins, radii
from genocarta.ordination.placement import least_squares
from genocarta.quality.filters import MIN_CALLS_TO_PLACE, count_calls
from genocarta.quality.ledger import PLACED, SET_ASIDE, SampleLedger
from genocarta.quality.matching import Matching
from genocarta.report import placing as words
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.groups import Studying
from genocarta.runtime.options.placing import PlaceOptions
from genocarta.runtime.provenance import Provenance


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PlaceResult(Result):
    matching: Matching
    #: The covariance of each sample's scores from the noise in its loci; (samples, axes, axes).
    covariances: np.ndarray = field(repr=False)


def _reference(options: PlaceOptions) -> Saved:
    if not isinstance(options.on, str | os.PathLike):
        savers = [each for each in getattr(options.on, "writers", ()) if isinstance(each, Saver)]
        if not savers:
            raise InputError(
                "the value given for --on holds no PCA.",
                hint="give the result of run or pca, or its output folder.",
            )
        return savers[0].saved()
    return read_saved(Path(options.on))


def _origins(saved: Saved, scores: np.ndarray, covariances: np.ndarray) -> Origins | None:
    if saved.geography is None:
        return None
    matrix, sites = saved.arrays["matrix"], saved.arrays["sites"]
    noise = np.sqrt(np.einsum("ad,sab,bd->s", matrix, covariances, matrix) / 2) * saved.geography["unit"]
    return Origins(
        points=scores @ matrix + saved.arrays["offset"],
        radii=radii(saved.arrays["misfit"], noise),
        projection=projection_of(saved.geography, sites),
        sites=sites,
    )


def _placeable(study: Study, calls: np.ndarray, matching: Matching) -> tuple[SampleLedger, list[str]]:
    """Who has enough `calls` at the reference's loci, and a warning if some have not."""
    everyone, excluded = study.genotypes, study.roster.excluded
    least = min(MIN_CALLS_TO_PLACE, -(-matching.reference // 2))
    sparse = {
        name: f"called at only {count:.0f} of the reference's loci"
        for name, count in zip(everyone.ids, calls, strict=True)
        if count < least and name not in excluded
    }
    samples = SampleLedger.all_used(everyone.ids, count_calls(everyone) / everyone.n_loci)
    samples = replace(samples, status=(PLACED,) * samples.read).noting(excluded | sparse, SET_ASIDE)
    if not samples.placed:
        raise InputError(
            f"no sample is left with calls at {least} of the reference's loci. "
            f"{words.matching_sentence(matching)}",
            file=everyone.source,
            hint="check that both were typed at the same loci.",
        )
    warning = f"Under {least} calls at the reference's loci, so left out: {phrases.listed(sparse)}."
    return samples, [warning] * bool(sparse)


@command(PlaceOptions)
def place(options: PlaceOptions, provenance: Provenance) -> PlaceResult:
    """Place new samples on the map of an earlier `run` or `pca`, given as its output folder or its result.

    `to_frame()` gives each sample's scores with standard errors and, after a `run`, its fitted longitude and
    latitude with a radius that holds its origin 95 times in 100.
    """
    saved = _reference(options)
    study = read_study(cast(Studying, options), need_coordinates=False)  # Reading takes no filter.
    everyone = study.genotypes
    matching, loadings, warnings = matched_loadings(everyone, saved, options.match_by)
    calls = count_calls(everyone.with_loci(np.bincount(loadings.locus, minlength=len(everyone.loci)) > 0))
    samples, sparse = _placeable(study, calls, matching)
    rows = samples.having(PLACED)
    genotypes = everyone.with_samples(rows)
    ids, found = genotypes.ids, least_squares(genotypes, loadings)
    members = newcomers.among_reference(
        found, ids, saved.ids, saved.arrays["scores"] * loadings.own_shrinkage
    )
    stretch = np.where(members[:, None], 1 / loadings.own_shrinkage, found.stretch)
    scores, covariances = found.scores * stretch, found.covariances * stretch[:, None] * stretch[:, :, None]
    own = {ids[row]: "in the reference, so not corrected for shrinkage" for row in np.flatnonzero(members)}
    points = Map(ids=ids, axes=tuple(f"PC{axis + 1}" for axis in range(scores.shape[1])), coordinates=scores)

    origins, sheet = _origins(saved, scores, covariances), study.roster.sheet and study.roster.sheet_for(ids)
    errors = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
    table: dict[str, Any] = {"sample": ids, "loci": calls[rows].astype(int)}
    table |= (origins.columns(sheet) if origins else {}) | points.columns()
    table |= {f"{axis}_se": error for axis, error in zip(points.axes, errors.T, strict=True)}
    section = words.placing_section(points, covariances, saved.arrays["scores"], origins, matching, table)
    return PlaceResult(
        provenance=provenance,
        warnings=(*study.warnings, *warnings, *sparse),
        notes=study.notes
        + (f"In the reference itself, so not corrected: {phrases.listed(own, 3)}.",) * bool(own),
        samples=samples.noting(own),
        findings=(section,),
        map=points,
        groups=study.roster.labels(ids),
        sheet=sheet,
        matching=matching,
        covariances=covariances,
    )
