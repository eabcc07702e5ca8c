"""What bends the waves without removing them, claim by claim from Novembre & Stephens (2008).

usage: python examples/waves_robustness.py [FOLDER]
"""

import numpy as np
from waves_shared import PAPER, claim, gradients, save, simulated

from genocarta.figures.biplots import biplots
from genocarta.figures.pc_maps import pc_maps
from genocarta.spatial.regular import cosine_basis, sinusoids
from genocarta.spatial.waves import share_in_span

DEMES = {"per_deme": 10, "migration": 0.5, "unit": "population", "loci": 1000}
X, Y = 0, 1


def claim_direction(maps, side):
    share = share_in_span(maps.values[:, :1], gradients(maps)[:, [side]])[0]
    claim(f"{maps.title}: PC1 in the gradient along {'xy'[side]}", share, at_least=0.85)


def anisotropy():
    slow_x = simulated("Least migration along x", lattice="15x15", anisotropy=4, **DEMES)
    slow_y = simulated("Least migration along y", lattice="15x15", anisotropy=0.25, **DEMES)
    claim_direction(slow_x, X)
    claim_direction(slow_y, Y)
    save(pc_maps(slow_x, slow_y, count=4), "anisotropy")


def long_habitats():
    wide = simulated("Long in x", lattice="20x12", **DEMES)
    tall = simulated("Long in y", lattice="12x20", **DEMES)
    claim_direction(wide, X)
    claim_direction(tall, Y)
    save(pc_maps(tall, count=6), "long_habitat")


def uneven_sampling():
    irregular = simulated("Irregular", lattice="31x31", random=120, **DEMES)
    clustered = simulated(
        "Three clusters", lattice="31x31", random=240, clusters=3, cluster_radius=4, **DEMES
    )
    share = share_in_span(irregular.values[:, :2], gradients(irregular)).min()
    claim("Irregular: PC1 and PC2 in the span of the two gradients, at least", share, at_least=0.8)

    places = clustered.layout.positions
    centres = [places[0]]
    for _ in range(2):  # The site farthest from those chosen lies in another cluster.
        centres.append(places[np.linalg.norm(places[:, None] - centres, axis=2).min(axis=1).argmax()])
    member = np.eye(3)[np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1)]
    share = share_in_span(clustered.values[:, :2], member).min()
    claim("Clusters: PC1 and PC2 between clusters, at least", share, at_least=0.85)
    slopes = np.hstack([member, member * places[:, [X]], member * places[:, [Y]]])
    share = (share_in_span(clustered.values, slopes) - share_in_span(clustered.values, member))[2:4].min()
    claim("Clusters: PC3 and PC4 in gradients within clusters, at least", share, at_least=0.6)
    save(pc_maps(irregular, clustered, count=4), "sampling")


def few_loci():
    bands = simulated("62 bands", ring=35, per_deme=3, migration=2, kind="bands", loci=62, min_maf=0.05)
    circle = sinusoids(bands.layout.along / 360, 2)
    share = share_in_span(bands.values[:, :2], circle).mean()
    claim("62 bands in 105 individuals: PC1 and PC2 in one cycle of the ring", share, at_least=0.7)
    save(pc_maps(bands, count=4), "few_loci")
    save(biplots(bands), "few_loci_biplots")


def high_migration():
    rows, shares = [], []
    for rate in (0.1, 3, 30):
        maps = simulated(f"4Nm = {rate}", **PAPER | {"migration": rate, "per_deme": 2}, loci=200)
        shares.append(share_in_span(maps.values[:, :4], cosine_basis(15, 15)[:, :5]).mean())
        at_most = shares[-2] if rows else 1
        claim(f"{maps.title}: PC1 to PC4 in the five slowest cosines", shares[-1], at_most=at_most)
        rows.append(maps)
    save(pc_maps(*rows, count=4), "migration")


for example in (anisotropy, long_habitats, uneven_sampling, few_loci, high_migration):
    example()
