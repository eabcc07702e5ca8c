import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

import genocarta
from genocarta.stability.bootstrap import block_weights

import naive
from support import as_genotypes, as_sheet, spatial_calls

BLOCKS, RESAMPLES = 20, 40


def plainly_resampled(calls, places, method):
    """t and the aligned map when the drawn blocks are written out and analysed afresh."""
    target = places - places.mean(axis=0)
    for weights in block_weights(BLOCKS, RESAMPLES, seed=1):
        drawn = calls.repeat(weights.repeat(len(calls) // BLOCKS), axis=0)
        scores = getattr(genocarta, method)(as_genotypes(drawn), pcs=2, no_filter=True).map.coordinates
        scores = scores - scores.mean(axis=0)
        turn, matched = orthogonal_procrustes(scores, target)
        yield naive.similarity(scores, target), scores @ turn * matched / np.square(scores).sum()


@pytest.mark.parametrize(("method", "n_samples"), [("pca", 40), ("pca", 150), ("pca", 1020), ("mds", 150)])
def test_agrees_with_analysing_each_resample_afresh(method, n_samples):
    calls, places = spatial_calls(n_samples, 1000, missing=0.05, strength=0.2)
    sheet = as_sheet(places, planar=True, side=places[:, 0] > 15)
    options = {"method": method, "level": "individual", "no_filter": True, "seed": 1, "permutations": 0}
    found = genocarta.bootstrap(
        as_genotypes(calls), sheet, blocks=BLOCKS, resamples=RESAMPLES, group_by="side", **options
    ).bootstrap
    t, positions = map(np.array, zip(*plainly_resampled(calls, places, method), strict=True))
    assert np.sqrt(np.mean((found.distribution - t) ** 2)) < 0.25 * t.std()
    spread = np.trace(found.samples.covariances, axis1=1, axis2=2)
    assert spread == pytest.approx(positions.var(axis=0, ddof=1).sum(axis=1), rel=0.15)
    west = positions[:, places[:, 0] <= 15].mean(axis=1)
    assert np.trace(found.groups.covariances[0]) == pytest.approx(np.trace(np.cov(west.T)), rel=0.25)
    assert [found.t.upper, found.t.lower] == pytest.approx(
        np.minimum(1, 2 * found.t.estimate - np.quantile(found.distribution, [0.025, 0.975]))
    )
    assert found.rotation_degrees.upper - found.rotation_degrees.lower < 30


def test_too_few_loci_are_refused():
    calls, places = spatial_calls(20, 5)
    with pytest.raises(genocarta.InputError, match="give at least 10 to resample"):
        genocarta.bootstrap(as_genotypes(calls), as_sheet(places))
