"""Interpolating frequencies before a PCA makes waves out of data that have no spatial structure.

This does on purpose what genocarta never does.

usage: python examples/waves_interpolation.py [FOLDER]
"""

import numpy as np
import pandas as pd
from waves_shared import claim, mapped, save

import genocarta
from genocarta.figures.pc_maps import pc_maps
from genocarta.spatial.regular import cosine_orders, cosines
from genocarta.spatial.waves import share_in_span

SIDE, SITES, LOCI = 30, 150, 500
rng = np.random.default_rng(1)


def analysed(frequencies, places, title):
    ids = [f"site{number}" for number in range(len(places))]
    table = pd.DataFrame(frequencies, index=pd.Index(ids, name="sample")).add_prefix("locus")
    sheet = genocarta.read_sheet(pd.DataFrame({"sample": ids, "x": places[:, 0], "y": places[:, 1]}))
    return mapped(genocarta.pca(table), sheet, title)


def in_slow_cosines(maps):
    waves = cosines(maps.layout.positions / SIDE, cosine_orders(np.ones(2), np.full(2, 3))[0][:5])
    return share_in_span(maps.values[:, :4], waves).mean()


# Every site samples 20 gene copies from one and the same population.
sites = rng.uniform(0, SIDE, (SITES, 2))
observed = rng.binomial(20, rng.uniform(0.1, 0.9, LOCI), (SITES, LOCI)) / 20

# Inverse-distance weighting onto a grid.
grid = np.indices((SIDE, SIDE)).reshape(2, -1).T + 0.5
weights = 1 / (np.square(grid[:, None] - sites).sum(axis=2) + 4)
interpolated = weights @ observed / weights.sum(axis=1, keepdims=True)

raw, smoothed = analysed(observed, sites, "As sampled"), analysed(interpolated, grid, "Interpolated first")
claim("As sampled: PC1 to PC4 in the five slowest cosines", in_slow_cosines(raw), at_most=0.15)
claim("Interpolated first: the same", in_slow_cosines(smoothed), at_least=0.7)
save(pc_maps(raw, smoothed, count=4), "interpolation")
