"""Options of `place`."""

from dataclasses import MISSING, dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import option
from genocarta.runtime.options.groups import Common
from genocarta.runtime.options.reading import Reading, Sheet


@dataclass(frozen=True, kw_only=True, eq=False)
class PlaceOptions(Sheet, Reading, Common):
    """Place the new, ancient or patchy samples in GENOTYPES on the map of an earlier run or pca.

    Example: genocarta place museum.vcf.gz --on results --out placed
    """

    on: Any = option(MISSING, "The output folder of that run or pca.", kind=Path, metavar="DIR")
    match_by: str = option(
        "auto",
        "How to find the reference's loci; auto takes whichever way finds more.",
        choices=("auto", "name", "position"),
    )
