import numpy as np
import pytest
from scipy.spatial.distance import cdist

import genocarta

import naive
from support import as_genotypes, as_matrix, spatial_calls


def city_blocks(n):
    points = np.random.default_rng(n).random((n, 4)) * [4, 3, 2, 1]
    return cdist(points, points, "cityblock")


def test_recovers_points_from_their_distances():
    points = np.random.default_rng(0).normal(size=(15, 3))
    found = genocarta.mds(cdist(points, points))
    assert found.map.axes == ("MDS1", "MDS2", "MDS3")
    assert cdist(found.map.coordinates, found.map.coordinates) == pytest.approx(cdist(points, points))
    assert found.ordination.negative_share == 0


@pytest.mark.parametrize("n", [30, 1100])
def test_eigenvalues_and_negative_share_match_the_whole_spectrum(n):
    spectrum = np.linalg.eigvalsh(naive.gower(city_blocks(n)))[::-1]
    found = genocarta.mds(as_matrix(city_blocks(n)), pcs=4).ordination
    assert found.eigenvalues == pytest.approx(spectrum[:4], rel=1e-6)
    share = -spectrum[spectrum < 0].sum() / np.abs(spectrum).sum()
    assert found.negative_share == pytest.approx(share, rel=1e-9 if n == 30 else 0.25)


@pytest.mark.parametrize("correction", ["lingoes", "cailliez"])
def test_corrections_add_the_least_constant_that_leaves_no_negative_eigenvalue(correction):
    d = city_blocks(25)
    if correction == "lingoes":
        constant = -np.linalg.eigvalsh(naive.gower(d))[0]
        mended = np.sqrt(d**2 + 2 * constant * (1 - np.eye(25)))
    else:  # Cailliez (1983) finds it as an eigenvalue of this matrix.
        blocks = [[0 * d, 2 * naive.gower(d)], [-np.eye(25), -4 * naive.gower(np.sqrt(d))]]
        constant = np.linalg.eigvals(np.block(blocks)).real.max()
        mended = d + constant * (1 - np.eye(25))
    found = genocarta.mds(as_matrix(d), correction=correction).ordination
    assert found.correction_constant == pytest.approx(constant, rel=1e-6)
    assert found.eigenvalues == pytest.approx(np.linalg.eigvalsh(naive.gower(mended))[::-1][:10], rel=1e-6)


def test_genotypes_and_their_written_distances_give_one_map(tmp_path):
    genotypes = as_genotypes(spatial_calls(20, 300, missing=0.1)[0])
    direct, distances = genocarta.mds(genotypes), genocarta.distance(genotypes, out=tmp_path)
    for source in (distances, tmp_path / "distances.tsv"):
        assert genocarta.mds(source).map.coordinates == pytest.approx(direct.map.coordinates, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,a,b,c\na,0,1,2\nb,1,0,3\nc,2,9,0\n", {}, "b.*c|c.*b"),
        ("id,a,b,c\na,0,1,NA\nb,1,0,3\nc,NA,3,0\n", {}, "missing|no distance"),
        ("id,a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n", {"metric": "nei"}, "--metric does not apply"),
        ("id,a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n", {"exclude": "a"}, "only 2 points"),
    ],
)
def test_a_matrix_that_cannot_be_scaled_names_the_cause(tmp_path, text, options, message):
    (tmp_path / "d.csv").write_text(text)
    with pytest.raises(genocarta.InputError, match=message):
        genocarta.mds(tmp_path / "d.csv", **options)
