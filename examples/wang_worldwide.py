"""The analyses behind Figures 3 to 5 of Wang et al. (2010): MDS against geography, and against PCA.

The paper's genotypes (Jakobsson et al. 2008) are not available. In their place are 5,000 Human Origins
SNPs (Patterson et al. 2012) in the same 29 HGDP populations, and the PCA of the HGDP panel by Wang et al.
(2014), from the genotypes of Li et al. (2008). So the numbers are near the paper's, not equal to them.

usage: python examples/wang_worldwide.py [FOLDER]
"""

import pandas as pd
from wang_shared import output, public_data

import genocarta

hgdp = public_data() / "hgdp_snps"
populations = pd.read_table(hgdp / "populations.tsv")
others = populations.population[populations.in_jakobsson29 == 0]

population_map = genocarta.mds(
    hgdp / "hgdp.bed", samples=hgdp / "samples.tsv", unit="population", group_by="population", exclude=others
)
sheet = populations[populations.in_jakobsson29 == 1]
world = genocarta.compare(
    population_map, samples=sheet, id_column="population", group_by="population", out=output("worldwide")
)
print(
    f"{world.procrustes.n} populations against geography: t = {world.procrustes.t:.3f} (the paper has 0.799)"
)

methods = genocarta.compare(
    public_data() / "hgdp_pca/HGDP_938.RefPC.coord",
    to=genocarta.mds(hgdp / "hgdp.bed"),
    samples=public_data() / "hgdp_pca/samples.tsv",
    group_by="region",
    level="individual",
    out=output("pca-against-mds"),
)
print(
    f"PCA against MDS on {methods.procrustes.n} people: t = {methods.procrustes.t:.3f} (the paper has 0.993)"
)
