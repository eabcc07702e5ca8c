import msprime
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from genocarta import InputError
from genocarta.runtime.resources import using
from genocarta.simulation.coalescent import simulate_genotypes
from genocarta.simulation.genealogies import Genealogies, random_states
from genocarta.simulation.migration import anisotropic, varying, with_barrier, with_link
from genocarta.simulation.shapes import lattice, line, ring
from genocarta.simulation.times import coalescence_times

UNEVEN = with_link(
    with_barrier(anisotropic(lattice(4, 3, 0.7), 3), [[2.5, 0], [2.5, 4]], 0.1), [[1, 1], [4, 3]], 0.2
)


def copies_of(genotypes):
    return np.vstack([block.to_dense().copies[::2] for block in genotypes.blocks]).astype(int)


def naive_times(habitat):
    """One equation for each pair of demes: the next event is a move of either lineage, or their merger."""
    demes = len(habitat)
    system = np.zeros((demes, demes, demes, demes))
    for (a, b), rate in zip(habitat.edges, habitat.rates, strict=True):
        for here, there in ((a, b), (b, a)):
            for other in range(demes):
                system[here, other, here, other] += rate
                system[here, other, there, other] -= rate
                system[other, here, other, here] += rate
                system[other, here, other, there] -= rate
    for deme in range(demes):
        system[deme, deme, deme, deme] += 2
    return np.linalg.solve(system.reshape(demes**2, -1), np.ones(demes**2)).reshape(demes, demes)


@given(st.integers(2, 4), st.integers(1, 3), st.integers(0, 1000))
def test_exact_times_solve_the_equations_of_every_pair(columns, rows, seed):
    factors = np.exp(np.random.default_rng(seed).normal(0, 2, columns * rows))
    habitat = varying(lattice(columns, rows), factors)
    np.testing.assert_allclose(coalescence_times(habitat), naive_times(habitat), rtol=1e-5)


def test_exact_times_on_a_ring_follow_slatkins_formula():
    steps = np.arange(10)
    np.testing.assert_allclose(coalescence_times(ring(10, 0.3))[0], 5 + steps * (10 - steps) / (4 * 0.3))


@pytest.mark.parametrize("pair", [(0, 0), (0, 11), (1, 2), (5, 9)])
@pytest.mark.parametrize("timed", [True, False])
def test_pairs_coalesce_in_the_exact_mean_time(pair, timed):
    states = random_states(np.random.default_rng(0), 30_000)
    traced = Genealogies(UNEVEN, pair).trace(states, timed=timed)
    assert abs(traced.heights.mean() - naive_times(UNEVEN)[pair]) < 4 * stats.sem(traced.heights)
    np.testing.assert_allclose(traced.lengths, 2 * traced.heights)


def test_tree_lengths_match_msprime():
    origins = np.repeat([0, 5, 11], [12, 3, 5])
    demography = msprime.Demography.isolated_model([0.5] * len(UNEVEN))
    demography.migration_matrix = np.maximum(-UNEVEN.laplacian(), 0)
    trees = msprime.sim_ancestry(
        {0: 12, 5: 3, 11: 5}, demography=demography, ploidy=1, num_replicates=1500, random_seed=1
    )
    theirs = [tree.first().total_branch_length for tree in trees]
    ours = Genealogies(UNEVEN, origins).trace(random_states(np.random.default_rng(0), 10_000)).lengths
    assert stats.ks_2samp(ours, theirs).pvalue > 0.001


def test_nearly_free_migration_gives_the_one_over_k_spectrum():
    counts = copies_of(simulate_genotypes(line(2, 200), np.repeat([0, 1], 3), 20_000)).sum(axis=1)
    expected = 1 / np.arange(1, 12)
    assert stats.chisquare(np.bincount(counts)[1:], expected / expected.sum() * 20_000).pvalue > 0.001


def test_unweighted_markers_have_the_spectrum_of_one_mutation_per_tree():
    trees = msprime.sim_ancestry(4, ploidy=1, num_replicates=4000, random_seed=1)
    branches = np.array([tree.allele_frequency_spectrum(mode="branch", polarised=True) for tree in trees])
    singletons = (branches[:, 1] / branches.sum(axis=1)).mean()
    counts = copies_of(simulate_genotypes(line(2, 200), np.arange(2), 30_000, weighted=False)).sum(axis=1)
    assert singletons - 6 / 11 > 0.025  # Far enough from the weighted share to tell them apart.
    assert np.mean(counts == 1) == pytest.approx(singletons, abs=0.014)


def test_differences_are_proportional_to_coalescence_times():
    demes = np.array([0, 0, 0, 1, 2, 6, 11, 11])
    shares = copies_of(simulate_genotypes(UNEVEN, demes, 60_000)).T / 2
    differences = shares @ (1 - shares).T + (1 - shares) @ shares.T
    ratios = (differences / naive_times(UNEVEN)[np.ix_(demes, demes)])[np.triu_indices(8, 1)]
    np.testing.assert_allclose(ratios, ratios.mean(), rtol=0.04)


def test_rare_genealogies_that_stray_from_the_samples_count_in_full():
    # Within the deme, branches above s of 4 copies have length 1/s, so 2/11 of SNPs would be in three.
    # Each leaves at rate M and is then apart for 1/(2M), which adds 1/2s to both s and 4 - s: 3/11.
    runs = [simulate_genotypes(line(2, 0.001), np.zeros(2, int), 300, seed=seed) for seed in range(5)]
    counts = np.vstack([copies_of(run) for run in runs]).sum(axis=1)
    assert np.mean(counts == 3) == pytest.approx(3 / 11, abs=0.035)


@given(st.lists(st.integers(0, 11), min_size=2, max_size=30), st.sampled_from([0, 0.2]), st.booleans())
def test_every_marker_varies_and_is_common_enough(demes, min_maf, bands):
    genotypes = simulate_genotypes(UNEVEN, np.array(demes), 20, min_maf=min_maf, bands=bands)
    copies = copies_of(genotypes)
    frequency = copies.mean(axis=1) / 2
    assert copies.shape == (20, len(demes))
    assert np.minimum(frequency, 1 - frequency).min() >= max(min_maf - 1e-9, 1e-9)
    assert genotypes.kind == ("bands" if bands else "snp")
    assert not (bands and (copies == 1).any())


def test_a_seed_gives_one_result_on_any_number_of_threads():
    def draw(threads, seed):
        with using(threads):
            return copies_of(simulate_genotypes(lattice(8, 8), np.arange(64), 1500, seed=seed))

    first = draw(1, 5)
    assert np.array_equal(first, draw(3, 5))
    assert not np.array_equal(first, draw(1, 6))


def test_a_crowd_in_one_deme_fits_when_it_floods_its_neighbour():
    lengths = (
        Genealogies(line(2, 2000), np.zeros(3000, int))
        .trace(random_states(np.random.default_rng(0), 200))
        .lengths
    )
    assert lengths.mean() == pytest.approx(2 * np.sum(1 / np.arange(1, 3000)), rel=0.05)


@pytest.mark.parametrize(
    ("habitat", "demes", "options", "reason"),
    [
        (lattice(20, 20, 1000), np.arange(100), {"loci": 10_000_000}, "days of one core"),
        (line(3, 1e9), np.arange(3), {"loci": 1}, "one locus alone"),
        (line(3), np.zeros(100_000, int), {"loci": 100_000}, "too much"),
        (line(3), np.arange(1), {"loci": 5, "bands": True}, "usable marker"),
        (line(5).only(np.arange(5) != 2), np.arange(4), {"loci": 5}, "2 pieces"),
    ],
)
def test_what_cannot_be_simulated_is_refused(habitat, demes, options, reason):
    with pytest.raises(InputError, match=reason):
        simulate_genotypes(habitat, demes, **options)


def test_demes_beyond_the_habitat_never_reach_the_kernel():
    with pytest.raises(ValueError, match="from 0 to 2"):
        Genealogies(line(3), [0, 3])
