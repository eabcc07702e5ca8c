"""Options of the commands that ask how far a map can be trusted."""

from dataclasses import MISSING, dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import option, required_sheet
from genocarta.runtime.options.groups import Common, Fitting, Ordinating


@dataclass(frozen=True, kw_only=True, eq=False)
class SweepOptions(Fitting, Ordinating, Common):
    """Redo the map of GENOTYPES at each cut-off on sample quality, and compare it with geography or a map.

    Example: genocarta sweep wolves.bed --samples sites.csv --by call_rate --cutoffs 0.9,0.95,0.98
    """

    by: str = option(MISSING, "A numeric sheet column, or call_rate.", metavar="COLUMN")
    cutoffs: tuple[str, ...] = option(
        (), "Numbers, or FIRST:LAST:STEP; by default, nine that keep half to all samples.", metavar="NUMBERS"
    )
    keep: str | None = option(
        None,
        "Which side of a cut-off to keep; by default above for call_rate, else below.",
        choices=("below", "above"),
    )
    to: Any = option(None, "The map to match, in place of geography.", kind=Path, metavar="MAP")


@dataclass(frozen=True, kw_only=True, eq=False)
class InfluenceOptions(Fitting, Ordinating, Common):
    """Leave each group out of GENOTYPES in turn, and see how the map and its match with geography change.

    Example: genocarta influence wolves.bed --samples sites.csv --group-by ecotype --out influence
    """

    samples: Any = required_sheet()


@dataclass(frozen=True, kw_only=True, eq=False)
class BootstrapOptions(Fitting, Ordinating, Common):
    """Resample blocks of loci in GENOTYPES for intervals on t and the angle, and ellipses on the map.

    Example: genocarta bootstrap wolves.bed --samples sites.csv --out bootstrap
    """

    samples: Any = required_sheet()
    resamples: int = option(1000, "Resamples of the blocks.", minimum=40, maximum=100_000)
    blocks: int = option(100, "Runs of neighbouring loci that are resampled whole.", minimum=20, maximum=500)
