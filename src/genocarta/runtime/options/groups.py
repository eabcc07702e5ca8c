"""Options that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import Options, option
from genocarta.runtime.options.computing import Computing
from genocarta.runtime.options.reading import Reading, Sheet

DEFAULT_SEED = 2010
DEFAULT_PERMUTATIONS = 10_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Common(Options):
    out: Any = option(None, "Folder to write the results to.", kind=Path, metavar="DIR")
    figures: bool = option(True, "Draw figures and a report into the output folder.")
    threads: int | None = option(
        None, "Threads to use; by default, every core.", kind=int, minimum=1, maximum=4096
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class DataOnly(Common):
    """For a command that is run for its numbers."""

    figures: bool = option(
        False, "Draw figures and a report too. Off here, since they can take longer than the result."
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Seeded(Options):
    seed: int = option(
        DEFAULT_SEED,
        "The same seed gives the same result on any number of threads.",
        minimum=0,
        maximum=2**63 - 1,
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Filters(Options):
    min_maf: float | None = option(
        None,
        "Leave out alleles rarer than this; by default 0.05 for scaled SNP PCA, else 0.",
        kind=float,
        minimum=0,
        maximum=0.5,
    )
    min_carriers: int | None = option(
        None,
        "Leave out alleles with fewer carriers; by default 2 for scaled SNP PCA, else 1.",
        kind=int,
        minimum=0,
    )
    all_chromosomes: bool = option(False, "Keep loci on X, Y, Z, W and MT.")
    sex_chromosomes: tuple[str, ...] = option(
        (), "Further chromosomes to set aside, such as 23,24,25,26 in human PLINK files.", metavar="NAMES"
    )
    no_filter: bool = option(False, "Drop only invariant loci and samples with no calls, and thin no region.")


@dataclass(frozen=True, kw_only=True, eq=False)
class Units(Options):
    unit: str = option(
        "individual",
        "What a point stands for: a sample, or the allele frequencies of a --group-by group.",
        choices=("individual", "population"),
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Axes(Options):
    pcs: int = option(10, "Axes to compute.", minimum=1, maximum=1000)


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric(Options):
    metric: str = option(
        "allele-sharing",
        "The genetic distance. nei and fst (Hudson's) are meant for populations, and jaccard for bands.",
        choices=("allele-sharing", "euclidean", "jaccard", "nei", "fst"),
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Mds(Metric, Axes):
    correction: str = option(
        "none",
        "Add a constant to the distances of an MDS so that no eigenvalue is negative.",
        choices=("none", "lingoes", "cailliez"),
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Pruning(Options):
    ld_window: int = option(200, "Loci in a window of --ld prune.", minimum=2, maximum=5000)
    ld_r2: float = option(0.2, "The most r squared that --ld prune leaves.", minimum=0.01, maximum=0.99)


@dataclass(frozen=True, kw_only=True, eq=False)
class Pca(Pruning, Axes):
    scale: str = option(
        "auto",
        "How PCA scales each locus; auto is binomial for SNPs, unit for bands and none for other markers.",
        choices=("auto", "binomial", "patterson", "unit", "none"),
    )
    missing: str = option(
        "pairwise",
        "PCA compares each pair of samples on the loci called in both, or imputes the mean.",
        choices=("pairwise", "mean"),
    )
    ld: str = option(
        "auto",
        "Linked loci: thin a region that drives a leading PC, prune the whole genome, or keep them all.",
        choices=("auto", "prune", "keep"),
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Sampling(Options):
    drop_relatives: bool = option(
        False, "Keep one of each pair of close relatives from shaping the axes, and place it afterwards."
    )
    balance: bool = option(
        False, "Let the same number of samples from each site shape the axes, and place the rest afterwards."
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Permuting(Seeded):
    permutations: int = option(
        DEFAULT_PERMUTATIONS, "Random arrangements of whole sites to try.", minimum=0, maximum=10_000_000
    )
    strata: str | None = option(
        None, "Sheet column, such as a region, within whose values sites are permuted.", metavar="COLUMN"
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Dimensions(Options):
    dims: int = option(2, "Leading axes of the map to fit.", minimum=1, maximum=1000)


@dataclass(frozen=True, kw_only=True, eq=False)
class Places(Options):
    trust_coordinates: bool = option(False, "Keep sites whose coordinates look mistyped.")


@dataclass(frozen=True, kw_only=True, eq=False)
class Aligning(Dimensions, Places):
    level: str = option(
        "site",
        "Fit the centroids of sites (of groups, with --group-by), or every sample.",
        choices=("site", "group", "individual"),
    )
    projection: str = option(
        "auto", "auto, gall-peters, none (plain degrees), an EPSG code or a PROJ string.", metavar="NAME"
    )
    cut_longitude: float | None = option(
        None,
        "Meridian at which to cut a world map; by default, the empty band that fits best.",
        kind=float,
        metavar="DEGREES",
        minimum=-360,
        maximum=360,
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Fitting(Aligning, Permuting):
    """A fit and its permutation test."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Studying(Sheet, Reading, Filters, Computing):
    """Genotypes, a sheet if there is one, and which of their samples and loci to use."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Ordinating(Pca, Mds, Sampling, Units, Studying):
    method: str = option("pca", "How to draw the genetic map.", choices=("pca", "mds"))
