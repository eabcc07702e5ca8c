"""Options of the commands that compare maps or distances."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import argument, option
from genocarta.runtime.options.groups import Common, Dimensions, Fitting, Permuting, Places
from genocarta.runtime.options.reading import Sheet


@dataclass(frozen=True, kw_only=True, eq=False)
class Maps(Dimensions):
    scale_axes: bool = option(False, "Multiply unit-length eigenvectors by the root of their eigenvalue.")


@dataclass(frozen=True, kw_only=True, eq=False)
class CompareOptions(Sheet, Maps, Fitting, Common):
    """Test how closely MAP matches geography (--samples) or another map (--to).

    Example: genocarta compare plink2.eigenvec --samples sites.csv --out fit
    """

    map: Any = argument("A table of IDs and coordinates, an output folder, or genotypes.")
    to: Any = option(None, "The map to match, in place of geography.", kind=Path, metavar="MAP")
    to_samples: Any = option(
        None, "Sample sheet for genotypes given with --to; by default, --samples.", kind=Path, metavar="SHEET"
    )
    axes: tuple[str, ...] = option(
        (), "Axes of MAP to fit, in order, such as PC2,PC1; a minus sign negates one.", metavar="NAMES"
    )
    to_dims: int | None = option(
        None, "Leading axes of the other map to fit; by default, --dims.", kind=int, minimum=1, maximum=1000
    )
    extra_dims: str = option(
        "pad",
        "Where MAP has more axes than its target: match them to zeros, or project them away.",
        choices=("pad", "project"),
    )
    robust: bool = option(False, "Lay the map over its target without letting wild points drag it.")


@dataclass(frozen=True, kw_only=True, eq=False)
class MantelOptions(Sheet, Places, Permuting, Common):
    """Test the correlation of the distances in MATRIX with geography (--samples) or other distances (--to).

    Example: genocarta mantel distances.tsv --samples sites.csv --out mantel
    """

    matrix: Any = argument("A matrix of distances.")
    to: Any = option(
        None, "The distances to match, in place of geographic ones.", kind=Path, metavar="MATRIX"
    )
    correlation: str = option(
        "pearson", "Correlate the distances, or their ranks.", choices=("pearson", "spearman")
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class ConsensusOptions(Maps, Sheet, Common):
    """Find the map that two or more MAPS agree on, and how close each is to it.

    Example: genocarta consensus snps/map.tsv microsatellites/map.tsv cnv/map.tsv --out consensus
    """

    maps: Any = argument("Tables of IDs and coordinates, which may share only some IDs.", many=True)
