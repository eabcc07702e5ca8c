from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist, squareform
from scipy.stats import pearsonr, spearmanr

import genocarta
from genocarta.comparison.arrangements import arrange

import naive
from support import as_map, as_matrix, as_sheet, sample_ids

SITES = np.repeat(np.arange(5), [1, 4, 2, 3, 2])


def points(n, seed=0):
    return np.random.default_rng(seed).normal(size=(n, 2))


def apart(x):
    return cdist(x, x)


def mantel_r(a, b):
    return pearsonr(squareform(a), squareform(b))[0]


def test_few_arrangements_are_all_tried():
    x, y = points(6), points(6, 1)
    found = genocarta.compare(as_map(x), to=as_map(y)).procrustes
    assert (found.exact, found.permutations) == (True, 720)
    assert found.p_value == naive.exact_p(lambda order: naive.similarity(x, y[order]), 6)
    mantel = genocarta.mantel(as_matrix(apart(x)), to=as_matrix(apart(y))).mantel
    assert mantel.p_value == naive.exact_p(lambda order: mantel_r(apart(x), apart(y[order])), 6)


def test_samples_of_one_site_are_permuted_together_whatever_their_number():
    x, places = points(len(SITES)), points(5, 1)
    sheet = as_sheet(places[SITES], planar=True)
    found = genocarta.compare(as_map(x), samples=sheet, level="individual").procrustes
    assert (found.n, found.permuted) == (12, 5)
    assert found.p_value == naive.exact_p(lambda order: naive.similarity(x, places[order][SITES]), 5)
    assert genocarta.compare(as_map(x), to=as_map(places[SITES])).procrustes.p_value == found.p_value
    assert genocarta.compare(as_map(places[SITES]), to=as_map(x)).procrustes.permuted == 5
    expected = naive.exact_p(lambda order: mantel_r(apart(x), apart(places[order][SITES])), 5)
    for target in ({"samples": sheet}, {"to": as_matrix(apart(places[SITES]))}):
        assert genocarta.mantel(as_matrix(apart(x)), **target).mantel.p_value == expected


def test_strata_keep_each_site_in_its_region():
    x, y, region = points(7), points(7, 1), np.array([0, 1, 0, 1, 1, 0, 1])
    sheet = as_sheet(y, planar=True, region=region)

    def stays(order):
        return (region[list(order)] == region).all()

    found = genocarta.compare(as_map(x), samples=sheet, strata="region").procrustes
    assert (found.permutations, found.strata) == (144, 2)
    assert found.p_value == naive.exact_p(lambda order: naive.similarity(x, y[order]), 7, stays)
    mantel = genocarta.mantel(as_matrix(apart(x)), samples=sheet, strata="region").mantel
    assert mantel.p_value == naive.exact_p(lambda order: mantel_r(apart(x), apart(y[order])), 7, stays)
    tried = arrange(np.tile(region, 4), 50, seed=0)
    assert len({tuple(np.tile(region, 4)[order]) for order in [*tried.left, *tried.right]}) == 1


def test_a_site_in_two_strata_is_refused():
    sheet = as_sheet(points(5)[SITES], planar=True, sex=np.arange(12) % 2)
    with pytest.raises(genocarta.InputError, match="different strata"):
        genocarta.compare(as_map(points(12)), samples=sheet, strata="sex")


@pytest.mark.parametrize("permutations", [0, 1, 2, 99, 100, 1000])
def test_exactly_the_arrangements_asked_for_are_tried(permutations):
    found = genocarta.compare(as_map(points(20)), to=as_map(points(20)), permutations=permutations).procrustes
    assert len(found.null_distribution) == permutations
    assert found.p_value == (1 / (permutations + 1) if permutations else None)


def test_random_arrangements_estimate_the_exact_p_with_the_usual_error():
    x, y = as_map(points(8)), as_map(points(8) + 1.5 * points(8, 1))
    exact = genocarta.compare(x, to=y, permutations=50_000).procrustes.p_value
    estimates = [
        genocarta.compare(x, to=y, permutations=399, seed=seed).procrustes.p_value for seed in range(200)
    ]
    error = np.sqrt(exact * (1 - exact) / 400)
    assert np.mean(estimates) == pytest.approx(exact, abs=1 / 400 + 3 * error / np.sqrt(200))
    assert np.std(estimates) == pytest.approx(error, rel=0.2)


def test_sites_that_differ_for_no_geographic_reason_are_rejected_one_time_in_twenty():
    rng, site = np.random.default_rng(0), np.repeat(np.arange(6), 15)
    rejected = 0
    for _ in range(400):
        x = rng.normal(size=(6, 2))[site] + 0.3 * rng.normal(size=(90, 2))
        sheet = as_sheet(rng.uniform(30, 40, (6, 2))[site])
        rejected += genocarta.compare(as_map(x), samples=sheet).procrustes.p_value <= 0.05
    assert 9 <= rejected <= 33


def jittered_populations(rng, jitter):
    """Six populations that differ for no geographic reason, with a GPS fix for each sample."""
    site = np.repeat(np.arange(6), 15)
    genetic = rng.normal(size=(6, 2))[site] + 0.3 * rng.normal(size=(90, 2))
    return genetic, rng.uniform(30, 40, (6, 2))[site] + jitter * rng.normal(size=(90, 2)), site


@pytest.mark.parametrize(
    ("jitter", "options"),
    [
        (0.01, {}),
        (0.05, {}),
        (0.15, {}),
        (0.4, {"named": True}),
        (2, {"group_by": "pop", "level": "individual"}),
    ],
)
def test_a_gps_fix_for_each_sample_does_not_pass_for_many_sites(jitter, options):
    rng, options, rejected = np.random.default_rng(1), dict(options), 0
    column = "pop" if options.pop("named", False) else None
    for _ in range(150):
        genetic, places, site = jittered_populations(rng, jitter)
        sheet = replace(as_sheet(places, pop=site), population_column=column)
        found = genocarta.compare(as_map(genetic), samples=sheet, permutations=199, **options)
        rejected += found.procrustes.p_value <= 0.05
    assert rejected <= 15


@pytest.mark.parametrize("shape", [(1, 1), (1, 0.001)])
@pytest.mark.parametrize("n", [12, 60, 400])
def test_scattered_sites_are_not_taken_for_clusters(n, shape):
    merged = 0
    for seed in range(20):
        sheet = as_sheet(np.random.default_rng(seed).random((n, 2)) * shape, planar=True)
        found = genocarta.compare(as_map(points(n)), samples=sheet, permutations=9).procrustes
        merged += found.permuted < found.n
    assert merged <= 2


def test_either_side_or_the_sheet_can_say_which_samples_go_together():
    genetic, places, site = jittered_populations(np.random.default_rng(0), 0)
    names = replace(as_sheet(np.full((90, 2), np.nan), pop=site), population_column="pop")
    noisy = places + 0.1 * points(90)
    for first, second, sheet in [(places, genetic, None), (genetic, places, names), (genetic, noisy, names)]:
        matrices = as_matrix(apart(first)), as_matrix(apart(second))
        assert genocarta.mantel(matrices[0], to=matrices[1], samples=sheet).mantel.permuted == 6
        assert genocarta.compare(as_map(first), to=as_map(second), samples=sheet).procrustes.permuted == 6


def test_two_distant_clusters_get_a_warning_and_can_be_tested_within():
    side = np.arange(20) % 2
    places = 0.3 * points(20) + 20 * side[:, None]
    sheet = as_sheet(places, planar=True, side=side)
    assert "only two clusters" in genocarta.compare(as_map(places), samples=sheet).warnings[0]
    within = genocarta.compare(as_map(places), samples=sheet, strata="side").procrustes
    assert within.permuted == within.n and within.p_value < 0.01


def test_the_approximate_p_is_near_the_truth_and_given_only_beyond_the_permutations():
    x, y = as_map(points(30)), as_map(points(30) + 1.35 * points(30, 1))
    many, few = (genocarta.compare(x, to=y, permutations=count) for count in (1_000_000, 1000))
    assert many.procrustes.exceedances > 0 and many.procrustes.p_approximate is None
    assert 1 / 5 < few.procrustes.p_approximate / many.procrustes.p_value < 5
    assert "Approximate P" in few.summary()


@pytest.mark.parametrize(("correlation", "definition"), [("pearson", pearsonr), ("spearman", spearmanr)])
def test_mantel_r_is_over_all_pairs_joined_by_id(correlation, definition):
    a, ids = apart(points(40)).round(1), sample_ids(40)
    places = np.random.default_rng(1).uniform(-60, 60, (20, 2)).repeat(2, axis=0)
    km = np.array([naive.haversine_km(places, place[None]) for place in places])
    expected = definition(squareform(a), squareform(km.round(6), checks=False))[0]
    for target in (
        {"samples": as_sheet(places[::-1], ids[::-1])},
        {"to": as_matrix(km[::-1, ::-1].round(6), ids[::-1])},
    ):
        found = genocarta.mantel(as_matrix(a), correlation=correlation, **target).mantel
        assert (found.r, found.permuted) == (pytest.approx(expected), 20)


def test_the_order_of_rows_and_the_threads_do_not_change_p():
    x, y, ids = points(60), points(60, 1), sample_ids(60)
    results = [
        (
            genocarta.compare(as_map(x[rows], ids[rows]), to=as_map(y), threads=threads).procrustes.p_value,
            genocarta.mantel(
                as_matrix(apart(x[rows]), ids[rows]), to=as_matrix(apart(y)), threads=threads
            ).mantel.p_value,
        )
        for rows, threads in ((slice(None), 1), (slice(None, None, -1), 3))
    ]
    assert results[0] == results[1]
