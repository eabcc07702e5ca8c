"""Each step against its definition, worked the slow way."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm
from scipy.optimize import lsq_linear

from genocarta.spatial.null.draws import Sampler
from genocarta.spatial.null.effective_loci import loci_behind
from genocarta.spatial.null.excess import Yardstick
from genocarta.spatial.null.fit import bounded_solution, final_fit, pilot_fit
from genocarta.spatial.null.hints import few_samples
from genocarta.spatial.null.misplaced import errors_within
from genocarta.spatial.null.model import Family, Model, noise_by_site
from genocarta.spatial.null.panel import choose_panel
from genocarta.spatial.null.similarity import facing
from genocarta.spatial.null.space import Space, anisotropy_of

from support import sample_ids


def space_at(places, planar=True):
    return Space.of(sample_ids(len(places)), places, planar=planar)


def a_model(n=30, stretch=(0, 0), noise=None, seed=0):
    family = Family.at(
        space_at(np.random.default_rng(seed).random((n, 2))), np.ones(n) if noise is None else noise
    )
    weights = np.resize([0.5, 0, 0.3, 0, 0, 1, 0], len(family.curves(np.zeros(2))))
    return Model(family=family, nugget=0.4, weights=weights, stretch=np.array(stretch, float))


def covariance_of(model):
    centring = np.eye(len(model.spatial)) - 1 / len(model.spatial)
    return centring @ (model.spatial + model.nugget * np.diag(model.family.noise)) @ centring


@given(st.floats(-0.5, 0.5), st.floats(-0.5, 0.5))
def test_stretched_distances_use_the_matrix_exponential(first, second):
    places = np.random.default_rng(0).random((6, 2))
    moved = places @ expm(np.array([[first, second], [second, -first]]))
    found = space_at(places).distances(stretch=np.array([first, second]))
    assert found == pytest.approx(np.linalg.norm(moved[:, None] - moved, axis=-1))


def test_distances_on_the_earth_are_chords_across_the_date_line():
    distances = space_at(np.array([[170, 0], [-170, 0], [0, 90.0]]), planar=False).distances()
    assert distances[0] == pytest.approx([0, 2 * np.sin(np.radians(10)), np.sqrt(2)])


@pytest.mark.parametrize(("stretch", "degrees"), [((0.3, 0), 0), ((-0.3, 0), 90), ((0, -0.3), 45)])
def test_the_axis_of_anisotropy_is_where_distance_counts_least(stretch, degrees):
    turns = np.radians(np.arange(180))
    places = np.vstack([[0, 0], np.column_stack([np.sin(turns), np.cos(turns)])])
    reach = space_at(places).distances(stretch=np.array(stretch))[0, 1:]
    found = anisotropy_of(np.array(stretch, float))
    assert found.axis_degrees == pytest.approx(degrees) == reach.argmin()
    assert found.ratio == pytest.approx(reach.max() / reach.min())


@pytest.mark.parametrize("noise", [None, 1 / np.arange(1, 31)])
def test_precision_is_the_pseudo_inverse(noise):
    model = a_model(noise=noise)
    assert model.precision() == pytest.approx(np.linalg.pinv(covariance_of(model), 1e-10), abs=1e-8)


@pytest.mark.parametrize("noise", [None, 1 / np.arange(1, 31)])
def test_the_fit_recovers_a_model_from_its_own_covariance(noise):
    truth = a_model(stretch=(0.2, -0.1), noise=noise)
    matrix = covariance_of(truth)
    fitted = final_fit(pilot_fit(truth.family, matrix), matrix, edge=1.2)
    assert fitted.stretch == pytest.approx(truth.stretch, abs=0.01)
    assert covariance_of(fitted) == pytest.approx(matrix, abs=0.01)


@given(st.integers(0, 1000))
def test_bounded_least_squares_match_scipy(seed):
    rng, lowest = np.random.default_rng(seed), np.array([0.1, 0, 0, 0, 0, -np.inf])
    design, wanted = rng.standard_normal((20, 6)) + 2, rng.standard_normal(20)
    expected = lsq_linear(design, wanted, (lowest, np.inf), method="bvls").x
    assert bounded_solution(design.T @ design, design.T @ wanted, lowest) == pytest.approx(expected, abs=1e-6)


def test_the_cap_keeps_a_departure_out_of_the_fit():
    truth = a_model(60)
    batch = np.random.default_rng(1).choice([-1, 1], 60)
    matrix = covariance_of(truth) + np.outer(batch, batch)
    pilot = pilot_fit(truth.family, matrix)
    true, uncapped, capped = (
        batch @ it.precision() @ batch for it in (truth, pilot, final_fit(pilot, matrix, 1.2))
    )
    assert uncapped < true / 2
    assert capped == pytest.approx(true, rel=0.1)


@pytest.mark.parametrize("loci", [40, 300, 5000])
def test_effective_loci_of_independent_noise(loci):
    halves = np.random.default_rng(loci).standard_normal((2, 150, loci // 2))
    first, second = (half @ half.T / half.shape[1] for half in halves)
    assert loci_behind((first - second) / 2) == pytest.approx(loci, rel=0.15)


@pytest.mark.parametrize("loci", [20, 200])
def test_draws_match_pca_of_gaussian_loci(loci):
    model, rng = a_model(), np.random.default_rng(0)
    draws = Sampler.of(model, np.arange(30), loci).draws(3, np.random.SeedSequence(0), 400)
    data = rng.multivariate_normal(np.zeros(30), covariance_of(model), (400, loci), method="eigh")
    naive = np.square(np.linalg.svd(data, compute_uv=False)[:, :3]) / loci
    assert np.mean([draw.eigenvalues for draw in draws], axis=0) == pytest.approx(
        naive.mean(axis=0), rel=0.04
    )
    assert np.square(draws[0].cells).sum(axis=0) == pytest.approx(draws[0].eigenvalues)


def test_draws_by_cell_match_pca_of_every_sample():
    model, rng = a_model(), np.random.default_rng(0)
    cell = np.arange(30).repeat(rng.integers(1, 20, 30))
    sampler = Sampler.of(model, cell, 100)
    draws = sampler.draws(8, np.random.SeedSequence(0))
    data = rng.multivariate_normal(np.zeros(30), sampler.spatial, (30, 100), method="eigh")[..., cell]
    data += rng.normal(0, np.sqrt(model.nugget), data.shape)
    naive = np.square(np.linalg.svd(data - data.mean(axis=2, keepdims=True), compute_uv=False)[:, :8]) / 100
    assert np.mean([draw.eigenvalues for draw in draws], axis=0) == pytest.approx(
        naive.mean(axis=0), rel=0.07
    )
    assert np.square(sampler.scores(draws[0], 8)).sum(axis=0) == pytest.approx(draws[0].eigenvalues, rel=0.1)


@pytest.mark.parametrize("removed", [0, 0.8])
@pytest.mark.parametrize("times", [1, 3])
def test_the_excess_is_the_factor_on_the_spatial_covariance(removed, times):
    model = a_model()
    larger = Model(
        family=model.family, nugget=model.nugget, weights=times * model.weights, stretch=model.stretch
    )
    values, vectors = (each[..., -4:] for each in np.linalg.eigh(covariance_of(larger)))
    yardstick = Yardstick(model, model.nugget * (1 - removed), removed)
    scores = yardstick.without_nugget(vectors * np.sqrt(values), model.nugget / values)
    assert yardstick.excess(scores, band=np.ones(4), noisiness=np.zeros(4)) == pytest.approx(times)


def test_freeing_samples_names_those_that_stand_out():
    model = a_model()
    values, vectors = np.linalg.eigh(covariance_of(model))
    smooth, precision = vectors[:, -1] * np.sqrt(values[-1]), model.precision()
    spiked, rough = smooth + 4 * np.isin(np.arange(30), [3, 17]), smooth + np.resize([1, -1], 30)
    assert sorted(few_samples(precision, spiked, spiked @ precision @ spiked - 1)) == [3, 17]
    assert few_samples(precision, rough, rough @ precision @ rough - 1) == ()


@pytest.mark.parametrize("noise", [None, 1 / np.arange(1, 13)])
def test_errors_match_kriging_without_the_sample(noise):
    model, data = a_model(12, noise=noise), np.random.default_rng(0).standard_normal((12, 50))
    errors, total = (
        errors_within(data @ data.T / 50, model),
        model.spatial + model.nugget * np.diag(model.family.noise),
    )
    for sample, site in np.ndindex(12, 12):
        rest = np.delete(np.arange(12), sample)
        system = np.block([[total[np.ix_(rest, rest)], np.ones((11, 1))], [np.ones(11), 0]])
        weights = np.linalg.solve(system, np.append(model.spatial[rest, site], 1))[:-1]
        assert errors[sample, site] == pytest.approx(np.mean(np.square(data[sample] - weights @ data[rest])))


def test_only_tied_expected_axes_turn_to_face_the_observed():
    axes = np.linalg.qr(np.random.default_rng(0).standard_normal((20, 4)))[0]
    observed = axes @ np.array([[0.6, 0.8, 0, 0], [0.8, -0.6, 0, 0], [0, 0, -0.6, 0.8]]).T
    faced = facing(axes * np.sqrt([9, 9, 1.1, 1.01]), observed, nugget=1)
    assert faced[:, :2] == pytest.approx(3 * observed[:, :2])
    assert faced[:, 2] == pytest.approx(-np.sqrt(1.1) * axes[:, 2])


def test_a_site_has_its_own_noise_only_with_enough_samples():
    site = np.repeat([0, 1, 2, 3], [5, 5, 5, 2])
    noise = noise_by_site(np.diag(np.array([1, 1.5, 1, 1.8])[site]), site)
    assert noise == pytest.approx(np.array([1, 1.5, 1, 1])[site])


@given(st.integers(0, 1000))
def test_the_panel_covers_the_sites_whatever_the_row_order(seed):
    rng = np.random.default_rng(seed)
    places = np.array(list(np.ndindex(4, 3)), float).repeat([60, *[5] * 11], axis=0)
    scores, order = rng.uniform(-1, 1, (115, 2)), rng.permutation(115)
    scores[7, 1] = 100
    space = space_at(places)
    panel = choose_panel(space, scores, 36)
    assert np.bincount(space.site[panel.rows]).tolist() == [3] * 12
    assert 7 in panel.rows
    assert (places[panel.rows[panel.stand_in]] == places).all()
    assert (order[choose_panel(space.with_samples(order), scores[order], 36).rows] == panel.rows).all()
