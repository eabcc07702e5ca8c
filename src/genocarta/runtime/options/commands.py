"""Each command's options. A class's docstring is the command's help."""

from dataclasses import MISSING, dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import argument, option
from genocarta.runtime.options.groups import Common, Filters, Fitting, Pca, Sheet

GENOTYPES_HELP = "A PLINK file or prefix, or a VCF."


@dataclass(frozen=True, kw_only=True, eq=False)
class RunOptions(Sheet, Fitting, Pca, Filters, Common):
    """Draw the genetic map of GENOTYPES and test how closely it matches geography.

    Example: genocarta run wolves.vcf.gz --samples sites.csv --out results
    """

    genotypes: Any = argument(GENOTYPES_HELP)
    samples: Any = option(MISSING, "Sample sheet: IDs and coordinates.", kind=Path, metavar="SHEET")


@dataclass(frozen=True, kw_only=True, eq=False)
class DemoOptions(Fitting, Common):
    """Run the main job on a small simulated data set that comes with the package.

    Example: genocarta demo --out demo
    """


@dataclass(frozen=True, kw_only=True, eq=False)
class PcaOptions(Pca, Filters, Sheet, Common):
    """Compute the principal components of GENOTYPES.

    Example: genocarta pca wolves.bed --pcs 20 --out pcs
    """

    genotypes: Any = argument(GENOTYPES_HELP)
    figures: bool = option(False, "Draw figures and a report into the output folder.")


@dataclass(frozen=True, kw_only=True, eq=False)
class CompareOptions(Sheet, Fitting, Common):
    """Test how closely MAP matches geography (--samples) or another map (--to).

    Example: genocarta compare plink2.eigenvec --samples sites.csv --out fit
    """

    map: Any = argument("A table of IDs and coordinates.")
    to: Any = option(None, "The map to match, in place of geography.", kind=Path, metavar="MAP")
    axes: tuple[str, ...] = option(
        (), "Axes of MAP to fit, in order, such as PC2,PC1; a minus sign negates one.", metavar="NAMES"
    )
    scale_axes: bool = option(False, "Multiply unit-length eigenvectors by the root of their eigenvalue.")
