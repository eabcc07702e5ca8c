"""Options of `stratification`."""

from dataclasses import MISSING, dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import option
from genocarta.runtime.options.groups import Common, Pca, Studying


@dataclass(frozen=True, kw_only=True, eq=False)
class StratificationOptions(Pca, Studying, Common):
    """Find how many PCs keep population structure from inflating association tests of GENOTYPES.

    Example: genocarta stratification cohort.bed --samples traits.csv --phenotype height --out pcs
    """

    samples: Any = option(
        MISSING, "Sample sheet: IDs, the phenotype and any coordinates.", kind=Path, metavar="SHEET"
    )
    phenotype: str = option(MISSING, "Sheet column to test each locus against.", metavar="COLUMN")
    trait: str = option(
        "auto",
        "Quantitative gets linear regression and case-control logistic; auto picks that for two values.",
        choices=("auto", "quantitative", "case-control"),
    )
    max_inflation: float = option(1.1, "PCs suffice once inflation is no more than this.", minimum=1)
    pcs: int = option(10, "The most PCs to try as covariates.", minimum=1, maximum=50)
