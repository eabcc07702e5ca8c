import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import fft, linalg

import genocarta
from genocarta.simulation.coalescent import numbered, simulate_genotypes
from genocarta.simulation.migration import with_barrier
from genocarta.simulation.shapes import lattice, line, ring
from genocarta.spatial import expected, regular
from genocarta.spatial.layout import find_layout
from genocarta.spatial.pc_maps import over_sites
from genocarta.spatial.waves import nearest_waves, share_in_span


def decay(distance):
    return np.exp(-distance / 6)


def centred(matrix):
    centring = np.eye(len(matrix)) - 1 / len(matrix)
    return centring @ matrix @ centring


def leading_vectors(covariance, count):
    return np.linalg.eigh(centred(covariance))[1][:, ::-1][:, :count]


def waves_of(values, places):
    ids = numbered("s", len(places))
    points = genocarta.Map(ids=ids, axes=numbered("PC", values.shape[1]), coordinates=values)
    return nearest_waves(over_sites(points, find_layout(ids, places)))


def test_covariances_have_their_named_structure():
    steps = np.arange(5)
    np.testing.assert_allclose(regular.toeplitz_covariance(5, decay), linalg.toeplitz(decay(steps)))
    np.testing.assert_allclose(
        regular.circulant_covariance(5, decay), linalg.circulant(decay(np.array([0, 1, 2, 2, 1])))
    )
    places = lattice(4, 3).positions
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    np.testing.assert_allclose(regular.block_toeplitz_covariance(4, 3, decay), decay(distances))


@given(st.integers(3, 30))
def test_the_fourier_basis_diagonalises_a_circulant(sites):
    basis = regular.fourier_basis(sites)
    turned = basis.T @ regular.circulant_covariance(sites, decay) @ basis
    np.testing.assert_allclose(basis.T @ basis, np.eye(sites - 1), atol=1e-9)
    np.testing.assert_allclose(turned, np.diag(np.diag(turned)), atol=1e-9)


def test_the_cosine_basis_is_the_dct_and_nearly_diagonalises_a_toeplitz():
    basis = regular.cosine_basis(40)
    np.testing.assert_allclose(basis.T, fft.dct(np.eye(40), norm="ortho", axis=0)[1:], atol=1e-12)
    vectors = leading_vectors(regular.toeplitz_covariance(40, decay), 4)
    assert np.square((vectors * basis[:, :4]).sum(axis=0)).min() > 0.9


def test_a_square_gives_gradients_a_saddle_and_a_mound():
    waves = waves_of(
        leading_vectors(regular.block_toeplitz_covariance(12, 12, decay), 4), lattice(12, 12).positions
    )
    assert [wave.shape for wave in waves] == ["gradient", "gradient", "saddle", "mound or ridge"]
    assert min(wave.share for wave in waves) > 0.9


@given(st.floats(0, 6.3))
def test_any_mixture_of_tied_waves_is_wholly_in_them(angle):
    mixture = [[np.cos(angle)], [np.sin(angle)]]
    (square,) = waves_of(regular.cosine_basis(8, 8)[:, :2] @ mixture, lattice(8, 8).positions)
    assert (set(square.orders), square.share) == ({(1, 0), (0, 1)}, pytest.approx(1))
    (around,) = waves_of(regular.fourier_basis(20)[:, 2:4] @ mixture, ring(20).positions)
    assert (around.orders, around.share) == (((2,),), pytest.approx(1))


def test_untied_waves_are_told_apart():
    waves = waves_of(regular.cosine_basis(15, 6)[:, :3], lattice(15, 6).positions)
    assert [wave.orders for wave in waves] == [((1, 0),), ((2, 0),), ((0, 1),)]
    waves = waves_of(regular.cosine_basis(20)[:, [4, 0]], line(20).positions)
    assert [(wave.orders, wave.share) for wave in waves] == [
        (((5,),), pytest.approx(1)),
        (((1,),), pytest.approx(1)),
    ]


def test_scattered_sites_get_waves_along_their_own_axis_and_noise_gets_none():
    rng = np.random.default_rng(0)
    along, across = rng.random((2, 300))
    places = np.column_stack([3 * along, across]) @ [[0.8, 0.6], [-0.6, 0.8]]
    gradient, noise = waves_of(np.column_stack([np.cos(np.pi * along), rng.normal(size=300)]), places)
    assert gradient.orders == ((1, 0),) and gradient.share > 0.98
    assert noise.share < 0.06


@given(st.integers(0, 1000))
def test_reducing_samples_to_places_changes_no_pc(seed):
    habitat = with_barrier(lattice(5, 4, 0.5), [[2.5, 0], [2.5, 3.5]], 0.2)
    demes = np.random.default_rng(seed).integers(20, size=40)
    covariance = expected.stepping_stone_covariance(habitat, demes)
    place = covariance.place
    whole = centred(covariance.between[np.ix_(place, place)] + np.diag(covariance.nugget[place]))
    pairs, shares = expected.expected_pcs(covariance, habitat.positions[demes], 3)
    np.testing.assert_allclose(shares, np.linalg.eigvalsh(whole)[::-1][:3] / np.trace(whole))
    np.testing.assert_allclose(whole @ pairs.vectors, pairs.vectors * shares * np.trace(whole), atol=1e-6)


def test_many_simulated_loci_give_the_expected_pcs():
    habitat = with_barrier(lattice(5, 3, 1), [[2.5, 0], [2.5, 4]], 0.2)
    demes = np.repeat(np.arange(15), np.arange(15) % 3 + 1)
    observed = genocarta.pca(simulate_genotypes(habitat, demes, 30_000), scale="none", no_filter=True, pcs=2)
    covariance = expected.stepping_stone_covariance(habitat, demes)
    pairs, shares = expected.expected_pcs(covariance, habitat.positions[demes], 2)
    np.testing.assert_allclose(observed.ordination.variance_explained, shares, rtol=0.04)
    assert share_in_span(observed.map.coordinates, pairs.vectors).min() > 0.99


def test_pooling_crowded_places_barely_moves_the_pcs(monkeypatch):
    points = np.random.default_rng(0).random((1500, 2)) * [30, 12] + [0, 40]

    def pcs():
        covariance = expected.decay_covariance(points, False, 1000)
        return len(covariance.between), expected.expected_pcs(covariance, points, 2)[0].vectors

    places, exact = pcs()
    monkeypatch.setattr(expected, "MOST_PLACES", 400)
    cells, pooled = pcs()
    assert places == 1500 and 200 < cells <= 400
    assert share_in_span(pooled, exact).min() > 0.98


def test_on_the_papers_design_the_first_two_pcs_are_the_gradients():
    study = genocarta.simulate(
        lattice="31x31", central="15x15", per_deme=10, migration=0.1, loci=1000, unit="population"
    )
    scores = genocarta.pca(study.genotypes).map.coordinates[:, :2]
    gradients = np.cos(np.pi * (study.sheet.coordinates - 8.5) / 15)
    residual = np.linalg.lstsq(gradients, scores)[1]
    assert (1 - residual / np.square(scores).sum(axis=0)).min() >= 0.9
    np.testing.assert_allclose(
        share_in_span(scores, gradients), 1 - residual / np.square(scores).sum(axis=0), atol=1e-4
    )
