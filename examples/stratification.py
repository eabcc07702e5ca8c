"""A trait with a spatial trend and no genetic cause: spurious associations, and the PCs that remove them.

usage: python examples/stratification.py [FOLDER]

The genotypes and the trait are simulated.
"""

import sys

import numpy as np
import pandas as pd

import genocarta
from genocarta.simulation.coalescent import simulate_genotypes
from genocarta.simulation.shapes import lattice

habitat = lattice(7, 7, migration=3)
demes = np.arange(7 * 7).repeat(8)
genotypes = simulate_genotypes(habitat, demes, 5000, seed=1, min_maf=0.05)

# The trait rises to the east and has a mound in the middle, which coordinates alone cannot describe.
x, y = habitat.positions[demes].T
trend = (x - 4) / 4 + 1.5 * np.exp(-((x - 4) ** 2 + (y - 4) ** 2) / 8)
trait = trend + np.random.default_rng(1).normal(size=len(demes))
sheet = pd.DataFrame({"sample": genotypes.ids, "x": x, "y": y, "trait": trait})

folder = sys.argv[1] if len(sys.argv) > 1 else "stratification-example"
result = genocarta.stratification(genotypes, samples=sheet, phenotype="trait", planar=True, out=folder)
print(result)
print(result.to_frame().to_string(index=False))
