"""The coalescent against the exact coalescence times, and against msprime.

usage: python verification/coalescent.py

Each row is a statistic that is standard normal if the two sides agree; beyond 4 is a failure.
"""

import sys

import msprime
import numpy as np
from scipy import stats

from genocarta.simulation.coalescent import simulate_genotypes
from genocarta.simulation.genealogies import Genealogies, random_states
from genocarta.simulation.migration import anisotropic, with_barrier, with_link, with_zone
from genocarta.simulation.shapes import earth_lattice, lattice, on_land, ring
from genocarta.simulation.times import coalescence_times

LIMIT, TREES, SNPS = 4, 6000, 60_000
rng = np.random.default_rng(1)

BARRIER = with_barrier(lattice(5, 5, 1), [[2.5, 0], [2.5, 6]], 0.1)
MIXED = with_link(with_zone(anisotropic(lattice(6, 3, 0.5), 4), [5, 2], 1, 0.2), [[1, 1], [6, 3]], 0.3)
#: Each habitat with the demes of the diploids sampled from it.
STUDIES = {
    "5 x 5, barrier": (BARRIER, np.array([0, 0, 0, 4, 7, 12, 12, 20, 24, 24])),
    "5 x 5, one deme behind it": (BARRIER, np.zeros(8, int)),
    "6 x 3, anisotropy, zone, link": (MIXED, np.arange(0, 18, 2)),
    "ring of 12": (ring(12, 2), np.repeat([0, 3, 6], 4)),
}


def from_p(p_value):
    return stats.norm.isf(p_value / 2)


def pair_times():
    spain = on_land(earth_lattice((-9, 37, 0, 43), 80))
    for name, habitat in {"31 x 31": lattice(31, 31, 0.1), "Spain": spain, "5 x 5, barrier": BARRIER}.items():
        exact, middle, last = coalescence_times(habitat), len(habitat) // 2, len(habitat) - 1
        for pair in ((middle, middle), (middle, middle + 1), (0, middle), (0, last)):
            times = Genealogies(habitat, pair).trace(random_states(rng, 15_000)).heights
            yield (
                f"{name}: time of demes {pair}",
                times.mean(),
                exact[pair],
                (times.mean() - exact[pair]) / stats.sem(times),
            )


def their_trees(habitat, demes):
    """Each tree's height, and the length of its branches above 0, 1, 2... gene copies."""
    demography = msprime.Demography.isolated_model([0.5] * len(habitat))
    demography.migration_matrix = np.maximum(-habitat.laplacian(), 0)
    samples = [msprime.SampleSet(2, population=deme) for deme in demes.tolist()]
    heights, spectra = [], []
    for tree in msprime.sim_ancestry(
        samples, demography=demography, ploidy=1, num_replicates=TREES, random_seed=1
    ):
        heights.append(tree.max_root_time)
        spectra.append(tree.allele_frequency_spectrum(mode="branch", polarised=True))
    return np.array(heights), np.array(spectra)[:, 1:-1]


def copies_of(genotypes):
    return np.vstack([block.to_dense().copies[::2] for block in genotypes.blocks]).astype(float)


def spectrum_gap(copies, branches):
    """Our share of singletons, theirs, and a chi-squared test of the whole spectrum with both errors."""
    ours = np.bincount(copies.sum(axis=1).astype(int), minlength=branches.shape[1] + 1)[1:] / len(copies)
    lengths = branches.sum(axis=1, keepdims=True)
    theirs = branches.sum(axis=0) / lengths.sum()
    errors = np.cov(((branches - lengths * theirs) / lengths.mean()).T) / len(branches)
    errors += (np.diag(theirs) - np.outer(theirs, theirs)) / len(copies)
    gap = (ours - theirs)[1:]
    return ours[0], theirs[0], from_p(stats.chi2.sf(gap @ np.linalg.solve(errors[1:, 1:], gap), len(gap)))


def against_msprime():
    for name, (habitat, demes) in STUDIES.items():
        heights, branches = their_trees(habitat, demes)
        lengths = branches.sum(axis=1)
        traced = Genealogies(habitat, demes.repeat(2)).trace(random_states(rng, 5 * TREES))
        for what, ours, theirs in (("length", traced.lengths, lengths), ("height", traced.heights, heights)):
            yield (
                f"{name}: tree {what} (KS)",
                ours.mean(),
                theirs.mean(),
                from_p(stats.ks_2samp(ours, theirs).pvalue),
            )

        weighted = copies_of(simulate_genotypes(habitat, demes, SNPS))
        yield f"{name}: spectrum", *spectrum_gap(weighted, branches)
        unweighted = copies_of(simulate_genotypes(habitat, demes, SNPS, weighted=False))
        yield f"{name}: unweighted spectrum", *spectrum_gap(unweighted, branches / lengths[:, None])

        # Two copies differ at a share of SNPs that is twice their mean time over the mean length.
        first, last = weighted[:, 0] / 2, weighted[:, -1] / 2
        differ = first * (1 - last) + last * (1 - first)
        exact = 2 * coalescence_times(habitat)[demes[0], demes[-1]] / traced.lengths.mean()
        error = np.hypot(stats.sem(differ), exact * stats.sem(traced.lengths) / traced.lengths.mean())
        yield f"{name}: pairwise differences", differ.mean(), exact, (differ.mean() - exact) / error


def main():
    failures = 0
    print(f"{'':<56}{'ours':>10}{'reference':>11}{'z':>7}")
    for checks in (pair_times, against_msprime):
        for name, ours, reference, z in checks():
            failed = not abs(z) < LIMIT
            failures += failed
            print(f"{name:<56}{ours:>10.4g}{reference:>11.4g}{z:>7.2f}{'  FAILED' * failed}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
