"""Options of the commands that model a habitat."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import Options, option, required_sheet
from genocarta.runtime.options.computing import Spreading
from genocarta.runtime.options.groups import Axes, Common, DataOnly, Places, Seeded
from genocarta.runtime.options.reading import Sheet


@dataclass(frozen=True, kw_only=True, eq=False)
class Habitats(Options):
    lattice: str | None = option(None, "Demes at x = 1..COLUMNS and y = 1..ROWS.", metavar="COLUMNSxROWS")
    line: int | None = option(None, "Demes in a line.", kind=int, metavar="DEMES", minimum=2)
    ring: int | None = option(None, "Demes in a ring.", kind=int, metavar="DEMES", minimum=3)
    region: str | None = option(
        None,
        "A lattice on the Earth, in degrees. With --samples, the default covers the sites.",
        metavar="W,S,E,N",
    )
    spacing: float | None = option(
        None,
        "Distance between the demes of a region, in km on the Earth; by default, what gives 900 demes.",
        kind=float,
        metavar="DISTANCE",
    )
    land: bool = option(False, "Keep only the demes on land, and only one land mass.")
    polygon: Any = option(
        None,
        "Keep only the demes inside a polygon: a file with one x,y corner a line.",
        kind=Path,
        metavar="FILE",
    )
    migration: float | None = option(
        None, "Migration to each neighbour; 1 by default.", kind=float, metavar="4NM"
    )
    anisotropy: float | None = option(
        None, "Multiply migration along y (north and south) by this.", kind=float, metavar="FACTOR"
    )
    zone: tuple[str, ...] = option(
        (), "Multiply migration within a radius of a point. Repeatable.", metavar="X,Y,RADIUS:FACTOR"
    )
    barrier: tuple[str, ...] = option(
        (), "Multiply migration across a path of two or more points. Repeatable.", metavar="X,Y,X,Y:FACTOR"
    )
    link: tuple[str, ...] = option((), "Join the demes at two points. Repeatable.", metavar="X,Y,X,Y:4NM")


@dataclass(frozen=True, kw_only=True, eq=False)
class Demes(Options):
    central: str | None = option(
        None, "Sample the demes in the middle. By default every deme is sampled.", metavar="COLUMNSxROWS"
    )
    random: int | None = option(
        None, "Sample this many demes at random, with replacement.", kind=int, metavar="COUNT", minimum=1
    )
    clusters: int | None = option(
        None, "Make those draws around this many centres.", kind=int, metavar="COUNT", minimum=1, maximum=1000
    )
    cluster_radius: float | None = option(
        None,
        "A cluster's radius; by default an eighth of the habitat's length.",
        kind=float,
        metavar="DISTANCE",
        minimum=0,
    )
    per_deme: int = option(
        1, "Diploid individuals for each deme sampled, or each row of --samples.", metavar="COUNT", minimum=1
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Markers(Options):
    loci: int = option(1000, "Unlinked markers, each of which varies in the sample.", minimum=1)
    kind: str = option("snp", "SNPs, or dominant bands such as AFLPs.", choices=("snp", "bands"))
    min_maf: float = option(0.0, "Draw a marker again if it is rarer than this.", minimum=0, maximum=0.45)
    unweighted: bool = option(
        False,
        "Give every genealogy a mutation, as ms -s 1 does, rather than favour long ones as real SNPs do.",
    )
    format: str = option(
        "auto",
        "How to write the genotypes; auto is plink for individuals' SNPs, else table.",
        choices=("auto", "plink", "vcf", "table"),
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class SimulateOptions(Habitats, Demes, Markers, Sheet, Seeded, Spreading, DataOnly):
    """Simulate genotypes on a stepping-stone habitat, and write them with their sample sheet.

    The habitat is a 20 x 20 lattice, or one that covers the sites of --samples, unless you choose another.

    Example: genocarta simulate --lattice 31x31 --central 15x15 --per-deme 10 --migration 0.1 --loci 1000
    """

    samples: Any = option(
        None, "Sample at the sites of this sheet, under its IDs.", kind=Path, metavar="SHEET"
    )
    unit: str = option(
        "individual",
        "Write individuals, or the allele frequencies of demes (of the sheet's groups, if it has any).",
        choices=("individual", "population"),
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class ExpectOptions(Sheet, Places, Axes, Habitats, Common):
    """Draw the PCs that distance decay alone would give at the sites of a sheet. Needs no genotypes.

    Covariance falls exponentially with distance. With any habitat option, such as --migration or --land,
    it is instead the exact covariance of the stepping-stone model that `simulate` draws from.

    Example: genocarta expect --samples sites.csv --out expected
    """

    samples: Any = required_sheet()
    range: float | None = option(
        None,
        "Distance at which covariance falls to 1/e, in km on the Earth; by default half the study's width.",
        kind=float,
        metavar="DISTANCE",
    )
