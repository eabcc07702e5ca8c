import gzip
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import genocarta

import naive
from support import (
    as_genotypes,
    as_sheet,
    cli,
    sample_ids,
    spatial_calls,
    write_plink,
    write_sheet,
    write_vcf,
)

CALLS, PLACES = spatial_calls(36, 500, missing=0.05, per_site=3)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_plink(tmp_path / "g", CALLS)
    write_vcf(tmp_path / "g.vcf", CALLS)
    write_sheet(tmp_path / "s.tsv", PLACES, population=np.arange(36) // 6)
    return tmp_path


def strict_json(path):
    return json.loads(path.read_text(), parse_constant=pytest.fail)


def test_run_writes_the_answer_its_tables_and_a_report(folder):
    done = cli("run", "g.bed", "--samples", "s.tsv", "--out", "out")
    summary, table = strict_json(folder / "out/summary.json"), pd.read_table("out/aligned.tsv")
    t = summary["procrustes"]["t"]
    assert done.stdout.startswith(f"The genetic map matches geography with t = {t:.3f}, P < 0.0001.")
    assert t > 0.95 and summary["procrustes"]["n"] == 12 and summary["mantel"]["r"] > 0.5
    assert summary["samples"]["read"] == 36 and summary["loci"]["read"] == 500
    assert naive.haversine_km(PLACES, table[["fitted_longitude", "fitted_latitude"]].to_numpy()).mean() < 300
    assert list(pd.read_table("out/samples.tsv")) == ["sample", "status", "reason", "call_rate"]
    assert list(pd.read_table("out/map.tsv")) == ["sample", *(f"PC{axis}" for axis in range(1, 11))]
    assert {"aligned", "permutations", "scree"} <= {path.stem for path in (folder / "out/figures").iterdir()}
    assert f"t = {t:.3f}" in (folder / "out/report.html").read_text()
    assert cli("compare", "out/map.tsv", "--samples", "s.tsv", "--no-figures").exit_code == 0
    assert strict_json(folder / "genocarta-compare/summary.json")["procrustes"]["t"] == pytest.approx(t)


def test_the_demo_says_that_it_is_simulated():
    found = genocarta.demo()
    assert found.procrustes.t > 0.7 and "simulated" in found.summary()


@pytest.mark.parametrize(
    ("line", "figure"),
    [
        ("distance g.bed --figures", "distances"),
        ("mds g.vcf --figures --samples s.tsv --unit population --metric fst", "scree"),
        ("mantel d/distances.tsv --samples s.tsv --correlation spearman", "mantel"),
        ("consensus p/map.tsv m/map.tsv", "consensus"),
        ("sweep g.bed --samples s.tsv --by call_rate", "sweep_maps"),
        ("influence g.bed --samples s.tsv", "influence"),
        ("bootstrap g.bed --samples s.tsv --resamples 50", "ellipses"),
        ("expect --samples s.tsv", "pc_maps"),
        ("place g.vcf --on p", "placed_scores"),
    ],
)
def test_each_command_draws_its_figure_and_records_how_to_repeat_it(folder, line, figure):
    for function, out in ((genocarta.distance, "d"), (genocarta.pca, "p"), (genocarta.mds, "m")):
        function("g.bed", out=out)
    assert cli(*line.split(), "--out", "out").exit_code == 0
    assert (folder / f"out/figures/{figure}.png").read_bytes().startswith(b"\x89PNG")
    first = strict_json(folder / "out/summary.json")
    assert cli(*first["provenance"]["command_line"].split()[1:], "--no-figures").exit_code == 0
    assert strict_json(folder / "out/summary.json") | {"provenance": 0} == first | {"provenance": 0}


def test_population_results_go_back_in_with_the_sheet_that_made_them(folder):
    pooled = {"samples": "s.tsv", "unit": "population"}
    whole = genocarta.run("g.bed", method="mds", **pooled)
    genocarta.distance("g.bed", out="d", **pooled)
    assert genocarta.mantel("d", samples="s.tsv").mantel.r == pytest.approx(whole.mantel.r)
    assert genocarta.compare(genocarta.mds("d"), samples="s.tsv").procrustes.t == pytest.approx(
        whole.procrustes.t
    )
    swept = genocarta.sweep("g.bed", by="call_rate", cutoffs=0, to=genocarta.pca("g.bed"), **pooled)
    assert swept.sweep.steps[0].t > 0.99


def test_compare_takes_genotypes_and_exclusions(folder):
    found = genocarta.compare("g.bed", samples="s.tsv", exclude="s000,5")
    assert found.procrustes.t == genocarta.run("g.bed", "s.tsv", exclude="s000,5").procrustes.t
    genocarta.pca("g.bed", out="p")
    assert genocarta.compare("p", samples="s.tsv", exclude="s000,5").samples.used == 29


def test_samples_without_a_group_do_not_set_the_quota_of_balance():
    sheet = as_sheet(PLACES, kind=["a"] * 12 + ["b"] * 8 + ["c"] * 8 + ["NA"] * 8)
    assert genocarta.pca(as_genotypes(CALLS), samples=sheet, group_by="kind", balance=True).samples.used == 32


def test_shuffling_the_sheet_changes_nothing():
    order, ids = np.random.default_rng(0).permutation(36), sample_ids(36)
    sheets = as_sheet(PLACES), as_sheet(PLACES[order], [ids[row] for row in order])
    first, second = (genocarta.run(as_genotypes(CALLS), sheet).to_dict() for sheet in sheets)
    assert first == second


def test_run_takes_a_subset_for_the_mantel_test_of_a_large_study(monkeypatch):
    monkeypatch.setattr("genocarta.api.mantel.MOST_SITES", 8)
    monkeypatch.setattr("genocarta.api.mantel.MOST_SAMPLES", 16)
    found = genocarta.run(as_genotypes(CALLS), as_sheet(PLACES))
    assert (found.mantel.n, found.mantel.permuted, found.mantel.subset) == (16, 8, True)
    assert "a random part" in found.summary()


def cut(name, size):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:size])


def sheet_of(places, ids=None):
    return lambda folder: write_sheet(folder / "s.tsv", places, ids)


@pytest.mark.parametrize(
    ("damage", "genotypes", "message"),
    [
        (cut("g.bed", -7), "g.bed", "truncated"),
        (cut("g.vcf", -30), "g.vcf", "truncated"),
        (
            lambda at: (at / "z.gz").write_bytes(gzip.compress((at / "g.vcf").read_bytes())[:-99]),
            "z.gz",
            "truncated",
        ),
        (lambda at: write_vcf(at / "g.vcf", CALLS, ["a"] * 2 + [*sample_ids(34)]), "g.vcf", "repeated"),
        (sheet_of(PLACES, ["s000", *sample_ids(35)][::-1]), "g.bed", "s000"),
        (sheet_of(PLACES, [f"x{number}" for number in range(36)]), "g.bed", "none of its IDs"),
        (sheet_of(np.vstack([[10, 112.4], PLACES[1:]])), "g.bed", "112.4"),
        (sheet_of(PLACES[[0, 5] * 18]), "g.bed", "only 2 sites"),
        (lambda at: None, "absent.bed", "no such file"),
    ],
)
def test_bad_input_gets_a_clear_error_and_no_output(folder, damage, genotypes, message):
    damage(folder)
    before = set(folder.iterdir())
    done = cli("run", genotypes, "--samples", "s.tsv", "--out", "out")
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr and "\nhint: " in done.stderr
    assert set(folder.iterdir()) == before


def test_an_option_of_the_other_method_is_refused_not_ignored():
    with pytest.raises(genocarta.InputError, match="--metric does not apply to PCA"):
        genocarta.run(as_genotypes(CALLS), as_sheet(PLACES), metric="nei")


def test_help_loads_no_numerical_library():
    script = "import sys, genocarta.cli.main; print({'numpy', 'numba', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
