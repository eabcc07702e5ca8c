"""Each command's options. A class's docstring is the command's help."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import argument, option, required_sheet
from genocarta.runtime.options.groups import Common, Fitting, Ordinating, Pca, Studying, Units
from genocarta.runtime.options.null import Judging
from genocarta.runtime.options.reading import Sheet


@dataclass(frozen=True, kw_only=True, eq=False)
class RunOptions(Fitting, Ordinating, Judging, Common):
    """Draw the genetic map of GENOTYPES and test how closely it matches geography.

    Example: genocarta run wolves.vcf.gz --samples sites.csv --out results
    """

    samples: Any = required_sheet()


@dataclass(frozen=True, kw_only=True, eq=False)
class DemoOptions(Fitting, Common):
    """Run the main job on a small simulated data set that comes with the package.

    Example: genocarta demo --out demo
    """


@dataclass(frozen=True, kw_only=True, eq=False)
class PcaOptions(Pca, Units, Studying, Common):
    """Compute the principal components of GENOTYPES.

    Example: genocarta pca wolves.bed --pcs 20 --out pcs
    """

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
