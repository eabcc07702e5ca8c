"""Each command's options. A class's docstring is the command's help."""

from dataclasses import dataclass
from typing import Any

from genocarta.runtime.options.base import option, required_sheet
from genocarta.runtime.options.groups import (
    Common,
    DataOnly,
    Fitting,
    Mds,
    Metric,
    Ordinating,
    Pca,
    Sampling,
    Studying,
    Units,
)
from genocarta.runtime.options.null import Judging

#: The cost of looking for relatives grows with the square of the samples.
MOST_SCREENED = 20_000


@dataclass(frozen=True, kw_only=True, eq=False)
class RunOptions(Fitting, Ordinating, Judging, Common):
    """Draw the genetic map of GENOTYPES and test how closely it matches geography.

    Example: genocarta run wolves.vcf.gz --samples sites.csv --out results
    """

    samples: Any = required_sheet()
    kinship: bool = option(False, f"Look for relatives even in more than {MOST_SCREENED:,} samples.")
    batch: tuple[str, ...] = option(
        (),
        "Sheet columns to check the axes against, besides those with names such as batch, plate or lane.",
        metavar="COLUMNS",
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class DemoOptions(Fitting, Common):
    """Run the main job on a small simulated data set that comes with the package.

    Example: genocarta demo --out demo
    """


@dataclass(frozen=True, kw_only=True, eq=False)
class PcaOptions(Pca, Sampling, Units, Studying, DataOnly):
    """Compute the principal components of GENOTYPES.

    Example: genocarta pca wolves.bed --pcs 20 --out pcs
    """


@dataclass(frozen=True, kw_only=True, eq=False)
class DistanceOptions(Metric, Units, Studying, DataOnly):
    """Compute genetic distances between the samples or populations in GENOTYPES.

    Example: genocarta distance wolves.bed --out distances
    """

    binary: bool = option(False, "Write distances.npy and distances.ids in place of distances.tsv.")


@dataclass(frozen=True, kw_only=True, eq=False)
class MdsOptions(Mds, Units, Studying, DataOnly):
    """Draw a map by classical multidimensional scaling. GENOTYPES may also be a matrix of distances.

    Example: genocarta mds wolves.bed --out mds
    """
