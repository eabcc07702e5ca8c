"""Do the bootstrap's 95% intervals and ellipses cover what very many loci would give?

Each design keeps its simulated samples, and draws fresh loci for each of 100 runs with 200 resamples.
The truth is the analysis of all those loci together.

usage: python verification/bootstrap.py [NUMBER OF A DESIGN ...]
"""

import sys

import numpy as np

import genocarta
from genocarta.simulation.coalescent import simulate_genotypes
from genocarta.simulation.shapes import lattice
from genocarta.stability.bootstrap import CHI_SQUARED

RUNS, RESAMPLES, LEAST_COVERAGE = 100, 200, 0.9
#: Samples, loci, migration (4Nm per neighbour), method.
DESIGNS = [(60, 1500, 4, "pca"), (60, 1500, 4, "mds"), (60, 300, 1, "pca"), (300, 1000, 2, "pca")]


def coverage(samples, loci, migration, method, seed):
    habitat = lattice(9, 6, migration=migration)
    demes = np.random.default_rng(seed).integers(54, size=samples)
    pool = simulate_genotypes(habitat, demes, RUNS * loci, seed=seed, min_maf=0.05)
    sheet = genocarta.SampleSheet(ids=pool.ids, coordinates=habitat.positions[demes], planar=True)
    options = {"samples": sheet, "permutations": 0, "threads": 1}
    truth = genocarta.compare(getattr(genocarta, method)(pool), **options).procrustes
    covered = []
    for number, run in enumerate(pool.segments(RUNS)):
        found = genocarta.bootstrap(run, method=method, resamples=RESAMPLES, seed=number, **options)
        t, ellipses = found.bootstrap.t, found.bootstrap.samples
        errors = (truth.alignment.fitted - ellipses.centres)[:, :, None]
        inside = (errors * np.linalg.solve(ellipses.covariances, errors)).sum(axis=(1, 2)) <= CHI_SQUARED
        # The angle is of axes whose signs are arbitrary, so it is compared up to those signs.
        angle = found.bootstrap.rotation_degrees
        offset = (truth.rotation_degrees - angle.lower) % 180
        covered.append((t.lower <= truth.t <= t.upper, offset <= angle.upper - angle.lower, inside.mean()))
    return truth.t, *np.mean(covered, axis=0)


def main():
    print("| Samples | Loci | 4Nm | Method | True t | t covered | Angle covered | Positions covered |")
    print("| --- " * 8 + "|")
    passed = True
    for number in map(int, sys.argv[1:] or range(len(DESIGNS))):
        t, *shares = coverage(*DESIGNS[number], seed=number + 1)
        cells = [*map(str, DESIGNS[number]), f"{t:.3f}", *(f"{share:.0%}" for share in shares)]
        print(f"| {' | '.join(cells)} |", flush=True)
        passed &= shares[0] >= LEAST_COVERAGE
    return passed


if __name__ == "__main__":
    sys.exit(not main())
