"""Options of the spatial null."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import Options, option, required_sheet
from genocarta.runtime.options.groups import Aligning, Common, Pca, Sampling, Seeded, Studying, Units


@dataclass(frozen=True, kw_only=True, eq=False)
class Judging(Options):
    """What `run` and `null` share."""

    distances: Any = option(
        None,
        "Distances between samples or groups, such as resistance or river distance, for the spatial null "
        "to use in place of straight lines.",
        kind=Path,
        metavar="MATRIX",
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class NullOptions(Judging, Aligning, Pca, Sampling, Units, Studying, Seeded, Common):
    """Say which principal components of GENOTYPES are more than distance alone would give.

    Example: genocarta null wolves.bed --samples sites.csv --out null
    """

    samples: Any = required_sheet()
