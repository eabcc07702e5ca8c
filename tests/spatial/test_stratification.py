import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import genocarta
from genocarta.data.sheet import SampleSheet
from genocarta.spatial.stratification.inflation import genomic_inflation
from genocarta.spatial.stratification.phenotype import read_phenotype
from genocarta.spatial.stratification.regression import Linear, Logistic

from support import (
    as_genotypes,
    cli,
    sample_ids,
    spatial_calls,
    write_plink,
    write_sheet,
    write_table,
    write_vcf,
)


def naive_t(y, covariates, g):
    """The last coefficient over its standard error, and P, on the samples that have g."""
    x, y = np.column_stack([np.ones(len(y)), covariates, g])[np.isfinite(g)], y[np.isfinite(g)]
    slopes, squares = np.linalg.lstsq(x, y)[:2]
    freedom = len(y) - x.shape[1]
    t = slopes[-1] / np.sqrt(squares[0] / freedom * np.linalg.inv(x.T @ x)[-1, -1])
    return t, 2 * stats.t.sf(abs(t), freedom)


def naive_z(y, covariates, g):
    x, y = np.column_stack([np.ones(len(y)), covariates, g])[np.isfinite(g)], y[np.isfinite(g)]
    slopes = optimize.root(lambda slopes: (y - special.expit(x @ slopes)) @ x, np.zeros(x.shape[1])).x
    risk = special.expit(x @ slopes)
    z = slopes[-1] / np.sqrt(np.linalg.inv(x.T * risk * (1 - risk) @ x)[-1, -1])
    return z, 2 * stats.norm.sf(abs(z))


def run_test(test, copies):
    shares = np.nan_to_num(copies - np.nanmean(copies, axis=1, keepdims=True)) / 2
    return np.array(test(shares.astype(np.float32), np.isfinite(copies).astype(np.float32)))


@pytest.mark.parametrize(("test", "naive", "within"), [(Linear, naive_t, 1e-4), (Logistic, naive_z, 3e-3)])
@given(
    samples=st.sampled_from([95, 96, 97, 511, 512, 513, 1100]),
    missing=st.sampled_from([0, 0.002, 0.3]),
    seed=st.integers(0, 99),
)
def test_nested_models_match_their_definition(test, naive, within, samples, missing, seed):
    rng = np.random.default_rng(seed)
    covariates = rng.normal(size=(samples, 3)) * [1, 0.01, 5] + [0, 1, 20]
    copies = rng.binomial(2, special.expit(covariates[:, 0] / 2), (4, samples)).astype(float)
    y = covariates[:, 0] / 2 + copies[0] / 2 + rng.normal(size=samples)
    y = y * 1e4 + 1e6 if test is Linear else (y > 0.8).astype(float)
    copies[rng.random(copies.shape) < missing] = np.nan
    centred = stats.zscore(covariates)
    expected = np.array([[naive(y, centred[:, :k], g) for g in copies] for k in range(4)])
    found = run_test(test(y, covariates, range(4)), copies)
    assert found == pytest.approx(np.moveaxis(expected, 2, 0), abs=within, rel=within)


def test_an_allele_found_only_in_cases_has_no_wald_statistic():
    y = np.arange(60) % 2.0
    copies = np.array(
        [y * (np.arange(60) < 20), 2 * y, np.arange(60) % 3, np.where(y, np.arange(60) % 3, np.nan)]
    )
    z = run_test(Logistic(y, np.empty((60, 0)), [0]), copies)[0, 0]
    assert np.isnan(z).tolist() == [True, True, False, True]


def test_an_allele_that_the_covariates_explain_has_no_t():
    rng = np.random.default_rng(0)
    copies = rng.integers(3, size=(2, 50)).astype(float)
    t = run_test(Linear(rng.normal(size=50), copies[:1].T, [0, 1]), copies)[0]
    assert np.isnan(t).tolist() == [[False, False], [True, False]]


@given(st.floats(0.2, 50))
def test_inflation_is_the_factor_by_which_chi_square_is_stretched(factor):
    statistics = factor * stats.chi2.ppf((np.arange(101) + 0.5) / 101, 1)
    assert genomic_inflation(stats.chi2.sf(statistics, 1)) == pytest.approx(factor)


def phenotype_of(cells, trait="auto"):
    cells = tuple(cells.split())
    sheet = SampleSheet(
        ids=sample_ids(len(cells)), coordinates=np.zeros((len(cells), 2)), columns={"y": cells}
    )
    return read_phenotype(sheet, "Y", trait)


@pytest.mark.parametrize(
    ("cells", "trait", "values", "case", "warned"),
    [
        ("0 1 NA 1", "auto", [0, 1, np.nan, 1], "1", False),
        ("1 2 -9 2", "auto", [0, 1, np.nan, 1], "2", False),
        ("1 2 0 2", "auto", [0, 1, np.nan, 1], "2", True),
        ("1 2 0 2", "case-control", [0, 1, np.nan, 1], "2", False),
        ("1 2 0 2", "quantitative", [1, 2, 0, 2], None, False),
        ("Control case . CASE", "auto", [0, 1, np.nan, 1], "case", False),
        ("1,5 -9 -2 3e2", "auto", [1.5, np.nan, -2, 300], None, False),
        ("-12 -9 -2 3", "auto", [-12, -9, -2, 3], None, True),
    ],
)
def test_phenotype_codings(cells, trait, values, case, warned):
    found = phenotype_of(cells, trait)
    assert np.array_equal(found.values, values, equal_nan=True)
    assert (found.case_label, bool(found.warnings)) == (case, warned)


@pytest.mark.parametrize("binary", [False, True])
def test_pcs_remove_the_inflation_of_a_spatial_trend_with_no_genetic_cause(tmp_path, binary):
    calls, places = spatial_calls(400, 8000, strength=0.15)
    trait = stats.zscore(places).sum(axis=1) / 2 + np.random.default_rng(0).normal(size=400)
    found = analyse(
        (calls, places, {"y": (trait > 0) * 1 if binary else trait}), tmp_path, "y"
    ).stratification
    assert found.test == ("logistic" if binary else "linear")
    assert found.models[0].inflation > 1.5
    assert found.sufficient_pcs == 2
    assert all(0.9 < model.inflation < 1.1 for model in (found.best, found.models[-1], found.geography))
    assert all(model.inflation > 1.1 for model in found.models[: found.sufficient_pcs])


@pytest.fixture(scope="module")
def study():
    calls, places = spatial_calls(150, 700, missing=0.08)
    height = places[:, 1] / 5 + np.random.default_rng(0).normal(size=150)
    height[:6] = np.nan
    return calls, places, {"height": height, "status": np.where(np.isnan(height), np.nan, 1 + (height > 9.6))}


def analyse(study, folder, phenotype="height", genotypes=None, **options):
    calls, places, traits = study
    sheet = write_sheet(folder / "sheet.tsv", places, **traits)
    genotypes = genotypes or as_genotypes(calls)
    return genocarta.stratification(genotypes=genotypes, samples=sheet, phenotype=phenotype, **options)


@pytest.mark.parametrize(("phenotype", "within"), [("height", 1e-4), ("status", 0.05)])
@pytest.mark.parametrize("source", ["vcf", "repeated IDs"])
def test_plink2_accepts_the_files_and_agrees_at_every_locus(study, peer, tmp_path, phenotype, within, source):
    calls, places, traits = study
    ids = sample_ids(150)
    if source == "vcf":
        genotypes, flags = write_vcf(tmp_path / "g.vcf", calls), "--vcf g.vcf"
    else:
        genotypes, flags = write_plink(tmp_path / "g", calls), "--bfile g"
        (tmp_path / "g.fam").write_text(
            "".join(f"f_{row // 10} {row % 10 + 1} 0 0 0 -9\n" for row in range(150))
        )
        ids = [f"f_{row // 10}_{row % 10 + 1}" for row in range(150)]
    sheet = write_sheet(tmp_path / "sheet.tsv", places, ids, **traits)
    result = genocarta.stratification(
        genotypes=genotypes,
        samples=sheet,
        phenotype=phenotype,
        max_inflation=1.2,
        out=tmp_path,
        figures=False,
    )
    pcs = result.stratification.sufficient_pcs
    advice = next(line for line in result.summary().splitlines() if "plink2" in line).split("add:")[1]
    subprocess.run([peer("plink2"), *f"{flags} {advice} hide-covar".split()], cwd=tmp_path, check=True)

    theirs = pd.read_csv(next(tmp_path.glob("plink2.PHENOTYPE.glm.*")), sep="\t")
    both = result.to_frame("associations").merge(theirs, left_on="position", right_on="POS")
    letter = "t" if phenotype == "height" else "z"
    assert pcs > 0 and len(both) > 650 and (both.samples == both.OBS_CT).all()
    ours = both[f"{letter}_{pcs}"] * np.where(both.allele == both.A1, 1, -1)
    assert ours.to_numpy() == pytest.approx(both[f"{letter.upper()}_STAT"].to_numpy(), abs=within)
    assert both.p_value.to_numpy() == pytest.approx(both.P.to_numpy(), abs=within)


@pytest.mark.parametrize("phenotype", ["height", "status"])
def test_neither_threads_nor_storage_change_the_statistics(study, tmp_path, phenotype):
    packed = as_genotypes(np.tile(study[0], (4, 1)))
    dense = genocarta.Genotypes(
        ids=packed.ids,
        kind="snp",
        loci=packed.loci,
        blocks=tuple(block.to_dense() for block in packed.blocks),
    )
    one, three, unpacked = (
        analyse(study, tmp_path, phenotype, genotypes, threads=threads, pcs=2).to_frame("associations")
        for genotypes, threads in ((packed, 1), (packed, 3), (dense, 1))
    )
    pd.testing.assert_frame_equal(one, three, check_exact=True)
    pd.testing.assert_frame_equal(one, unpacked, atol=1e-3)


def test_each_common_allele_of_a_multiallelic_site_is_tested_against_the_rest(study, tmp_path):
    alleles = np.random.default_rng(0).integers(3, size=(150, 2))
    alleles[20:23, 0] = 3
    line = "\t".join(
        ["1", "1", "three", "A", "G,T,C", ".", ".", ".", "GT", *(f"{a}/{b}" for a, b in alleles)]
    )
    vcf = write_vcf(tmp_path / "g.vcf", study[0], extra_lines=[line])
    rows = (
        analyse(study, tmp_path, genotypes=vcf, scale="none")
        .to_frame("associations")
        .query("locus == 'three'")
    )
    y = study[2]["height"][6:]
    expected = {
        name: naive_t(y, np.empty((144, 0)), (alleles[6:] == at).sum(axis=1))[0]
        for at, name in enumerate("AGT")
    }
    assert dict(zip(rows.allele, rows.t_0, strict=True)) == pytest.approx(expected, abs=1e-4)


def test_geography_is_longitude_and_latitude_unbroken_at_the_antimeridian(study, tmp_path):
    calls, places, traits = study
    moved = np.column_stack([(places[:, 0] + 345) % 360 - 180, places[:, 1]])
    moved[:10] = np.nan
    result = analyse((calls, moved, traits), tmp_path)
    first = result.to_frame("associations").iloc[0]
    g = np.where(calls < 0, np.nan, calls)[first.position - 1]
    assert first.t_geography == pytest.approx(
        naive_t(traits["height"][10:], places[10:], g[10:])[0], abs=1e-4
    )
    assert "in the 140 samples that have them" in result.summary()


def test_a_phenotype_that_is_a_coordinate_leaves_nothing_to_test_by_place(study, tmp_path):
    result = analyse(study, tmp_path, "latitude")
    assert np.isnan(result.stratification.geography.inflation)
    assert "to test most loci with: Geography" in result.summary()
    assert not any("Geography" in ax.get_title() for ax in result.plot("qq").axes)


def test_cases_that_a_pc_separates_get_no_inflation_and_a_warning(study, tmp_path):
    calls, places, _ = study
    side = genocarta.pca(as_genotypes(calls)).map.coordinates[:, 0] > 0
    result = analyse((calls, places, {"side": side * 1}), tmp_path, "side")
    found = result.stratification
    assert found.sufficient_pcs is None and np.isnan([model.inflation for model in found.models[1:]]).all()
    assert any("stays above" in warning for warning in result.warnings)


def test_the_command_needs_no_coordinates_and_draws_its_report(study, tmp_path):
    bed = write_plink(tmp_path / "g", study[0])
    sheet = write_table(tmp_path / "s.tsv", sample=sample_ids(150), **study[2])
    out = tmp_path / "out"
    done = cli("stratification", bed, "--samples", sheet, "--phenotype", "status", "--pcs", 3, "--out", out)
    assert done.exit_code == 0 and "logistic regression (Wald test)" in done.stdout
    found = json.loads((out / "summary.json").read_text())["stratification"]
    assert found["geography"] is None and [model["samples"] for model in found["models"]] == [144] * 4
    assert (out / "samples.tsv").read_text().count("no phenotype") == 6
    assert {"inflation.png", "qq.pdf"} <= {path.name for path in (out / "figures").iterdir()}


@pytest.mark.parametrize(
    ("cells", "flags", "said"),
    [
        (["1.5", "2", "tall"] * 50, [], "sample s002: column 'y' holds 'tall'"),
        (["a", "b"] * 75, ["--trait", "quantitative"], "not a number"),
        (["4", "5", "6"] * 50, ["--trait", "case-control"], "3 different values"),
        (["7"] * 150, [], "is the same in every"),
        (["NA"] * 145 + list("12345"), [], "only 5 usable samples"),
        (["0"] * 148 + ["1"] * 2, [], "2 cases and 148 controls"),
        (["0"] * 147 + ["1"] * 3, ["--exclude", "s149"], "2 cases and 147 controls"),
        (["0", "1"] * 75, ["--phenotype", "z"], "no column 'z'"),
        (["0", "1"] * 75, ["--max-inflation", "0.5"], "--max-inflation"),
    ],
)
def test_a_bad_phenotype_is_refused(study, tmp_path, cells, flags, said):
    bed, out = write_plink(tmp_path / "g", study[0]), tmp_path / "out"
    sheet = write_table(tmp_path / "s.tsv", sample=sample_ids(150), y=cells)
    done = cli("stratification", bed, "--samples", sheet, "--phenotype", "y", "--out", out, *flags)
    assert done.exit_code == 2 and said in done.stderr and not out.exists()
