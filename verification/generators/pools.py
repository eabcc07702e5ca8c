"""Pools: many individuals at many loci, simulated once, from which studies draw some of each."""

from dataclasses import dataclass

import msprime
import numpy as np

from genocarta.simulation.coalescent import simulate_genotypes
from genocarta.simulation.habitat import Habitat

POOL_LOCI = 10_000


@dataclass(frozen=True, eq=False)
class Pool:
    calls: np.ndarray  #: (loci, individuals).
    places: np.ndarray


def stepping_stone(habitat: Habitat, demes: np.ndarray, seed: int, loci: int = POOL_LOCI) -> Pool:
    """Unlinked SNPs from the coalescent, in one diploid from each entry of `demes`."""
    genotypes = simulate_genotypes(habitat, demes, loci, seed=seed, min_maf=0.04)
    calls = np.vstack([block.to_dense().copies[::2] for block in genotypes.blocks])
    return Pool(calls.astype(np.int8), habitat.positions[demes])


def recombining(habitat: Habitat, demes: np.ndarray, seed: int, chromosomes: int, rho: float) -> Pool:
    """About `POOL_LOCI` linked SNPs from msprime. `rho` is 4Nr per chromosome, with N a deme's size."""
    demography = msprime.Demography.isolated_model([0.5] * len(habitat))
    demography.migration_matrix = np.maximum(-habitat.laplacian(), 0)
    samples = [msprime.SampleSet(2, population=int(deme), ploidy=1) for deme in demes]
    histories = msprime.sim_ancestry(
        samples,
        demography=demography,
        ploidy=1,
        sequence_length=1,
        discrete_genome=False,
        recombination_rate=rho,
        num_replicates=chromosomes,
        random_seed=seed,
    )
    rate, parts = POOL_LOCI / chromosomes / (10 * len(habitat)), []
    for number, history in enumerate(histories):
        mutated = msprime.sim_mutations(history, rate, random_seed=seed + number, discrete_genome=False)
        copies = mutated.genotype_matrix()
        parts.append(copies[:, 0::2] + copies[:, 1::2])
    return Pool(np.vstack(parts).astype(np.int8), habitat.positions[demes])


def expansion(habitat: Habitat, demes: np.ndarray, seed: int, founders: int, later: int) -> Pool:
    """Unlinked SNPs, forward in time, as a species spreads from the first deme.

    Each generation the empty neighbours of the range are settled by `founders` diploids, and every deme
    then holds 200. The samples are taken `later` generations after the last deme is settled.
    """
    rng, copies = np.random.default_rng(seed), 400
    moves = np.maximum(-habitat.laplacian(), 0) / (2 * copies)
    settled = np.arange(len(habitat)) == 0
    frequencies = settled[:, None] * rng.uniform(0.1, 0.9, POOL_LOCI)
    while later >= 0:
        later -= settled.all()
        inflow = moves * settled
        fresh = ~settled & inflow.any(axis=1)
        inflow[fresh] /= inflow[fresh].sum(axis=1, keepdims=True)
        mixed = inflow @ frequencies + (1 - inflow.sum(axis=1, keepdims=True)) * frequencies
        drawn = np.where(fresh, 2 * founders, copies)[:, None]
        frequencies, settled = rng.binomial(drawn, np.clip(mixed, 0, 1)) / drawn, settled | fresh
    return Pool(rng.binomial(2, frequencies[demes].T).astype(np.int8), habitat.positions[demes])
