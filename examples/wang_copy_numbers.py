"""The analyses behind Figures 6 to 8 and Tables 1 and 2 of Wang et al. (2010): copy numbers against SNPs.

The paper's calls are not available, so everything here is simulated: 405 people from 29 populations, with
SNPs and with deletions and duplications from one history. Noisy assays, most of them in three populations,
gain false calls. As the cut-off on noise tightens, the copy-number map comes to match the SNP map.

usage: python examples/wang_copy_numbers.py [FOLDER]
"""

import numpy as np
import pandas as pd
from wang_shared import output

import genocarta
from genocarta.simulation.coalescent import simulate_genotypes
from genocarta.simulation.shapes import lattice

PEOPLE, POPULATIONS, VARIANTS, ARTEFACTS = 405, 29, 300, 200
rng = np.random.default_rng(2010)
habitat = lattice(8, 5, migration=2)
population = np.arange(PEOPLE) % POPULATIONS
demes = rng.permutation(8 * 5)[population]
snps = simulate_genotypes(habitat, demes, 5000, seed=1)

variants = simulate_genotypes(habitat, demes, VARIANTS, seed=2)
derived = np.vstack([block.to_dense().copies[::2] for block in variants.blocks]).T
change = np.pad(derived, ((0, 0), (0, ARTEFACTS))).astype(int)

noisy = population < 3
noise = np.where(noisy, rng.uniform(0.17, 0.28, PEOPLE), rng.triangular(0.1, 0.17, 0.23, PEOPLE))
noise[:6] = 0.18  # Each noisy population keeps some good assays.
false_call_rate = 10 * np.maximum(noise - 0.21, 0)
change[:, VARIANTS:] = 2 * (rng.random((PEOPLE, ARTEFACTS)) < false_call_rate[:, None])
copy_numbers = pd.DataFrame(2 + change * rng.choice([-1, 1], VARIANTS + ARTEFACTS)).add_prefix("cnv")
copy_numbers.insert(0, "sample", snps.ids)

names = [f"pop{number + 1}" for number in population]
sheet = pd.DataFrame({"sample": snps.ids, "population": names, "noise": noise})
by_population = {"samples": sheet, "unit": "population", "group_by": "population"}
snp_map = genocarta.mds(snps, **by_population)

for name, exclude in {"all": [], "no-outliers": ["pop1", "pop2", "pop3"]}.items():
    cnv_map = genocarta.mds(copy_numbers, kind="copy-number", exclude=exclude, **by_population)
    fit = genocarta.compare(cnv_map, to=snp_map, out=output(f"copy-numbers-{name}")).procrustes
    print(f"{fit.n} populations: t = {fit.t:.3f}")

result = genocarta.sweep(
    copy_numbers,
    kind="copy-number",
    method="mds",
    by="noise",
    cutoffs="0.20:0.28:0.01",
    to=snp_map,
    out=output("copy-numbers-sweep"),
    **by_population,
)
print(result.to_frame().to_string(index=False))
