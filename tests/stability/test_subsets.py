"""`influence` and `sweep` reuse work, and must give what a plain rerun on the same samples gives."""

import numpy as np
import pytest

import genocarta

import naive
from support import as_genotypes, as_map, as_sheet, cli, sample_ids, spatial_calls, write_plink, write_sheet

WAYS = [
    ("pca", "individual", 60),
    ("pca", "individual", 600),
    ("mds", "individual", 300),
    ("mds", "population", 60),
]


def study(n_samples):
    calls, places = spatial_calls(n_samples, 800, missing=0.03, strength=0.5, per_site=n_samples // 6)
    calls[:60] = np.random.default_rng(0).random((60, n_samples)) < 2 / n_samples
    noise = np.random.default_rng(1).random(n_samples)
    return as_genotypes(calls), as_sheet(
        places, planar=True, pop=np.arange(n_samples) // (n_samples // 6), noise=noise
    )


def rerun(genotypes, sheet, method, **options):
    points = getattr(genocarta, method)(genotypes, samples=sheet, group_by="pop", pcs=2, **options)
    places = sheet.coordinates.reshape(6, -1, 2)[:, 0]
    groups = np.array(points.groups, int)
    centroids = [points.map.coordinates[groups == group].mean(axis=0) for group in np.unique(groups)]
    return points, naive.similarity(centroids, places[np.unique(groups)])


@pytest.mark.parametrize(("method", "unit", "n_samples"), WAYS)
def test_influence_matches_a_rerun_without_each_group(method, unit, n_samples):
    genotypes, sheet = study(n_samples)
    found = genocarta.influence(genotypes, sheet, group_by="pop", method=method, unit=unit)
    assert [each.group for each in found.influence] == list("012345")
    for each in found.influence[:3]:
        points, t = rerun(genotypes, sheet, method, unit=unit, exclude=each.group)
        full = found.map.coordinates[found.map.rows_of(points.map.ids), :2]
        assert (each.samples, each.t_to_geography) == (n_samples // 6, pytest.approx(t, abs=1e-5))
        assert each.t_to_full == pytest.approx(naive.similarity(points.map.coordinates, full), abs=1e-5)
        assert each.change == pytest.approx(t - found.procrustes.t, abs=1e-5)


def test_the_shortcut_for_large_studies_stays_within_the_printed_digits():
    calls, places = spatial_calls(1100, 6000, missing=0.02, strength=0.12)
    genotypes, group = as_genotypes(calls), (places[:, 0] // 3).astype(int)
    sheet = as_sheet(places, planar=True, pop=group)
    found = genocarta.influence(genotypes, sheet, group_by="pop", level="individual")
    for each in found.influence[:3]:
        kept = group != int(each.group)
        points = naive.scores(naive.covariance(calls[:, kept]))
        assert each.t_to_geography == pytest.approx(naive.similarity(points, places[kept]), abs=5e-5)
        assert each.t_to_full == pytest.approx(
            naive.similarity(points, found.map.coordinates[kept, :2]), abs=5e-5
        )


def test_influence_points_to_a_group_from_elsewhere_and_falls_back_on_sites():
    calls, places = spatial_calls(60, 800, per_site=5)
    places[:5] = 2 * np.array([15, 48]) - places[:5]
    found = genocarta.influence(as_genotypes(calls), as_sheet(places))
    assert max(found.influence, key=lambda each: each.change).group == "site of s000"


@pytest.mark.parametrize(("method", "unit", "n_samples"), WAYS)
def test_sweep_matches_a_rerun_at_each_cutoff(method, unit, n_samples):
    genotypes, sheet = study(n_samples)
    noise = np.array(sheet.columns["noise"], float)
    found = genocarta.sweep(
        genotypes, samples=sheet, by="noise", cutoffs=[0.6, 0.9], group_by="pop", method=method, unit=unit
    )
    for step in found.sweep.steps:
        dropped = [name for name, value in zip(sheet.ids, noise, strict=True) if value >= step.cutoff]
        points, t = rerun(genotypes, sheet, method, unit=unit, exclude=dropped, min_carriers=2)
        assert (step.samples, step.loci) == (n_samples - len(dropped), points.loci.used)
        assert (step.t, sum(step.groups.values())) == (pytest.approx(t, abs=1e-5), step.samples)


def test_sweep_keeps_high_call_rates_and_compares_with_another_map():
    calls, places = spatial_calls(30, 400)
    calls[:100, :10] = -1
    found = genocarta.sweep(as_genotypes(calls), by="call_rate", cutoffs="0.5:0.8:0.3", to=as_map(places))
    kept = genocarta.pca(as_genotypes(calls), exclude=list(sample_ids(10)))
    assert [step.samples for step in found.sweep.steps] == [30, 20]
    assert found.sweep.steps[1].t == pytest.approx(naive.similarity(kept.map.coordinates[:, :2], places[10:]))


def test_an_impossible_cutoff_or_an_emptied_group_is_named_and_loses_nothing_else(tmp_path):
    calls, places = spatial_calls(30, 300, per_site=5)
    sheet = write_sheet(tmp_path / "s.tsv", places, population=list("abcdef" * 5), s=np.arange(30) % 6 + 1)
    arguments = ["sweep", write_plink(tmp_path / "g", calls), "--samples", sheet, "--by", "s", "--no-figures"]
    done = cli(*arguments, "--cutoffs", 0, 6, 7, "--out", tmp_path / "out")
    assert done.exit_code == 0
    assert "no map for s < 0: that leaves 0 samples" in done.stderr
    assert "s < 6 leaves no sample of f" in done.stderr
    assert (tmp_path / "out/sweep_groups.tsv").read_text().splitlines()[-1] == "f\t0\t0\t5"
    for extra, message in [(["--cutoffs", 0], "s runs from 1 to 6"), (["--by", "population"], "holds 'a'")]:
        failed = cli(*arguments, *extra, "--out", tmp_path / "none")
        assert (failed.exit_code, message in failed.stderr) == (2, True)
