"""The tables that `stratification` writes."""

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci
from genocarta.data.map import Map
from genocarta.io.writers.tables import Columns
from genocarta.spatial.stratification.inflation import Stratification


def inflation_table(found: Stratification) -> Columns:
    models = found.compared
    return {
        "covariates": ["geography" if model.pcs is None else model.pcs for model in models],
        "inflation": np.array([model.inflation for model in models]),
        "samples": [model.samples for model in models],
        "tests": [model.tests for model in models],
    }


def association_table(found: Stratification, loci: Loci) -> Columns:
    """A row for each allele tested, in the file's order."""
    locus, allele, called = (
        np.concatenate([getattr(each, name) for each in found.alleles])
        for name in ("locus", "allele", "called")
    )
    order, details = np.argsort(locus, kind="stable"), loci.details()
    rows = [details[row] for row in locus[order].tolist()]
    letter = "t" if found.test == "linear" else "z"
    return {
        "chromosome": [loci.chromosome_names[code] for code in loci.chromosome[locus[order]].tolist()],
        "position": [row.position for row in rows],
        "locus": [row.name for row in rows],
        "allele": [row.alleles[at] for row, at in zip(rows, allele[order].tolist(), strict=True)],
        "samples": called[order].tolist(),
        "p_value": found.best.p_values[order],
        **{
            f"{letter}_{'geography' if model.pcs is None else model.pcs}": model.statistics[order]
            for model in found.compared
        },
    }


def _plink_ids(genotypes: Genotypes, ids: tuple[str, ...]) -> dict[str, list[str] | tuple[str, ...]]:
    """The ID columns by which plink2 knows these samples."""
    if genotypes.families is None:
        return {"#IID": ids}
    family = dict(zip(genotypes.ids, genotypes.families, strict=True))
    return {
        "#FID": [family[name] for name in ids],
        "IID": [name.removeprefix(f"{family[name]}_") for name in ids] if genotypes.joined_ids else ids,
    }


def covariate_table(genotypes: Genotypes, map: Map) -> Columns:
    return {**_plink_ids(genotypes, map.ids), **dict(zip(map.axes, map.coordinates.T, strict=True))}


def phenotype_table(
    genotypes: Genotypes, ids: tuple[str, ...], values: np.ndarray, *, cases: bool
) -> Columns:
    """In plink2's coding, where a control is 1 and a case 2."""
    return {**_plink_ids(genotypes, ids), "PHENOTYPE": values + cases}
