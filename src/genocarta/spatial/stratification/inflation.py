"""Genomic inflation with 0 to k PCs as covariates, and with geography."""

from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.sheet import SampleSheet
from genocarta.geography import sphere
from genocarta.quality.filters import AlleleRule
from genocarta.runtime.errors import InputError
from genocarta.spatial.stratification.phenotype import Phenotype
from genocarta.spatial.stratification.regression import Linear, Logistic
from genocarta.spatial.stratification.scan import Alleles, alleles_to_test, scan

#: The standard error of inflation from one independent locus, when there is none.
SPREAD_OF_ONE_LOCUS = 2.33
SAMPLES_PER_COVARIATE = 4


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    """Every locus tested with one set of covariates."""

    pcs: int | None  #: None where the covariates are the coordinates.
    inflation: float  #: NaN if most loci cannot be tested.
    samples: int
    tests: int  #: Those that gave a result.
    statistics: np.ndarray = field(repr=False)  #: t or z for each allele tested.
    p_values: np.ndarray = field(repr=False)

    @property
    def name(self) -> str:
        return "Geography" if self.pcs is None else f"{self.pcs or 'No'} PC{'s' * (self.pcs != 1)}"


@dataclass(frozen=True, kw_only=True, eq=False)
class Stratification:
    phenotype: str
    test: str  #: "linear" or "logistic".
    cases: int | None
    max_inflation: float
    sufficient_pcs: int | None  #: The fewest that bring inflation down to `max_inflation`.
    models: tuple[Model, ...]  #: With 0, 1, 2... PCs.
    geography: Model | None
    alleles: list[Alleles] = field(repr=False)
    rows: np.ndarray = field(repr=False)  #: The samples tested.

    @property
    def best(self) -> Model:
        """The model with the PCs that suffice, or else with the least inflation."""
        least = int(np.nanargmin([model.inflation for model in self.models]))
        return self.models[least if self.sufficient_pcs is None else self.sufficient_pcs]

    @property
    def compared(self) -> tuple[Model, ...]:
        return (*self.models, self.geography) if self.geography else self.models


def genomic_inflation(p_values: np.ndarray) -> float:
    """The median chi-square that the P stand for, over its median under the null (Devlin & Roeder 1999)."""
    quantile = NormalDist().inv_cdf
    return (quantile(max(float(np.median(p_values)), 1e-300) / 2) / quantile(0.25)) ** 2


def _model(pcs: int | None, samples: int, statistics: np.ndarray, p_values: np.ndarray) -> Model:
    found = p_values[np.isfinite(p_values)]
    inflation = genomic_inflation(found) if 2 * len(found) > len(p_values) else np.nan
    return Model(
        pcs=pcs,
        inflation=inflation,
        samples=samples,
        tests=len(found),
        statistics=statistics,
        p_values=p_values,
    )


def _coordinates(points: np.ndarray, planar: bool) -> np.ndarray:
    """Covariates with no jump at the antimeridian, and only one of them for sites on a line."""
    if not planar:
        west = sphere.empty_bands(points[:, 0])[0][0]
        points = np.column_stack([sphere.wrap_longitude(points[:, 0], west), points[:, 1]])
    columns, spreads, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return columns[:, spreads > 1e-9 * np.abs(points).max()]


def measure_inflation(
    genotypes: Genotypes,
    phenotype: Phenotype,
    scores: np.ndarray,
    sheet: SampleSheet,
    *,
    rule: AlleleRule,
    max_inflation: float,
) -> Stratification:
    """`phenotype`, `scores` and `sheet` have a row for each sample of `genotypes`, in its order."""
    rows = phenotype.require_testable(np.arange(len(genotypes.ids)))
    values, everyone = phenotype.values[rows], np.arange(len(rows))
    alleles = alleles_to_test(genotypes.with_samples(rows), rule)
    regression = Logistic if phenotype.case_label else Linear
    most = min(scores.shape[1], len(rows) // SAMPLES_PER_COVARIATE)
    models = []
    if alleles:
        test = regression(values, scores[rows, :most], range(most + 1))
        found = scan(alleles, everyone, test, "Testing loci")
        models = [_model(pcs, len(rows), *found[:, pcs]) for pcs in range(most + 1)]
    if not models or np.isnan(models[0].inflation):
        raise InputError(
            f"most loci cannot be tested in the {len(rows):,} samples that have {phenotype.name!r}.",
            file=genotypes.source,
            hint="they vary too little, or are missing, among the cases, the controls or all; "
            "raise --min-maf or add samples.",
        )

    geography, located = None, np.flatnonzero(sheet.located[rows])
    if not phenotype.fault(rows[located]):
        places = _coordinates(sheet.coordinates[rows[located]], sheet.planar)
        if places.size:
            test = regression(values[located], places, [places.shape[1]])
            geography = _model(None, len(located), *scan(alleles, located, test, "Testing by place")[:, 0])
    return Stratification(
        phenotype=phenotype.name,
        test="logistic" if phenotype.case_label else "linear",
        cases=int(values.sum()) if phenotype.case_label else None,
        max_inflation=max_inflation,
        sufficient_pcs=next((model.pcs for model in models if model.inflation <= max_inflation), None),
        models=tuple(models),
        geography=geography,
        alleles=alleles,
        rows=rows,
    )
