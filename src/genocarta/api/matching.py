"""Finding the loci of a saved PCA in new genotypes, and checking that they are the same ones."""

from dataclasses import replace

import numpy as np

from genocarta.api.saving import loadings_of
from genocarta.data.genotypes import Genotypes
from genocarta.io.saved import Saved
from genocarta.ordination import newcomers
from genocarta.ordination.loadings import Loadings
from genocarta.quality.matching import Matches, Matching, is_ambiguous, match_loci
from genocarta.report import placing as words
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError

#: Allele frequencies that follow the reference's with a slope surely below these are doubted, or refused.
DOUBTED_SLOPE, REFUSED_SLOPE = 0.7, 0.3
#: A/T and C/G SNPs are left out if their slope is surely under this share of the others'.
AMBIGUOUS_SLOPE = 0.9
_CALLED_ALLELES = {"snp", "multiallelic", "frequencies"}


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


def matched_loadings(genotypes: Genotypes, saved: Saved, by: str) -> tuple[Matching, Loadings, list[str]]:
    """How the loci matched, the saved loadings at those of `genotypes`, and warnings."""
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
