"""Two species at the same sites, and the stored null that lets them be compared later."""

import numpy as np
import pytest
from scipy.spatial import procrustes

import genocarta
from genocarta import InputError
from genocarta.spatial.null.stored import FittedNull

from support import as_genotypes, as_sheet, cli, write_plink, write_table

SITES = np.random.default_rng(5).uniform(-1, 1, (25, 2))


def species(sim, name, seed, step=0.0, sites=SITES, **options):
    calls, places = sim.decaying(loci=1500, seed=seed, step=step, places=sites.repeat(2, axis=0))
    return sim.judge(calls, places, tuple(f"{name}{row}" for row in range(len(places))), **options)


def compare(first, second, **options):
    return genocarta.compare(first, to=second, permutations=199, **options)


def test_shared_geography_passes_the_shuffle_but_not_the_null(sim):
    first, second = species(sim, "a", 1), species(sim, "b", 2, sites=SITES[:4:-1])
    result = compare(first, second)
    ours, theirs = (each.map.coordinates[:, :2].reshape(-1, 2, 2).mean(axis=1) for each in (first, second))
    t = np.sqrt(1 - procrustes(ours[:4:-1], theirs)[2])
    assert result.procrustes.t == pytest.approx(t) == result.shared_history.t.observed
    assert result.shared_history.n == 20
    assert result.procrustes.p_value <= 0.01 < 0.05 < result.shared_history.p_value
    assert "no more alike" in result.headline()[1]


def test_a_shared_barrier_is_found(sim):
    result = compare(species(sim, "a", 1, 0.02), species(sim, "b", 2, 0.02))
    assert result.to_dict()["shared_history"]["p_value"] <= 0.05


def test_equal_ids_at_different_sites_do_not_pair(sim):
    result = compare(species(sim, "a", 1), species(sim, "a", 2, sites=SITES[::-1]))
    assert (result.procrustes.level, result.procrustes.n) == ("site", 25)
    assert result.procrustes.t > 0.95


def test_the_same_samples_pair_by_id_on_the_axes_chosen(sim):
    result = compare(species(sim, "a", 1), species(sim, "a", 2), axes="PC2,-PC1,PC3", exclude="a7")
    assert result.shared_history.n == 49
    assert result.shared_history.t.observed == pytest.approx(result.procrustes.t)


def test_groups_pair_by_name_though_their_sites_differ_a_little(sim):
    result = compare(species(sim, "a", 1), species(sim, "a", 2, sites=SITES + 0.03))
    assert result.shared_history.n == 50


@pytest.mark.parametrize("name", ["a", "b"])
def test_studies_with_no_place_in_common_are_refused_whatever_their_ids(sim, name):
    with pytest.raises(InputError, match="only 0 sites in common"):
        compare(species(sim, "a", 1), species(sim, name, 2, sites=SITES + 5))


def test_studies_paired_by_site_honour_strata_and_refuse_groups(sim):
    first, second = species(sim, "a", 1), species(sim, "b", 2)
    places = SITES.repeat(2, axis=0)
    sheet = as_sheet(places, first.map.ids, planar=True, side=places[:, 0] > 0)
    assert compare(first, second, samples=sheet, strata="side").procrustes.strata == 2
    with pytest.raises(InputError, match="paired by site"):
        compare(first, second, samples=sheet, group_by="side")


def test_saved_folders_give_the_same_answer(sim, tmp_path):
    first = species(sim, "a", 1, out=tmp_path / "a", figures=False)
    second = species(sim, "b", 2, out=tmp_path / "b", figures=False)
    fresh, saved = (
        compare(first, second).shared_history,
        compare(tmp_path / "a", tmp_path / "b").shared_history,
    )
    assert saved.t.observed == pytest.approx(fresh.t.observed)
    assert saved.t.range == pytest.approx(fresh.t.range)


def test_genotypes_with_a_sheet_each_on_the_command_line(sim, tmp_path):
    for seed, name in enumerate("ab"):
        calls, places = sim.decaying(loci=500, seed=seed, places=SITES)
        ids = [f"{name}{row}" for row in range(25)]
        write_plink(tmp_path / name, calls, ids)
        write_table(tmp_path / f"{name}.tsv", sample=ids, longitude=places[:, 0], latitude=places[:, 1])
    sides = ["--samples", tmp_path / "a.tsv", "--to", tmp_path / "b.bed", "--to-samples", tmp_path / "b.tsv"]
    done = cli("compare", tmp_path / "a.bed", *sides, "--out", tmp_path / "out")
    assert "than shared geography would make them" in done.stdout
    assert (tmp_path / "out/figures/shared_history.png").exists()


def test_without_sites_there_is_only_the_shuffle(sim):
    first, second = (as_genotypes(sim.decaying(loci=300, seed=seed, places=SITES)[0]) for seed in (1, 2))
    assert "No test for a shared history" in compare(first, second).summary()


VERSION_1 = {
    "format_version": 1,
    "ids": ["a", "b", "c"],
    "locations": [[0.0, 0], [0, 0], [1, 1]],
    "planar": True,
    "spatial": np.array([2, -1, 3], np.float32),
    "nugget": [0.5, 0.5],
    "cell": np.array([0, 0, 1], np.int32),
    "effective_loci": 100.0,
}


def test_format_version_1_stays_readable(tmp_path):
    np.savez(tmp_path / "spatial_null.npz", **VERSION_1)
    null = FittedNull.load(tmp_path)
    assert (null.ids, null.planar, null.sampler.spatial.tolist()) == (
        ("a", "b", "c"),
        True,
        [[2, -1], [-1, 3]],
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "upgrade"),
        ({"cell": [0, 0, 5]}, "not a whole"),
        ({"spatial": [1.0, 2]}, "not a whole"),
        ({"ids": np.array(["a", 1, None], object)}, "not a whole"),
    ],
)
def test_a_newer_or_spoilt_null_is_refused(tmp_path, change, message):
    np.savez(tmp_path / "spatial_null.npz", **(VERSION_1 | change))
    with pytest.raises(InputError, match=message):
        FittedNull.load(tmp_path)


@pytest.mark.parametrize("length", [0, 3, 300])
def test_a_cut_off_null_is_refused(tmp_path, length):
    np.savez(path := tmp_path / "spatial_null.npz", **VERSION_1)
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(InputError, match="not a whole"):
        FittedNull.load(tmp_path)
