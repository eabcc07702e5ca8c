"""The simulator beside msprime.

msprime is timed on a few genealogies and scaled up, without its set-up, mutations or output. It gets one
genealogy for each SNP, which is the work of `--unweighted`; weighting by length would cost it more.
"""

import numpy as np
from timing import Timing, both, function, row

from genocarta.simulation.habitat import Habitat
from genocarta.simulation.sampling import central
from genocarta.simulation.shapes import lattice

GENEALOGIES = 8


def with_msprime(habitat: Habitat, demes: np.ndarray, loci: int) -> Timing:
    import msprime

    demography = msprime.Demography.isolated_model([0.5] * len(habitat))
    demography.migration_matrix = np.maximum(-habitat.laplacian(), 0)
    samples = {deme: 2 * count for deme, count in enumerate(np.bincount(demes).tolist()) if count}
    trees = msprime.sim_ancestry(
        samples, demography=demography, ploidy=1, num_replicates=1000, random_seed=1, record_provenance=False
    )
    next(trees)
    some = function(lambda: [next(trees) for _ in range(GENEALOGIES)], warm_up=False)
    return Timing(some.seconds * loci / GENEALOGIES)


def paper() -> None:
    habitat = lattice(31, 31, 0.1)
    timings = both("simulate", lattice="31x31", central="15x15", migration=0.1, per_deme=10, loci=1000)
    theirs = with_msprime(habitat, central(habitat, 15, 15).repeat(10), 1000)
    row("`simulate`, 31 x 31 demes, 2,250 x 1,000", *timings, "msprime", theirs, "200x")


def large() -> None:
    timings = both("simulate", lattice="20x20", migration=1, random=1000, loci=100_000)
    theirs = with_msprime(lattice(20, 20, 1), np.random.default_rng(1).integers(400, size=1000), 100_000)
    row("`simulate`, 20 x 20 demes, 4Nm = 1, 1,000 x 100,000", *timings, "msprime", theirs, "2x")


JOBS = {"simulate": paper, "simulate-large": large}
