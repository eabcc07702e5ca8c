"""Inflation from spatial phenotypes with no genetic cause, on a simulated stepping-stone lattice.

usage: python verification/stratification.py

Every phenotype must be inflated above 1.5 with no PCs, and with enough of them the mean must be 0.9 to 1.1.
"""

import sys

import numpy as np
import pandas as pd

import genocarta
from genocarta.simulation.coalescent import simulate_genotypes
from genocarta.simulation.shapes import lattice

PHENOTYPES, SHOWN = 20, (0, 1, 2, 5, 10)


def main() -> int:
    habitat, demes = lattice(7, 7, 3), np.arange(49).repeat(8)
    genotypes = simulate_genotypes(habitat, demes, 5000, min_maf=0.05)
    x, y = habitat.positions[demes].T
    rng, failures = np.random.default_rng(0), 0
    print(f"Mean (sd) inflation over {PHENOTYPES} phenotypes, with {SHOWN} PCs and with the coordinates")
    for trait in ("quantitative", "case-control"):
        found = []
        for angle in rng.uniform(0, 2 * np.pi, PHENOTYPES):
            values = ((x - 4) * np.cos(angle) + (y - 4) * np.sin(angle)) / 4 + rng.normal(size=len(demes))
            sheet = pd.DataFrame({"sample": genotypes.ids, "x": x, "y": y})
            sheet["trait"] = values if trait == "quantitative" else (values > 0).astype(int)
            result = genocarta.stratification(genotypes, samples=sheet, phenotype="trait", planar=True)
            found.append([model.inflation for model in result.stratification.compared])
        table = np.array(found)[:, [*SHOWN, -1]]
        passed = table[:, 0].min() > 1.5 and np.abs(table[:, 2:].mean(axis=0) - 1).max() < 0.1
        failures += not passed
        cells = "  ".join(f"{column.mean():.2f} ({column.std():.2f})" for column in table.T)
        print(f"{trait:<14}{cells}{'' if passed else '  FAILED'}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
