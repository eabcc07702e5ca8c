"""The spatial null as users meet it, on simulated studies whose truth is known."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import genocarta
from genocarta import InputError

from support import (
    as_genotypes,
    as_matrix,
    as_sheet,
    cli,
    sample_ids,
    spatial_calls,
    write_plink,
    write_sheet,
)


def worst(result):
    return max(result.spatial_null.components, key=lambda each: each.excess)


def excesses(result):
    return [each.excess for each in result.spatial_null.components]


def test_distance_decay_alone_is_not_flagged(plain):
    null = plain[2].spatial_null
    assert [each.verdict for each in null.components[:3]] == ["consistent with distance decay"] * 3
    assert max(excesses(plain[2])) < 1.2
    assert null.misplaced == ()
    assert null.effective_loci == pytest.approx(3000, rel=0.2)
    assert null.anisotropy.ratio < 1.1
    assert null.expected_t.range[0] < null.expected_t.observed < null.expected_t.range[1]
    assert null.t_with_expected_map.observed > 0.98
    assert "does not show that nothing else happened" in plain[2].headline()[0]


def test_no_structure_is_noise(sim):
    null = sim.judge(*sim.decaying(strength=0)).spatial_null
    assert {each.verdict for each in null.components} == {"noise"}
    assert null.expected_t.median < 0.4


@pytest.mark.parametrize(("strength", "loci"), [(0.03, 3000), (0.002, 30_000)])
def test_a_barrier_is_a_spatial_break_even_at_weak_differentiation(sim, strength, loci):
    found = worst(sim.judge(*sim.decaying(loci=loci, strength=strength, step=strength / 2)))
    assert (found.pc, found.departs, found.hint) == (1, True, "spatial break")


def test_a_batch_is_not_spatial(sim, plain):
    calls = plain[0].copy()
    calls[::8, ::2] = np.maximum(calls[::8, ::2] - 1, 0)
    found = worst(result := sim.judge(calls, plain[1]))
    assert (found.verdict, found.hint) == ("strong departure", "not spatial")
    assert f"PC{found.pc} is far more than distance decay alone would give" in result.headline()[0]


def test_a_linked_block_is_named(sim, plain):
    calls = plain[0].copy()
    calls[900:960] = np.random.default_rng(0).binomial(2, 0.4, 60)
    found = worst(sim.judge(calls, plain[1], ld="keep"))
    assert found.hint == "genomic region"
    assert (found.region.first_locus, found.region.last_locus) == ("snp900", "snp959")


def test_clones_are_named(sim, plain):
    calls = plain[0].copy()
    calls[:, [5, 20]] = calls[:, [40]]
    found = worst(sim.judge(calls, plain[1]))
    assert (found.hint, sorted(found.samples)) == ("few samples", ["s005", "s020", "s040"])


def swapped(places):
    pair = [int(places[:, 0].argmin()), int(places[:, 0].argmax())]
    places = places.copy()
    places[pair] = places[pair[::-1]]
    return places, pair


def test_swapped_labels_are_sent_home(sim, plain):
    places, pair = swapped(plain[1])
    result = sim.judge(plain[0], places)
    misplaced = {each.sample: each for each in result.spatial_null.misplaced}
    assert set(misplaced) == {sample_ids(60)[row] for row in pair}
    for row in pair:
        assert np.linalg.norm(misplaced[sample_ids(60)[row]].best_location - plain[1][row]) < 0.6
    assert result.to_frame("misplaced")["flagged"].tolist() == ["yes"] * 2 + ["no"] * 58
    assert len(result.plot("misplaced").axes[0].patches) >= 2


def test_a_large_study_is_fitted_on_a_panel_and_screened_whole(sim, monkeypatch):
    monkeypatch.setattr("genocarta.spatial.null.judge.MAX_PANEL", 50)
    calls, places = sim.decaying(300)
    calls[np.random.default_rng(0).random(calls.shape) < np.linspace(0, 0.4, 300)] = -1
    migrants = np.flatnonzero(places[:, 0] > 0.5)[:4]
    assert max(excesses(sim.judge(calls, places))) < 1.5
    places[migrants, 0] *= -1
    result = sim.judge(calls, places)
    assert {each.sample for each in result.spatial_null.misplaced} == {
        sample_ids(300)[row] for row in migrants
    }
    assert "fitted on 50 of the 300 samples" in result.summary()
    assert worst(sim.judge(*sim.decaying(300, step=0.02))).hint == "spatial break"


def test_anisotropy_is_reported_and_allowed_for(sim):
    result = sim.judge(*sim.decaying(stretch=(0.5, 1.5)))
    assert result.spatial_null.anisotropy.ratio == pytest.approx(3, rel=0.15)
    assert result.spatial_null.anisotropy.axis_degrees == pytest.approx(90, abs=5)
    assert not worst(result).departs


def test_a_transect_has_no_anisotropy(sim):
    result = sim.judge(*sim.decaying(places=np.outer(np.linspace(-1, 1, 40), [1, 2])), dims=1)
    assert result.spatial_null.anisotropy is None
    assert not worst(result).departs


def test_row_order_and_threads_change_nothing(sim, plain):
    calls, places, result = plain
    order = np.random.default_rng(0).permutation(60)
    shuffled = sim.judge(
        calls[:, order], places[order], tuple(np.array(sample_ids(60))[order].tolist()), threads=3
    )
    assert excesses(shuffled) == pytest.approx(excesses(result), rel=1e-3)
    assert excesses(sim.judge(calls, places, threads=1)) == excesses(result)


def test_populations_of_unequal_size(sim):
    sizes = np.resize([1, 2, 20], 30)
    calls, places = sim.decaying(
        places=np.random.default_rng(3).uniform(-1, 1, (30, 2)).repeat(sizes, axis=0)
    )
    sheet = sim.sheet(places, site=tuple(f"p{site}" for site in np.arange(30).repeat(sizes)))
    result = genocarta.null(as_genotypes(calls), samples=sheet, unit="population", group_by="site")
    assert max(excesses(result)) < 1.2
    assert "fitted on 30 populations" in result.summary()


def test_a_hundred_bands_are_judged_but_a_hundred_linked_blocks_are_not(sim):
    calls, places = sim.decaying(150, loci=100)
    bands = replace(as_genotypes(2 * (calls > 0).astype(np.int8)), kind="bands")
    assert worst(genocarta.null(bands, samples=sim.sheet(places))).excess < 1.5
    linked = sim.judge(calls.repeat(20, axis=0), places, ld="keep")
    assert "linkage" in linked.spatial_null.withheld
    assert {(each.excess, each.verdict) for each in linked.spatial_null.components} == {(None, None)}
    assert linked.headline()[0].startswith("No verdict")


def test_very_patchy_calls_put_no_sample_out_of_place(sim):
    calls, places = sim.decaying(40, loci=600)
    few_empty, all_patchy = (
        calls.copy(),
        np.where(np.random.default_rng(0).random(calls.shape) < 0.9, -1, calls),
    )
    few_empty[:590, :3] = -1
    assert sim.judge(few_empty, places, no_filter=True).spatial_null.misplaced == ()
    null = sim.judge(all_patchy, places).spatial_null
    assert (null.misplaced, "worth only" in null.withheld) == ((), True)


def test_the_neighbours_of_a_barrier_are_not_out_of_place(sim):
    grid = np.array(list(np.ndindex(7, 7))) / 3.5 - 0.9
    assert sim.judge(*sim.decaying(places=grid, step=0.02)).spatial_null.misplaced == ()


def test_few_sites_get_no_verdict_but_are_screened(sim):
    calls, places = sim.decaying(places=np.array([[0, 0], [1, 0], [0, 1], [1, 1.0]]).repeat(8, axis=0))
    places[0] = places[-1]
    null = sim.judge(calls, places).spatial_null
    assert "4 sites" in null.withheld
    assert [(each.sample, each.best_location) for each in null.misplaced] == [("s000", (0, 0))]


def test_own_distances_account_for_a_barrier(sim):
    calls, places = sim.decaying(step=0.015)
    across = np.sign(places[:, [0]]) != np.sign(places[:, 0])
    distances = as_matrix(np.linalg.norm(places[:, None] - places, axis=-1) + 1.5 * across, sample_ids(60))
    assert worst(sim.judge(calls, places)).departs
    result = sim.judge(calls, places, distances=distances.with_samples(np.arange(60)[::-1]))
    assert not worst(result).departs
    assert result.spatial_null.anisotropy is None


def test_own_distances_may_be_between_groups(sim):
    sites = np.random.default_rng(0).uniform(-1, 1, (15, 2))
    calls, places = sim.decaying(places=sites.repeat(3, axis=0))
    names, values = [f"p{site}" for site in range(15)], np.linalg.norm(sites[:, None] - sites, axis=-1)
    sheet = sim.sheet(places, site=tuple(np.repeat(names, 3).tolist()))
    null = partial(genocarta.null, as_genotypes(calls), samples=sheet, group_by="site")
    by_sample = null(distances=as_matrix(values.repeat(3, axis=0).repeat(3, axis=1), sample_ids(45)))
    assert excesses(null(distances=as_matrix(values, names))) == excesses(by_sample)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda values: as_matrix(values[1:, 1:], sample_ids(60)[1:]), "no distances for 1 sample: s000"),
        (lambda values: as_matrix((3 - values) ** 4 * (values > 0)), "no covariance can fall"),
        (lambda values: as_matrix(values - 0.2 * (values > 0), sample_ids(60)), "below zero"),
    ],
)
def test_bad_distances_stop_null_but_not_run(sim, plain, spoil, message):
    calls, places, _ = plain
    distances = spoil(np.linalg.norm(places[:, None] - places, axis=-1))
    with pytest.raises(InputError, match=message):
        sim.judge(calls, places, distances=distances)
    result = genocarta.run(
        as_genotypes(calls), samples=sim.sheet(places), distances=distances, permutations=9
    )
    assert result.spatial_null is None
    assert any(message in warning for warning in result.warnings)


def test_run_says_why_it_has_no_null(sim, plain):
    calls, places, _ = plain
    run = partial(genocarta.run, permutations=9)
    assert "judges PCA only" in run(as_genotypes(calls), samples=sim.sheet(places), method="mds").summary()
    assert "needs 10 points" in run(as_genotypes(calls[:, :8]), samples=sim.sheet(places[:8])).summary()
    with pytest.raises(InputError, match="needs 10 points"):
        sim.judge(calls[:, :8], places[:8])


def test_run_judges_the_map_that_it_shows(sim, plain):
    calls, places = plain[0], plain[1].copy()
    places[:5] = np.nan
    result = genocarta.run(as_genotypes(calls), samples=sim.sheet(places), permutations=9, pcs=3)
    null = result.spatial_null
    assert [each.eigenvalue for each in null.components] == result.ordination.eigenvalues.tolist()
    assert null.expected_t.observed == pytest.approx(result.procrustes.t)
    assert null.expected.ids == sample_ids(60)[5:]


@pytest.mark.parametrize("command", [genocarta.run, genocarta.null])
def test_only_samples_that_shaped_the_axes_are_judged(sim, plain, command):
    calls = plain[0].copy()
    calls[:, 1] = calls[:, 0]
    result = command(as_genotypes(calls), samples=sim.sheet(plain[1]), drop_relatives=True)
    assert result.spatial_null.samples == result.samples.used == 59
    assert not worst(result).departs


def test_the_null_alone_speaks_of_no_permutation_test():
    calls, places = spatial_calls(40, 400, per_site=8)
    sheet = as_sheet(places + np.random.default_rng(0).normal(0, 0.15, places.shape))
    assert "The test moves" in genocarta.run(as_genotypes(calls), sheet).summary()
    assert "The test moves" not in genocarta.null(as_genotypes(calls), sheet).summary()


def test_the_command_writes_its_answer(tmp_path):
    calls, places = spatial_calls(30, 600)
    bed, sheet = write_plink(tmp_path / "g", calls), write_sheet(tmp_path / "s.tsv", places)
    done = cli("null", bed, "--samples", sheet, "--out", tmp_path / "out", "--pcs", 2)
    assert "distance decay" in done.stdout
    null = json.loads((tmp_path / "out/summary.json").read_text())["spatial_null"]
    assert [each["pc"] for each in null["components"]] == [1, 2]
    assert {"excess", "verdict", "hint"} <= null["components"][0].keys()
    written = {path.name for path in (tmp_path / "out").rglob("*")}
    assert {"null.tsv", "misplaced.tsv", "expected.tsv", "spatial_null.npz"} <= written
    assert {"null_maps.png", "null_scree.png", "null_t.png"} <= written


def test_the_wolves_depart_on_pc2_to_pc4(data):
    result = genocarta.null(data / "wolves/wolves.bed", samples=data / "wolves/samples.tsv")
    assert [each.verdict for each in result.spatial_null.components[1:4]] == ["strong departure"] * 3
