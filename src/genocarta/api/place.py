"""`place`."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from genocarta.api.command import command
from genocarta.api.result import Result
from genocarta.api.saving import Saver, loadings_of, projection_of
from genocarta.api.study import read_study
from genocarta.data.genotypes import Genotypes
from genocarta.data.map import Map
from genocarta.io.saved import Saved, read_saved
from genocarta.ordination import newcomers
from genocarta.ordination.loadings import Loadings
from genocarta.ordination.origins import Origins, radii
from genocarta.ordination.placement import least_squares
from genocarta.quality.filters import MIN_CALLS_TO_PLACE, count_calls
from genocarta.quality.ledger import PLACED, SET_ASIDE, SampleLedger
from genocarta.quality.matching import Matches, Matching, is_ambiguous, match_loci
from genocarta.report import placing as words
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.groups import Studying
from genocarta.runtime.options.placing import PlaceOptions
from genocarta.runtime.provenance import Provenance

#: Allele frequencies that follow the reference's with a slope surely below these are doubted, or refused.
DOUBTED_SLOPE, REFUSED_SLOPE = 0.7, 0.3
#: A/T and C/G SNPs are left out if their slope is surely under this share of the others'.
AMBIGUOUS_SLOPE = 0.9
_CALLED_ALLELES = {"snp", "multiallelic", "frequencies"}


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


def _if_mixed_strands(genotypes: Genotypes, saved: Saved, matches: Matches) -> Matches | None:
    """The matches without A/T and C/G SNPs, if those alone seem to be partly on the other strand.

    That is how a file looks after its other SNPs were put on the reference's strand.
    """
    details, loadings = saved.loci.details(), loadings_of(saved)
    ambiguous = {locus: match for locus, match in matches.items() if is_ambiguous(details[locus].alleles)}
    plain = {locus: match for locus, match in matches.items() if locus not in ambiguous}
    if not (ambiguous and plain):
        return None
    (slope, error), (usual, _) = (
        newcomers.frequency_slope(genotypes, newcomers.translated(loadings, saved.loci, each))
        for each in (ambiguous, plain)
    )
    return plain if slope + 3 * error < AMBIGUOUS_SLOPE * usual else None


def _matched(genotypes: Genotypes, saved: Saved, by: str) -> tuple[Matching, Loadings, list[str]]:
    if genotypes.kind != saved.kind and not {genotypes.kind, saved.kind} <= _CALLED_ALLELES:
        raise InputError(
            f"its markers are of the kind {genotypes.kind}, and the reference's are {saved.kind}.",
            file=genotypes.source,
            hint=f"if they are the same markers, pass --kind {saved.kind}.",
        )
    loadings, snp = loadings_of(saved), saved.kind != "multiallelic"
    wanted = np.unique(loadings.locus)
    usable = genotypes.held() & ~genotypes.loci.failed_filter
    matching, matches = match_loci(saved.loci, wanted, genotypes.loci, usable, by=by, snp=snp)
    if not matches:
        raise InputError(
            f"none of the reference's {phrases.loci(len(wanted))} is here with the same alleles. It has "
            f"{words.example(saved.loci, wanted[0])}, and this file has {words.example(genotypes.loci, 0)}.",
            file=genotypes.source,
            hint="give loci the same names, or positions on one genome build, and name their alleles alike.",
        )
    if (
        matching.ambiguous
        and matching.ambiguous_used
        and (plain := _if_mixed_strands(genotypes, saved, matches))
    ):
        matching, matches = replace(matching, used=len(plain), ambiguous_used=False), plain
    loadings = newcomers.translated(loadings, saved.loci, matches)
    slope, error = newcomers.frequency_slope(genotypes, loadings)
    doubt = f"allele frequencies follow the reference's with a slope of {slope:.2f}, where 1 is expected"
    if slope + 4 * error < REFUSED_SLOPE:
        raise InputError(
            f"its {doubt}, so the loci matched by {matching.by} are not the same ones.",
            file=genotypes.source,
            hint="check the genome build and which allele is counted, or try --match-by.",
        )
    doubts = [f"The {doubt}: some loci or alleles may be mismatched, or the samples are of another species."]
    return (
        matching,
        loadings,
        words.matching_warnings(matching) + doubts * (slope + 4 * error < DOUBTED_SLOPE),
    )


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


@command(PlaceOptions)
def place(options: PlaceOptions, provenance: Provenance) -> PlaceResult:
    """Place new samples on the map of an earlier `run` or `pca`, given as its output folder or its result.

    `to_frame()` gives each sample's scores with standard errors and, after a `run`, its fitted longitude and
    latitude with a radius that holds its origin 95 times in 100.
    """
    saved = _reference(options)
    study = read_study(cast(Studying, options), need_coordinates=False)  # Reading takes no filter.
    everyone = study.genotypes
    matching, loadings, warnings = _matched(everyone, saved, options.match_by)
    calls = count_calls(everyone.with_loci(np.bincount(loadings.locus, minlength=len(everyone.loci)) > 0))
    least = min(MIN_CALLS_TO_PLACE, -(-matching.reference // 2))
    sparse = {
        name: f"called at only {count:.0f} of the reference's loci"
        for name, count in zip(everyone.ids, calls, strict=True)
        if count < least and name not in study.roster.excluded
    }
    samples = SampleLedger.all_used(everyone.ids, count_calls(everyone) / everyone.n_loci)
    samples = replace(samples, status=(PLACED,) * samples.read).noting(
        study.roster.excluded | sparse, SET_ASIDE
    )
    if not samples.placed:
        raise InputError(
            f"no sample is left with calls at {least} of the reference's loci. "
            f"{words.matching_sentence(matching)}",
            file=everyone.source,
            hint="check that both were typed at the same loci.",
        )
    if sparse:
        warnings.append(
            f"Under {least} calls at the reference's loci, so left out: {phrases.listed(sparse)}."
        )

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
        warnings=(*study.warnings, *warnings),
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
