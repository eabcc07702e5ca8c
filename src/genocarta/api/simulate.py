"""`simulate`."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from genocarta.api.command import command
from genocarta.api.habitat import block_size, build_habitat
from genocarta.api.result import Result
from genocarta.api.roster import sheet_roster
from genocarta.data.genotypes import Genotypes
from genocarta.data.groups import label_names
from genocarta.data.sheet import SampleSheet
from genocarta.geography.sites import site_centres
from genocarta.geography.sphere import wrap_longitude
from genocarta.io.writers.genotypes import write_genotype_table, write_plink, write_vcf
from genocarta.report.simulation import simulation_section
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import at_most_one, given
from genocarta.runtime.options.simulation import SimulateOptions
from genocarta.runtime.phrases import counted, listed
from genocarta.runtime.provenance import Provenance
from genocarta.simulation import sampling
from genocarta.simulation.coalescent import numbered, require_size, simulate_genotypes
from genocarta.simulation.habitat import Habitat

MAX_FREQUENCIES = 200_000_000
_WRITERS = {"plink": write_plink, "vcf": write_vcf, "table": write_genotype_table}


@dataclass(frozen=True, kw_only=True)
class Simulation:
    habitat: str
    demes: int
    demes_sampled: int
    individuals: int
    loci: int
    format: str


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SimulateResult(Result):
    simulation: Simulation
    genotypes: Genotypes = field(repr=False)
    sheet: SampleSheet = field(repr=False)  #: A row for each of the genotypes' IDs.
    habitat: Habitat = field(repr=False)

    def write_data(self, folder: Path) -> None:
        super().write_data(folder)
        _WRITERS[self.simulation.format](folder / "genotypes", self.genotypes)


def _format(options: SimulateOptions) -> str:
    calls = options.kind == "snp" and options.unit == "individual"
    if options.format == "auto":
        return "plink" if calls else "table"
    if options.format != "table" and not calls:
        raise InputError(
            f"--format {options.format} holds only the SNPs of individuals.", hint="use --format table."
        )
    return options.format


def _sheet(
    ids: tuple[str, ...], populations: tuple[str, ...], places: np.ndarray, planar: bool
) -> SampleSheet:
    places = places if planar else np.column_stack([wrap_longitude(places[:, 0]), places[:, 1]])
    x, y = (tuple(f"{value:.12g}" for value in column) for column in places.T.tolist())
    coordinates = {"x": x, "y": y} if planar else {"longitude": x, "latitude": y}
    return SampleSheet(
        ids=ids,
        coordinates=places,
        planar=planar,
        columns={"sample": ids, "population": populations, **coordinates},
        population_column="population",
        source="the simulated sheet",
    )


def _given_sites(options: SimulateOptions) -> tuple[SampleSheet, tuple[str, ...] | None]:
    """The rows of the user's sheet that can be sampled, and their groups."""
    roster = sheet_roster(options)
    sheet = roster.sheet
    assert sheet is not None
    wanted = np.array([name not in roster.excluded for name in sheet.ids])
    rows = np.flatnonzero(wanted & sheet.located)
    if not len(rows):
        raise InputError(
            "no row is left to sample.", file=sheet.source, hint="check the coordinates and --exclude."
        )
    lost = [sheet.ids[row] for row in np.flatnonzero(wanted & ~sheet.located)]
    warning = f"{counted(len(lost), 'sample')} with no coordinates left out: {listed(lost)}."
    sites = sheet.with_rows(rows, [sheet.ids[row] for row in rows])
    return replace(sites, warnings=sheet.warnings + (warning,) * bool(lost)), roster.labels(sites.ids)


def _drawn_demes(habitat: Habitat, options: SimulateOptions) -> np.ndarray:
    if options.central is not None:
        return sampling.central(habitat, *block_size("central", options.central, (1, 2)))
    if options.random is None:
        return np.arange(len(habitat))
    require_size(options.random, options.loci)
    rng = np.random.default_rng(np.random.SeedSequence(options.seed).spawn(1)[0])
    if options.clusters:
        return sampling.clustered(habitat, options.random, options.clusters, rng, options.cluster_radius)
    return sampling.scattered(habitat, options.random, rng)


def _design(options: SimulateOptions) -> tuple[Habitat, np.ndarray, SampleSheet]:
    """The habitat, each individual's deme, and their sheet."""
    at_most_one(options, "central", "random", "samples")
    for name, needed in (("clusters", "random"), ("cluster_radius", "clusters")):
        if (flags := given(options, name)) and not given(options, needed):
            raise InputError(f"{flags[0]} needs --{needed}.", hint="write it like --random 200 --clusters 4.")
    if options.samples is None and (flags := given(options, "group_by", "exclude")):
        raise InputError(f"{flags[0]} needs a sample sheet.", hint="give one with --samples.")
    sites, groups = (None, None) if options.samples is None else _given_sites(options)
    habitat, notes = build_habitat(options, sites)
    demes = (
        habitat.demes_at(sites.coordinates, sites.ids, sites.source)
        if sites
        else _drawn_demes(habitat, options)
    )
    each = options.per_deme
    require_size(len(demes) * each, options.loci)
    rows = np.repeat(np.arange(len(demes)), each)
    deme_names = numbered("deme", len(habitat))
    populations = [deme_names[deme] for deme in demes]
    if sites is None:
        ids, places = numbered("sim", len(rows)), habitat.positions[demes].round(6)
    else:
        endings = numbered("_", each) if each > 1 else ("",)
        ids, places = tuple(name + ending for name in sites.ids for ending in endings), sites.coordinates
        unnamed = sites.ids if each > 1 else populations
        populations = [group or other for group, other in zip(groups or unnamed, unnamed, strict=True)]
        notes = sites.notes + notes
    sheet = _sheet(ids, tuple(populations[row] for row in rows), places[rows], habitat.planar)
    return habitat, demes[rows], replace(sheet, notes=notes, warnings=sites.warnings if sites else ())


@command(SimulateOptions)
def simulate(options: SimulateOptions, provenance: Provenance) -> SimulateResult:
    """Simulate unlinked markers on a stepping-stone habitat at equilibrium (Novembre & Stephens 2008).

    The result's `genotypes` and `sheet` go straight into `run`.
    """
    written_as = _format(options)
    habitat, demes, sheet = _design(options)
    notes, warnings, populations = sheet.notes, sheet.warnings, sheet.column("population")
    if options.unit == "population" and len(set(populations)) * options.loci > MAX_FREQUENCIES:
        raise InputError(
            f"{len(set(populations)):,} populations at {options.loci:,} loci are too many frequencies.",
            hint=f"keep their product under {MAX_FREQUENCIES:,}, or write individuals.",
        )
    genotypes = simulate_genotypes(
        habitat,
        demes,
        options.loci,
        ids=sheet.ids,
        seed=options.seed,
        min_maf=options.min_maf,
        bands=options.kind == "bands",
        weighted=not options.unweighted,
    )
    genotypes, sheet = replace(genotypes, families=populations), replace(sheet, notes=(), warnings=())
    if options.unit == "population":
        labels, names = label_names(populations)
        centres = site_centres(sheet.coordinates, sheet.planar, labels).round(9)
        genotypes, sheet = genotypes.pooled(populations), _sheet(names, names, centres, sheet.planar)
    return SimulateResult(
        provenance=provenance,
        warnings=warnings,
        notes=notes,
        findings=(simulation_section(habitat, demes, genotypes, sheet, bands=options.kind == "bands"),),
        simulation=Simulation(
            habitat=habitat.name,
            demes=len(habitat),
            demes_sampled=len(np.unique(demes)),
            individuals=len(demes),
            loci=options.loci,
            format=written_as,
        ),
        genotypes=genotypes,
        sheet=sheet,
        habitat=habitat,
    )
