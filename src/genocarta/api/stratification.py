"""`stratification`."""

from dataclasses import dataclass, replace

import numpy as np

from genocarta.api.command import command
from genocarta.api.ordinate import ordinate, select
from genocarta.api.result import Result
from genocarta.api.study import read_study
from genocarta.data.ids import rows_among
from genocarta.ordination.method import COMMON_ALLELES
from genocarta.report.stratification import stratification_section, stratification_warnings
from genocarta.runtime.options.stratification import StratificationOptions
from genocarta.runtime.provenance import Provenance
from genocarta.spatial.stratification import tables
from genocarta.spatial.stratification.inflation import Stratification, measure_inflation
from genocarta.spatial.stratification.phenotype import read_phenotype


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class StratificationResult(Result):
    stratification: Stratification


@command(StratificationOptions)
def stratification(options: StratificationOptions, provenance: Provenance) -> StratificationResult:
    """Test every locus against a phenotype with 0 to `pcs` PCs as covariates, and measure the inflation.

    The answer is in the result's `stratification.sufficient_pcs` and `stratification.models`.
    """
    study = read_study(options, need_coordinates=False)
    everyone = study.genotypes.ids
    phenotype = read_phenotype(study.roster.sheet_for(everyone), options.phenotype, options.trait)
    phenotype.require_testable(np.arange(len(everyone)))  # Before the PCA, which may take a while.
    analysis = ordinate(study, options, provenance)
    # Loci that --ld kept out of the PCs are tested all the same.
    result, used = analysis.result, select(study, options, analysis.method.rule, placing=False)[0].used
    assert result.map is not None and result.samples is not None

    phenotype = replace(phenotype, values=phenotype.values[rows_among(used.ids, everyone)])
    found = measure_inflation(
        used,
        phenotype,
        result.map.coordinates[result.map.rows_of(used.ids)],
        study.roster.sheet_for(used.ids),
        # Whatever the marker: tests of rare alleles lack the distribution that inflation assumes.
        rule=COMMON_ALLELES.given(options),
        max_inflation=options.max_inflation,
    )
    files = {
        "inflation": tables.inflation_table(found),
        "associations": tables.association_table(found, used.loci),
        "covariates": tables.covariate_table(study.genotypes, result.map),
        "phenotype": tables.phenotype_table(
            study.genotypes, used.ids, phenotype.values, cases=found.cases is not None
        ),
    }
    untested = {
        used.ids[row]: "not tested: no phenotype" for row in np.flatnonzero(np.isnan(phenotype.values))
    }
    result = result.adding(
        stratification_section(found, phenotype, len(result.map.axes), files),
        warnings=(*phenotype.warnings, *stratification_warnings(found)),
        samples=result.samples.noting(untested),
    )
    return result.becoming(StratificationResult, stratification=found)
