import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import airy

import genocarta
from genocarta.ordination.tracy_widom import upper_tail

import naive
from support import as_dense, as_genotypes, as_sheet, sample_ids, spatial_calls, write_plink, write_vcf


def pca(calls, **options):
    return genocarta.pca(as_genotypes(calls), **options)


@pytest.mark.parametrize("missing", ["pairwise", "mean"])
@pytest.mark.parametrize("scale", ["binomial", "patterson", "unit", "none"])
@pytest.mark.parametrize("store", [lambda genotypes: genotypes, as_dense])
def test_matches_the_definition(scale, missing, store):
    calls, _ = spatial_calls(40, 600, missing=0.2)
    found = genocarta.pca(store(as_genotypes(calls)), scale=scale, missing=missing, no_filter=True)
    matrix = naive.covariance(naive.variable(calls), scale, missing)
    expected = naive.scores(matrix, 10)
    assert found.ordination.eigenvalues == pytest.approx((expected**2).sum(axis=0), rel=1e-5)
    assert np.abs(found.map.coordinates[:, :2]) == pytest.approx(np.abs(expected[:, :2]), abs=1e-5)
    assert found.ordination.variance_explained == pytest.approx(found.ordination.eigenvalues / matrix.trace())


def masked(calls, pattern):
    """Half the calls of the first quarter of the samples: each sample's own half, or the same half."""
    quarter, calls = calls.shape[1] // 4, calls.copy()
    gaps = np.random.default_rng(1).random((len(calls), quarter if pattern == "random" else 1)) < 0.5
    calls[:, :quarter][np.broadcast_to(gaps, (len(calls), quarter))] = -1
    return calls


@pytest.mark.parametrize("pattern", ["none", "random", "batch"])
def test_iteration_matches_the_whole_matrix(pattern):
    calls, _ = spatial_calls(1200, 2000)
    calls = calls if pattern == "none" else masked(calls, pattern)
    found, expected = pca(calls, no_filter=True, pcs=2), naive.scores(naive.covariance(calls))
    assert found.ordination.residuals is not None
    assert found.ordination.eigenvalues == pytest.approx((expected**2).sum(axis=0), rel=1e-3)
    assert naive.similarity(found.map.coordinates, expected) > 0.9999


@pytest.mark.parametrize("pattern", ["random", "batch"])
@pytest.mark.parametrize("n_samples", [100, 10_000])
def test_half_missing_samples_keep_their_distance_from_the_centre(n_samples, pattern):
    calls, _ = spatial_calls(n_samples, 1500)
    whole, patchy = (
        pca(each, pcs=2).map.coordinates[: n_samples // 4] for each in (calls, masked(calls, pattern))
    )
    assert np.linalg.norm(patchy) / np.linalg.norm(whole) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("n_samples", [50, 1100])
def test_the_coding_and_order_of_the_calls_change_nothing(n_samples):
    calls, _ = spatial_calls(n_samples, 1200, missing=0.05)
    rng, ids = np.random.default_rng(2), sample_ids(n_samples)
    order, swap = rng.permutation(n_samples), rng.random((len(calls), 1)) < 0.5
    base = pca(calls, pcs=2, threads=1).map
    assert np.array_equal(pca(calls, pcs=2, threads=3).map.coordinates, base.coordinates)
    for other in (
        as_genotypes(np.where(swap & (calls >= 0), 2 - calls, calls)),
        as_genotypes(rng.permutation(calls)),
        as_genotypes(calls[:, order], [ids[row] for row in order]),
        as_dense(as_genotypes(calls)),
    ):
        found = genocarta.pca(other, pcs=2).map
        assert found.coordinates[found.rows_of(ids)] == pytest.approx(base.coordinates, abs=1e-5)


def test_plink_and_vcf_agree_and_one_triallelic_site_hardly_matters(tmp_path):
    calls, _ = spatial_calls(30, 3000, missing=0.05)
    cells = ["1", "9999999", ".", "A", "G,T", ".", ".", ".", "GT", *["0/1", "1/2", "2/2"] * 10]
    bed, vcf, mixed = (
        genocarta.pca(path)
        for path in (
            write_plink(tmp_path / "a", calls),
            write_vcf(tmp_path / "a.vcf", calls),
            write_vcf(tmp_path / "b.vcf", calls, extra_lines=["\t".join(cells)]),
        )
    )
    assert vcf.map.coordinates == pytest.approx(bed.map.coordinates, abs=1e-6)
    assert mixed.loci.used == vcf.loci.used + 1
    assert mixed.ordination.eigenvalues == pytest.approx(vcf.ordination.eigenvalues, rel=1e-3)


@pytest.mark.parametrize("function", [genocarta.pca, genocarta.mds])
def test_nearly_empty_samples_shape_no_axis_but_land_where_they_belong(function):
    placed, true = [], []
    for seed in range(4):
        calls, _ = spatial_calls(90, 8000, strength=0.15, seed=seed)
        sparse = calls.copy()
        sparse[:, :10][np.random.default_rng(3).random((len(calls), 10)) < 0.85] = -1
        sparse[:, 10] = -1
        found, whole = function(as_genotypes(sparse), pcs=2), function(as_genotypes(calls), pcs=2).map
        without = function(as_genotypes(calls), pcs=2, exclude=list(sample_ids(11)))
        assert (found.samples.used, found.samples.placed, found.samples.set_aside) == (79, 10, 1)
        assert found.ordination.eigenvalues == pytest.approx(without.ordination.eigenvalues)
        fit = genocarta.compare(found, to=whole, exclude=list(sample_ids(10)), permutations=0).procrustes
        placed.append(fit.transform(found.map.coordinates[:10]))
        true.append(whole.coordinates[:10])
    assert np.linalg.norm(np.subtract(placed, true)) < 0.35 * np.linalg.norm(true)
    assert np.vdot(placed, true) / np.vdot(true, true) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("function", [genocarta.pca, genocarta.mds])
@pytest.mark.parametrize("n_samples", [40, 1100])
def test_merged_panels_that_share_almost_no_loci_stop_the_run(function, n_samples):
    calls, _ = spatial_calls(n_samples, 2020)
    calls[:1000, : n_samples // 2] = calls[1020:, n_samples // 2 :] = -1
    with pytest.raises(genocarta.InputError, match="two groups of samples share almost no loci"):
        function(as_genotypes(calls))


def test_rare_alleles_and_sex_chromosomes_are_set_aside_and_counted(tmp_path):
    calls, _ = spatial_calls(40, 100, strength=0.05)
    calls[:10], calls[10:12] = 0, -1
    calls[5:10, 0] = 2
    bed = write_plink(tmp_path / "a", calls, chromosomes=["23"] * 80 + ["chrX"] * 15 + ["MT"] * 5)
    loci = genocarta.pca(bed).loci
    assert (loci.read, loci.used, list(loci.set_aside.values())) == (100, 68, [20, 2, 5, 5])
    assert genocarta.pca(bed, all_chromosomes=True).loci.used == 88
    assert genocarta.pca(bed, no_filter=True).loci.used == 93


def test_populations_are_ordinated_by_their_unscaled_frequencies():
    calls, places = spatial_calls(60, 300, per_site=6)
    sheet = as_sheet(places, site=np.arange(60) // 6)
    found = genocarta.pca(as_genotypes(calls), samples=sheet, group_by="site", unit="population")
    means = calls.reshape(300, 10, 6).mean(axis=2)
    assert found.map.ids == tuple("0123456789")
    assert (
        naive.similarity(found.map.coordinates[:, :2], naive.scores(naive.covariance(means, "none")))
        > 1 - 1e-9
    )


@pytest.mark.parametrize(("statistic", "p_value"), [(0.9793, 0.05), (2.0234, 0.01), (3.2724, 0.001)])
def test_tracy_widom_tail_matches_published_percentiles(statistic, p_value):
    assert upper_tail(statistic) == pytest.approx(p_value, rel=2e-3)


@pytest.mark.parametrize("statistic", [8, 20, 60])
def test_the_far_tail_is_half_the_integral_of_airys_function(statistic):
    tail = quad(lambda x: airy(x)[0] / 2, statistic, statistic + 10, epsabs=0)[0]
    assert upper_tail(statistic) / tail == pytest.approx(1, rel=1e-6)


def test_tracy_widom_finds_two_gradients_and_no_more():
    tests = pca(spatial_calls(80, 3000, strength=0.1)[0]).ordination.tracy_widom
    assert [test.p_value < 0.001 for test in tests[:4]] == [True, True, False, False]
