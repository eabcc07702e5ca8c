"""What a report says of association tests under population structure."""

from collections.abc import Mapping

import numpy as np

from genocarta.io.writers.tables import Columns
from genocarta.report.sections import Panel, Section, Table, cells, figure
from genocarta.runtime.phrases import counted, listed
from genocarta.spatial.stratification.inflation import (
    SAMPLES_PER_COVARIATE,
    SPREAD_OF_ONE_LOCUS,
    Model,
    Stratification,
)
from genocarta.spatial.stratification.phenotype import Phenotype

_TESTS = {"linear": "linear regression (t test)", "logistic": "logistic regression (Wald test)"}
_DEFLATED = 0.9
#: Inflation that chance moves by more than this is too rough to choose PCs by.
_ROUGH = 0.1


def _chance(model: Model) -> float:
    return SPREAD_OF_ONE_LOCUS / model.tests**0.5


def _headline(found: Stratification) -> str:
    start = f"Tests of {found.phenotype} have genomic inflation {found.models[0].inflation:.2f} with no PCs"
    best, limit = found.best, f"{found.max_inflation:g}"
    if found.sufficient_pcs is None:
        return (
            f"{start}, and no number up to {found.models[-1].pcs} brings it down to {limit}; "
            f"the least is {best.inflation:.3f}, with {best.name.replace('No', 'no')}."
        )
    if not best.pcs:
        return f"{start}, so none is needed to stay within {limit}."
    return f"{start} and {best.inflation:.2f} with {best.name}, the fewest that bring it down to {limit}."


def _sentences(found: Stratification, phenotype: Phenotype, axes: int) -> list[str]:
    plain, best = found.models[0], found.best
    samples = counted(plain.samples, "sample")
    if found.cases is not None:
        controls = counted(plain.samples - found.cases, "control")
        samples = f"{counted(found.cases, 'case')} (coded {phenotype.case_label}) and {controls}"
    sentences = [
        f"Tested {counted(len(plain.p_values), 'allele')} in {samples} by {_TESTS[found.test]}, "
        "each in the samples called at its locus."
    ]
    if missing := len(phenotype.values) - plain.samples:
        sentences.append(
            f"Used for the PCs but not tested, having no phenotype: {counted(missing, 'sample')}."
        )
    if len(found.models) <= axes:
        sentences.append(
            f"Only {found.models[-1].name} were tried: one for every {SAMPLES_PER_COVARIATE} samples tested."
        )
    if (place := found.geography) and np.isfinite(place.inflation):
        some = f", in the {place.samples:,} samples that have them" * (place.samples < plain.samples)
        sentences.append(f"With the coordinates in place of PCs, inflation is {place.inflation:.2f}{some}.")
    if failed := [model.name for model in found.compared if np.isnan(model.inflation)]:
        sentences.append(
            f"Too little of the phenotype is left unexplained to test most loci with: {listed(failed)}."
        )
    if lost := len(best.p_values) - best.tests:
        sentences.append(
            f"{best.name}: no finite estimate for {counted(lost, 'allele')}, which inflation omits."
        )
    sentences.append(
        f"Chance alone moves inflation by at least {_chance(best):.2g}; more under strong structure or LD."
    )
    names = "PC1" if best.pcs == 1 else f"PC1-PC{best.pcs}"
    flags = f"--covar covariates.tsv --covar-name {names} --glm" if best.pcs else "--glm allow-no-covars"
    return [*sentences, f"To test SNPs this way in plink2, add: --pheno phenotype.tsv {flags}"]


def stratification_warnings(found: Stratification) -> list[str]:
    best, warnings = found.best, []
    if found.sufficient_pcs is None:
        warnings.append(
            f"Inflation stays above {found.max_inflation:g}. Try a larger --pcs; relatives, sharp local "
            "differences or many true associations also raise it, and PCs do not remove those."
        )
    if _chance(best) > _ROUGH:
        warnings.append(
            f"With only {counted(best.tests, 'test')}, inflation and the choice of PCs are rough."
        )
    elif best.inflation < _DEFLATED:
        warnings.append(f"Inflation is only {best.inflation:.2f}, so the tests may be too cautious.")
    return warnings


def stratification_section(
    found: Stratification, phenotype: Phenotype, axes: int, files: Mapping[str, Columns]
) -> Section:
    models = found.compared
    table = {
        "Covariates": [model.name for model in models],
        "Inflation": cells((model.inflation for model in models), ".3f"),
        "Samples": [f"{model.samples:,}" for model in models],
        "Tests": [f"{model.tests:,}" for model in models],
    }
    return Section(
        "Stratification",
        _sentences(found, phenotype, axes),
        [
            Panel(
                "inflation",
                "Genomic inflation against the number of PCs as covariates. Without confounding it is 1.",
                figure("stratification", "inflation_curve", found),
            ),
            Panel(
                "qq",
                "Observed P against those expected with no association. The band holds each point 95% of the "
                "time if loci are independent.",
                figure("stratification", "qq_plots", found),
            ),
        ],
        [Table("Genomic inflation", table)],
        headline=[_headline(found)],
        files=files,
        methods=[
            f"We tested {counted(len(models[0].p_values), 'allele')} for association with {found.phenotype} "
            f"in {counted(models[0].samples, 'sample')} by {_TESTS[found.test]}, with 0 to "
            f"{found.models[-1].pcs} PCs as covariates. We measured genomic inflation from the median test "
            "(Devlin & Roeder 1999) and sought the fewest PCs that brought it down to "
            f"{found.max_inflation:g}."
        ],
    )
