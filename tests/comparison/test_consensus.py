import numpy as np
import pytest
from scipy.stats import ortho_group

import genocarta

import naive
from support import as_map, as_sheet, sample_ids

RNG = np.random.default_rng(0)
TRUTH, IDS = RNG.normal(size=(60, 2)), sample_ids(60)


def view(rows, noise, seed, ids=None):
    points = TRUTH[rows] + noise * np.random.default_rng(seed).normal(size=TRUTH[rows].shape)
    return as_map((seed + 1) * points @ ortho_group.rvs(2, random_state=seed) + seed, ids or IDS[rows])


def test_complete_maps_give_the_full_procrustes_mean():
    """For maps of one handedness that is the leading eigenvector of their complex sum of products."""
    shapes = [(TRUTH + noise * RNG.normal(size=TRUTH.shape)) @ [1, 1j] for noise in (0.2, 0.6, 1.2)]
    shapes = [(each - each.mean()) / np.linalg.norm(each - each.mean()) for each in shapes]
    mean = np.linalg.eigh(sum(np.outer(each, each.conj()) for each in shapes))[1][:, -1]
    maps = [as_map(np.column_stack([each.imag, each.real]) * (at + 1)) for at, each in enumerate(shapes)]
    found = genocarta.consensus(maps)
    assert naive.similarity(found.map.coordinates, np.column_stack([mean.real, mean.imag])) > 1 - 1e-9
    assert found.consensus.t_to_consensus == pytest.approx([abs(np.vdot(each, mean)) for each in shapes])
    assert found.consensus.pairwise_t[0, 2] == pytest.approx(abs(np.vdot(shapes[0], shapes[2])))


@pytest.mark.parametrize(("noise", "least"), [(0, 1 - 1e-9), (0.2, 0.97)])
def test_a_chain_of_partly_overlapping_maps_is_pieced_together(noise, least):
    maps = [view(rows, noise, seed) for seed, rows in enumerate([slice(0, 25), slice(35, 60), slice(15, 45)])]
    found = genocarta.consensus(maps)
    assert naive.similarity(found.map.coordinates[found.map.rows_of(IDS)], TRUTH) > least
    assert found.to_dict()["consensus"]["pairwise_t"][0][1] is None


def test_maps_of_different_samples_meet_at_their_groups():
    other_ids = tuple(f"x{name}" for name in IDS)
    sheet = as_sheet(np.zeros((120, 2)), IDS + other_ids, site=np.tile(np.arange(60) // 6, 2))
    maps = [view(slice(None), 0, 1), view(slice(None), 0, 2, other_ids)]
    found = genocarta.consensus(maps, samples=sheet, group_by="site").consensus
    assert (found.n, found.pairwise_t[0, 1]) == (10, pytest.approx(1))


def test_maps_that_cannot_be_joined_are_named():
    with pytest.raises(genocarta.InputError, match="shares only 2 IDs"):
        genocarta.consensus([view(slice(0, 30), 0, 0), view(slice(28, 60), 0, 1)])
    with pytest.raises(genocarta.InputError, match="at least two maps"):
        genocarta.consensus([view(slice(None), 0, 0)])
