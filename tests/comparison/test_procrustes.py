import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial import procrustes as scipy_procrustes
from scipy.spatial.transform import Rotation

import genocarta

import naive
from support import as_map, as_matrix, as_sheet, sample_ids, write_table


def fit(x, y, **options):
    return genocarta.compare(as_map(x), to=as_map(y), **{"permutations": 0} | options).procrustes


def points(n, dims=2, seed=0):
    return np.random.default_rng(seed).normal(size=(n, dims))


@given(st.floats(-179, 179), st.floats(0.01, 100), st.booleans())
def test_recovers_a_known_transformation(degrees, scale, reflect):
    x, turn = points(8), np.exp(1j * np.radians(degrees))
    moved = scale * turn * ((-1 if reflect else 1) * x[:, 0] + 1j * x[:, 1]) + 3 - 2j
    y = np.column_stack([moved.real, moved.imag])
    found = fit(x, y)
    assert (found.t, found.scale, found.reflection) == (pytest.approx(1), pytest.approx(scale), reflect)
    assert found.rotation_degrees == pytest.approx(degrees, abs=1e-6)
    assert found.transform(x) == pytest.approx(y)


@given(st.integers(1, 5), st.integers(1, 5), st.integers(0, 99))
def test_matches_scipy_in_any_dimensions_by_padding_with_zeros(p, q, seed):
    x, y = points(12, p, seed), points(12, q, seed + 100)
    padded = [np.pad(each, ((0, 0), (0, 5 - each.shape[1]))) for each in (x, y)]
    assert pytest.approx(scipy_procrustes(*padded)[2]) == fit(x, y, dims=p, to_dims=q).D


def test_fits_on_the_shared_ids_and_moves_every_point():
    x, ids = points(10), sample_ids(10)
    other = as_map(2 * x[6::-1] + 1, ids[6::-1])
    found = genocarta.compare(as_map(x), to=other, exclude="s000")
    assert (found.procrustes.n, found.procrustes.t) == (6, pytest.approx(1))
    assert found.to_frame()[["x", "y"]].to_numpy() == pytest.approx(2 * x[1:] + 1)
    assert "Agreement is not shared history" in found.summary()


def test_projection_finds_the_best_flat_view():
    x = points(30, 3) * [3, 2, 1]
    y = x @ Rotation.from_rotvec([0.5, 0.3, 0.1]).as_matrix()[:, :2] + 0.5 * points(30, seed=1)
    searches = [
        minimize(lambda turn: -naive.similarity(x @ Rotation.from_rotvec(turn).as_matrix()[:, :2], y), start)
        for start in points(4, 3)
    ]
    found = fit(x, y, dims=3, extra_dims="project", permutations=200)
    assert found.t == pytest.approx(-min(search.fun for search in searches), abs=1e-5)
    assert found.t > fit(x, y, dims=3).t + 0.01
    assert np.square(found.transform(x) - y).sum() / np.square(y - y.mean(axis=0)).sum() == pytest.approx(
        found.D
    )
    assert found.p_value == 1 / 201


def test_a_robust_fit_ignores_wild_points_and_names_them():
    y = points(50)
    x = y + 0.1 * points(50, seed=1)
    x[:5] += 8
    plain, robust = fit(x, y), fit(x, y, robust=True)
    errors = [np.sqrt(np.square(each.transform(x) - y)[5:].sum(axis=1).mean()) for each in (plain, robust)]
    assert errors[1] < 0.16 < 0.6 < errors[0]
    assert robust.robust.outliers == sample_ids(5)
    assert robust.t == plain.t


def test_scale_axes_scales_eigenvectors_and_spares_a_map_of_scores(tmp_path):
    vectors = np.linalg.qr(points(20))[0]
    write_table(
        tmp_path / "a.eigenvec", **{"#IID": sample_ids(20), "PC1": vectors[:, 0], "PC2": vectors[:, 1]}
    )
    scores = as_map(vectors * [1.08, 1.01])
    with pytest.raises(genocarta.InputError, match="needs eigenvalues"):
        genocarta.compare(scores, to=tmp_path / "a.eigenvec", scale_axes=True)
    (tmp_path / "a.eigenval").write_text(f"{1.08**2}\n{1.01**2}\n")
    assert genocarta.compare(scores, to=tmp_path / "a.eigenvec", scale_axes=True).procrustes.t > 1 - 1e-9


def test_rv_matches_its_definition():
    x, y = (each - each.mean(axis=0) for each in (points(15), points(15, seed=1)))
    a, b = x @ x.T, y @ y.T
    rv = genocarta.compare(as_map(x), to=as_map(y)).rv.coefficient
    assert rv == pytest.approx(np.trace(a @ b) / np.sqrt(np.trace(a @ a) * np.trace(b @ b)))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (as_map(points(5)), {"to": as_map(points(4), ["s000", "s001", "x", "y"])}, "shares only 2 IDs"),
        (as_map(points(5)), {"to": as_map(points(3), list("xyz"))}, "none of its IDs"),
        (as_map(np.ones((5, 2))), {"to": as_map(points(5))}, "has no spread"),
        (as_map(points(5)), {}, "nothing to compare"),
        (as_map(points(5)), {"to": as_map(points(5)), "dims": 3}, "--dims 3 asks for more"),
        (as_map(points(5)), {"to": as_map(points(5)), "robust": True}, "only 5 points"),
        (as_map(points(5)), {"samples": as_sheet(points(5)), "exclude": "nobody"}, "'nobody'"),
        (as_matrix(1 - np.eye(4)).to_frame(), {"to": as_map(points(4))}, "distance|matrix"),
    ],
)
def test_impossible_comparisons_name_their_cause(source, options, message):
    with pytest.raises(genocarta.InputError, match=message):
        genocarta.compare(source, **options)
