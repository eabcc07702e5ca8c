"""Figure 1 of Novembre & Stephens (2008): theory beside simulation, with no migration event in either.

usage: python examples/waves_figure1.py [FOLDER]
"""

from waves_shared import PAPER, claim, gradients, mapped, save, simulated

import genocarta
from genocarta.figures.biplots import biplots
from genocarta.figures.pc_maps import pc_maps
from genocarta.spatial.pc_maps import over_sites
from genocarta.spatial.regular import cosine_basis
from genocarta.spatial.waves import share_in_span

sheet = genocarta.simulate(**PAPER, loci=1).sheet
exact = mapped(genocarta.expect(samples=sheet, lattice="31x31", migration=0.1), sheet, "Exact model")
runs = [simulated(f"Simulation {seed}", **PAPER, loci=1000, seed=seed) for seed in (1, 2)]

waves = cosine_basis(15, 15)[:, :5]
waves[:, 3] += waves[:, 4]  # The two ridges are tied, and their sum is the mound.
points = genocarta.Map(ids=sheet.ids, axes=("PC1", "PC2", "PC3", "PC4"), coordinates=waves[:, :4])
cosines = over_sites(points, exact.layout, title="Cosines")

for maps in (exact, *runs):
    first_two = share_in_span(maps.values[:, :2], gradients(maps)).min()
    claim(f"{maps.title}: PC1 and PC2 in the span of the two gradients, at least", first_two, at_least=0.9)
save(pc_maps(cosines, exact, *runs, count=4), "figure1")
save(biplots(exact, runs[0]), "figure1_biplots")
