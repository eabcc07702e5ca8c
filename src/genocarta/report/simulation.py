"""What a report says of a simulation."""

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.sheet import SampleSheet
from genocarta.report.sections import Panel, Section, figure
from genocarta.runtime.phrases import counted
from genocarta.simulation.habitat import Habitat


def habitat_sentence(habitat: Habitat) -> str:
    low, high = habitat.rates.min(), habitat.rates.max()
    rates = f"= {low:.3g}" if low == high else f"from {low:.3g} to {high:.3g}"
    return f"The habitat is {habitat.name}: {counted(len(habitat), 'deme')}, with 4Nm {rates} per neighbour."


def habitat_panel(habitat: Habitat, demes: np.ndarray) -> Panel:
    caption = "The habitat: demes joined by migration, with those sampled marked."
    return Panel("habitat", caption, figure("habitat", "habitat_map", habitat, demes))


def simulation_section(
    habitat: Habitat, demes: np.ndarray, genotypes: Genotypes, sheet: SampleSheet, *, bands: bool
) -> Section:
    markers = counted(genotypes.n_loci, "dominant band" if bands else "unlinked SNP")
    headline = (
        f"Simulated {markers} in {counted(len(demes), 'diploid individual')} "
        f"from {counted(len(np.unique(demes)), 'deme')}."
    )
    sentences = [habitat_sentence(habitat)]
    if genotypes.kind == "frequencies":
        sentences.append(
            f"They are pooled into the frequencies of {counted(len(genotypes.ids), 'population')}."
        )
    panels = [habitat_panel(habitat, demes)]
    return Section("The simulation", sentences, panels, headline=[headline], files={"sheet": sheet.columns})
