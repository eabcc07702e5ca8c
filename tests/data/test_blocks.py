import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genocarta.ordination.distances import Distance

from support import as_dense, as_genotypes

shapes = st.tuples(
    st.integers(1, 150), st.sampled_from([1, 3, 4, 5, 15, 16, 17, 33, 70, 253, 254, 600]), st.integers(0, 999)
)


def random_subset(n_loci, n_samples, seed):
    """Packed genotypes seen through a shuffled subset of samples and a mask of loci, and their calls."""
    rng = np.random.default_rng(seed)
    calls = rng.integers(-1, 3, (n_loci + 5, n_samples + 3))
    samples, keep = rng.permutation(n_samples + 3)[:n_samples], rng.permutation(n_loci + 5) < n_loci
    return as_genotypes(calls).with_samples(samples).with_loci(keep), calls[keep][:, samples]


@pytest.mark.parametrize("store", [lambda genotypes: genotypes, as_dense])
@given(shapes)
def test_every_operation_matches_its_definition(store, shape):
    genotypes, calls = random_subset(*shape)
    (block,), called = store(genotypes).blocks, calls >= 0
    half, counts = np.where(called, calls / 2, 0), block.counts()
    counted = np.unique(counts.locus, return_index=True)[1]
    assert counts.called[counted].tolist() == called.sum(axis=1).tolist()
    assert counts.total[counted].tolist() == half.sum(axis=1).tolist()
    assert counts.carriers[counted].tolist() == (calls > 0).sum(axis=1).tolist()
    assert block.calls().tolist() == called.sum(axis=0).tolist()
    chosen = np.arange(0, calls.shape[1], 2)
    assert np.array_equal(block.joint_calls(chosen), called[:, chosen].T.astype(int) @ called)

    columns = block.standardised(counts.frequency, np.ones(len(counts.locus)))
    per_locus = len(columns) // len(calls)  # A dense block has a column for each of the two alleles.
    z = np.sqrt(2) * (half - counts.frequency[counted, None]) * called
    vectors = np.random.default_rng(0).normal(size=(calls.shape[1], 16)).astype(np.float32)
    assert columns.gram_times(vectors) == pytest.approx(z.T @ z @ vectors, abs=2e-3)
    assert columns.to_array(slice(None))[counted] ** 2 == pytest.approx(z**2 / per_locus, abs=1e-5)
    assert columns.transposed_times(vectors)[counted] == pytest.approx(z @ vectors / per_locus**0.5, abs=1e-3)
    assert columns.squares() == pytest.approx((z * z).sum(axis=0), abs=1e-3)

    labels = np.arange(calls.shape[1]) % 3
    members = labels[:, None] == np.unique(labels)
    pooled = block.pooled(labels, haploid=False)
    assert np.array_equal(pooled.copies[::2], 2 * half @ members)
    assert np.array_equal(pooled.ploidy, 2.0 * called @ members)


@given(st.integers(1, 300), st.floats(0, 0.2), st.integers(0, 999))
def test_runs_of_neighbouring_samples_expand_from_any_offset(n_samples, dropped, seed):
    rng = np.random.default_rng(seed)
    calls, kept = rng.integers(-1, 3, (5, n_samples)), np.flatnonzero(rng.random(n_samples) >= dropped)
    (block,) = as_genotypes(calls).with_samples(kept).blocks
    shares = block.shares_of(np.arange(5), np.zeros(5, int))
    assert np.array_equal(shares, np.where(calls < 0, np.nan, calls / 2)[:, kept], equal_nan=True)


@pytest.mark.parametrize("shape", [(1, 3), (65, 9), (300, 513), (70, 1030), (20_000, 12)])
def test_mismatches_either_side_of_a_word_a_strip_and_a_block(shape):
    genotypes, calls = random_subset(*shape, seed=1)
    state = [(calls == copies).astype(float) for copies in range(3)]
    differing = sum(abs(a - b) / 2 * state[a].T @ state[b] for a in range(3) for b in range(3))
    for stored in (genotypes, as_dense(genotypes)):
        joint, mismatches = Distance("allele-sharing").sums(stored)
        assert np.array_equal(joint, sum(state).T @ sum(state))
        assert np.array_equal(mismatches, differing)


def test_counts_do_not_overflow_in_the_longest_block():
    calls = np.tile([2, 2, 0, 0, 0, -1], (16_384, 1))
    joint, mismatches = Distance("allele-sharing").sums(as_genotypes(calls))
    assert (mismatches[0].tolist(), joint[0].tolist()) == ([0, 0, *[16_384] * 3, 0], [*[16_384] * 5, 0])


def test_segments_cover_the_loci_once_in_order():
    genotypes = as_genotypes(np.zeros((103, 4), int)).with_loci(np.arange(103) % 10 > 0)
    runs = [np.flatnonzero(run.held()) for run in genotypes.segments(7)]
    assert np.concatenate(runs).tolist() == np.flatnonzero(genotypes.held()).tolist()
    assert {len(run) for run in runs} == {13, 14}
