"""How often the horseshoe statement fires on simulated stepping-stone habitats.

usage: python verification/horseshoe.py
"""

import sys

import numpy as np

import genocarta
from genocarta.simulation.coalescent import simulate_genotypes
from genocarta.simulation.shapes import lattice, line, ring
from genocarta.spatial.horseshoe import circle, horseshoe
from genocarta.spatial.layout import find_layout
from genocarta.spatial.pc_maps import over_sites

RUNS, LOCI = 20, 1000
#: Habitat, demes sampled at random, diploids from each, and the fewest and most horseshoes allowed.
DESIGNS = [
    (line(30, 1), 30, 3, 19, 20),
    (line(30, 10), 30, 1, 19, 20),
    (line(50, 5), 12, 5, 17, 20),
    (lattice(30, 4, 1), 60, 2, 19, 20),
    (ring(30, 1), 30, 3, 0, 0),
    (lattice(10, 10, 1), 100, 1, 0, 0),
    (lattice(12, 8, 1), 40, 2, 0, 0),
    (lattice(10, 10, 1), 10, 5, 0, 1),
    (lattice(10, 10, 1), 6, 10, 0, 1),
]


def main() -> int:
    failures = 0
    print(f"{'habitat':<20}{'sites':>6}{'samples':>9}{'horseshoes':>12}{'circles':>9}   (of {RUNS} runs)")
    for habitat, sites, each, fewest, most in DESIGNS:
        horseshoes = circles = 0
        for seed in range(RUNS):
            demes = np.random.default_rng(seed).permutation(len(habitat.positions))[:sites].repeat(each)
            genotypes = simulate_genotypes(habitat, demes, LOCI, seed=seed, min_maf=0.05)
            layout = find_layout(genotypes.ids, habitat.positions[demes])
            maps = over_sites(genocarta.pca(genotypes, pcs=2).map, layout)
            horseshoes += horseshoe(maps) is not None
            circles += circle(maps) is not None
        passed = fewest <= horseshoes <= most and circles == RUNS * (habitat.name == "a ring")
        failures += not passed
        row = f"{habitat.name:<20}{sites:>6}{sites * each:>9}{horseshoes:>12}{circles:>9}"
        print(row if passed else f"{row}   FAILED")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
