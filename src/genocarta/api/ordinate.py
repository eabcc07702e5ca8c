"""From a genotype file to a map: the steps that every ordinating command shares."""

from genocarta.api.result import Result
from genocarta.api.roster import Roster, read_roster
from genocarta.io.genotypes import read_genotypes
from genocarta.ordination.pca import principal_components
from genocarta.ordination.scaling import resolve_scale
from genocarta.quality.filters import AlleleRule, screen
from genocarta.runtime.options.commands import PcaOptions, RunOptions
from genocarta.runtime.provenance import Provenance


def ordinate(
    options: PcaOptions | RunOptions, provenance: Provenance, *, need_coordinates: bool
) -> tuple[Result, Roster]:
    genotypes = read_genotypes(options.genotypes)
    roster = read_roster(
        options, genotypes.ids, genotypes.families, genotypes.source, need_coordinates=need_coordinates
    )
    scale = resolve_scale(options.scale, genotypes.kind)
    rule = AlleleRule.from_options(options, scaled_snps=genotypes.kind == "snp" and scale != "none")
    screened = screen(genotypes, options, rule, roster.excluded)
    ordination = principal_components(
        screened, pcs=max(options.pcs, getattr(options, "dims", 1)), scale=scale, missing=options.missing
    )
    result = Result(
        provenance=provenance,
        warnings=genotypes.warnings + roster.warnings + screened.warnings,
        notes=genotypes.notes + roster.notes,
        samples=screened.samples,
        loci=screened.loci,
        ordination=ordination,
        map=ordination.map,
        groups=roster.labels(ordination.map.ids),
    )
    return result, roster
