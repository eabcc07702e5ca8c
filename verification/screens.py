"""Do `--ld auto` and the kinship screen keep quiet where there is nothing to find, and find what is planted?

Each simulated design is run as it is, and again with an inversion, a duplicate and a child planted.
The check fails on any false report, and on an inversion that is left on PC1 or PC2.

usage: python verification/screens.py [NAME OF A DESIGN ...]
"""

import sys
from dataclasses import replace

import msprime
import numpy as np
from generators.changes import as_bands, with_gaps, with_inbreeding
from generators.pools import stepping_stone
from generators.study import Study

import genocarta
from genocarta.quality.kinship import find_relatives
from genocarta.runtime.resources import using
from genocarta.simulation.shapes import lattice

RUNS, SAMPLES, INVERTED = 10, 120, 0.03


def demes(rng, migration=1.0, loci=5000):
    habitat = lattice(6, 5, migration=migration)
    pool = stepping_stone(habitat, np.arange(SAMPLES) % 30, int(rng.integers(1, 2**31)), loci)
    return Study(pool.calls, pool.places)


def one_chromosome(rng, megabases):
    seed = int(rng.integers(1, 2**31))
    history = msprime.sim_ancestry(
        SAMPLES,
        population_size=1e4,
        sequence_length=megabases * 1e6,
        recombination_rate=1e-8,
        random_seed=seed,
    )
    copies = msprime.sim_mutations(history, 1e-8, random_seed=seed, model="binary").genotype_matrix()
    return Study((copies[:, ::2] + copies[:, 1::2]).astype(np.int8), np.zeros((SAMPLES, 2)))


def selfing(rng):
    """Inbred lines, with collapsed paralogues that are heterozygous in all."""
    study = demes(rng, 0.3)
    calls = np.where(study.calls == 1, 2, study.calls).astype(np.int8)
    calls[::20] = 1
    return replace(study, calls=calls)


DESIGNS = {
    "weak structure": lambda rng: demes(rng, 8),
    "strong structure": lambda rng: demes(rng, 0.2),
    "very strong structure": lambda rng: demes(rng, 0.03),
    "patchy": lambda rng: with_gaps(demes(rng), rng, rng.uniform(0, 0.8, SAMPLES)),
    "partly inbred": lambda rng: with_inbreeding(demes(rng), rng, 1),
    "selfing": selfing,
    "bands": lambda rng: as_bands(demes(rng), 1000),
    "multi-allelic": lambda rng: replace(demes(rng, 4, 3000), kind="multiallelic", joined=3),
    "300 loci": lambda rng: demes(rng, 4, 300),
    "2 Mb": lambda rng: one_chromosome(rng, 2),
    "10 Mb": lambda rng: one_chromosome(rng, 10),
    "30 Mb": lambda rng: one_chromosome(rng, 30),
}


def with_family(study, rng):
    """Sample 1 repeats sample 0, and sample 2 is the child of the samples 32 and 62, from its deme."""
    calls = study.calls.copy()
    parents = calls[:, [32, 62]]
    calls[:, 1] = calls[:, 0]
    calls[:, 2] = np.where((parents < 0).any(axis=1), -1, rng.binomial(1, parents.clip(0) / 2).sum(axis=1))
    return replace(study, calls=calls)


def with_inversion(study, rng):
    calls, inverted = study.calls.copy(), rng.binomial(2, 0.4, SAMPLES)
    inside = calls[len(calls) // 2 :][: int(INVERTED * len(calls))]
    inside[:] = np.where((rng.random(inside.shape) < 0.1) | (inside < 0), inside, inverted)
    return replace(study, calls=calls), inverted


def trial(study, rng):
    plain = genocarta.pca(study.genotypes())
    inverted, truth = with_inversion(study, rng)
    planted = genocarta.pca(inverted.genotypes())
    used = truth[[study.ids.index(name) for name in planted.map.ids]]
    left = np.square(np.corrcoef(used, planted.map.coordinates[:, :2].T)[0, 1:]).max() > 0.5
    kinship = find_relatives(with_family(study, rng).genotypes())
    named = {(pair.first, pair.second) for pair in kinship.pairs}
    true = [(study.ids[a], study.ids[b]) for a, b in ((0, 1), (2, 32), (2, 62))]
    false = len(find_relatives(study.genotypes()).pairs)
    found = [true[0] in named, len(named.intersection(true[1:])) / 2]
    return bool(plain.loci.regions), bool(planted.loci.regions), left, false, bool(kinship.skipped), *found


def main(names):
    print("| Design | False regions | Inversions named | Left on PC1-2 ", end="")
    print("| False pairs | No screen | Duplicates | Parents |")
    print("| --- " * 8 + "|")
    failed = False
    for name in names or DESIGNS:
        rng = np.random.default_rng(1)
        totals = np.sum([trial(DESIGNS[name](rng), rng) for _ in range(RUNS)], axis=0)
        print(f"| {name} | " + " | ".join(f"{total:g}" for total in totals) + " |", flush=True)
        failed |= totals[[0, 2, 3]].any()
    return int(failed)


if __name__ == "__main__":
    with using(1):
        sys.exit(main(sys.argv[1:]))
