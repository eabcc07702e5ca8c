import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genocarta
from genocarta.api import checks
from genocarta.quality import king, kinship
from genocarta.quality.kinship import Pair, find_relatives, to_drop

from support import as_dense, as_genotypes, as_sheet, spatial_calls

FAMILY = {
    ("s000", "s001"): "duplicate",
    ("s002", "s004"): "first degree",
    ("s003", "s004"): "first degree",
    ("s004", "s006"): "first degree",
    ("s005", "s006"): "first degree",
    ("s002", "s006"): "second degree",
    ("s003", "s006"): "second degree",
}


def family_calls(n_samples, n_loci, strength=0.05):
    calls, places = spatial_calls(n_samples, n_loci, strength=strength)
    rng = np.random.default_rng(1)
    calls[:, 1] = calls[:, 0]
    for child, parents in ((4, [2, 3]), (6, [4, 5])):
        calls[:, child] = rng.binomial(1, calls[:, parents] / 2).sum(axis=1)
    calls[rng.random(calls.shape) < 0.03] = -1
    return calls, places


def naive_sums(a, b):
    both = (a >= 0) & (b >= 0)
    return np.square(a - b)[both].sum(), min((a[both] == 1).sum(), (b[both] == 1).sum())


@given(st.integers(2, 19), st.integers(1, 200), st.booleans())
def test_both_stages_match_the_definition(n_samples, n_loci, dense):
    calls = np.random.default_rng(n_loci).integers(-1, 3, (n_loci, n_samples))
    genotypes = as_dense(as_genotypes(calls)) if dense else as_genotypes(calls)
    pairs = np.array(np.tril_indices(n_samples, -1))
    expected = np.array([naive_sums(calls[:, i], calls[:, j]) for i, j in pairs.T]).T
    ((_, _, squares, heterozygous),) = king.every_pair(genotypes)
    assert np.array_equal([squares[tuple(pairs)], heterozygous[tuple(pairs)]], expected)
    sums = king.pair_sums(pairs, genotypes)
    assert np.array_equal([sums[0], sums[1:3].min(axis=0)], expected)


def test_a_family_is_named_with_its_degrees():
    found = find_relatives(as_genotypes(family_calls(40, 8000)[0]))
    assert {(pair.first, pair.second): pair.degree for pair in found.pairs} == FAMILY


def test_tiles_and_the_first_glance_miss_nothing(monkeypatch):
    genotypes = as_genotypes(family_calls(600, 8000)[0]).with_samples(
        np.random.default_rng(0).permutation(600)
    )
    whole = find_relatives(genotypes)
    monkeypatch.setattr(king, "MOST_AT_ONCE", 550)
    monkeypatch.setattr(kinship, "GLANCE_HETEROZYGOTES", 1400)
    assert len(whole.pairs) == len(FAMILY)
    assert find_relatives(genotypes) == whole


def test_the_wolves_agree_with_plink(data, peer, tmp_path):
    words = [
        "--bfile",
        data / "wolves/wolves",
        "--chr-set",
        "38",
        "--make-king-table",
        "--out",
        tmp_path / "k",
    ]
    subprocess.run([peer("plink2"), *words, "--king-table-filter", "0.0884", "--silent"], check=True)
    table = pd.read_csv(tmp_path / "k.kin0", sep="\t")
    theirs = {tuple(sorted((row.IID1, row.IID2))): (row.KINSHIP, row.IBS0) for row in table.itertuples()}
    ours = find_relatives(genocarta.read_genotypes(data / "wolves/wolves.bed")).pairs
    assert {(pair.first, pair.second) for pair in ours} == set(theirs) != set()
    for pair in ours:
        assert (pair.kinship, pair.ibs0) == pytest.approx(theirs[pair.first, pair.second], abs=1e-4)


def test_it_says_why_it_does_not_apply():
    calls = family_calls(40, 3000)[0]
    lines = np.where(calls == 1, 2, calls)
    lines[::10] = 1  # Collapsed paralogues.
    assert "inbred lines" in find_relatives(as_genotypes(lines)).skipped
    assert "diploid" in find_relatives(replace(as_genotypes(calls), kind="bands")).skipped
    assert "too few independent loci" in find_relatives(as_genotypes(calls[:30])).skipped
    tetraploid = as_dense(as_genotypes(calls))
    blocks = tuple(
        replace(each, copies=2 * each.copies, ploidy=2 * each.ploidy) for each in tetraploid.blocks
    )
    assert "diploid" in find_relatives(replace(tetraploid, blocks=blocks)).skipped


@pytest.mark.parametrize(("n_loci", "strength", "copies"), [(200, 0.05, 1), (4000, 1, 1), (200, 0.05, 40)])
def test_few_loci_structure_and_linkage_give_no_relatives(n_loci, strength, copies):
    calls = spatial_calls(120, n_loci, strength=strength, per_site=6, missing=0.1)[0]
    assert find_relatives(as_genotypes(calls.repeat(copies, axis=0))).pairs == ()


def test_the_fewest_are_dropped():
    def pairs(*names):
        return tuple(Pair(first=a, second=b, kinship=0.25, degree="", ibs0=0) for a, b in names)

    calls = dict.fromkeys("abcdef", 10) | {"d": 5}
    assert to_drop(pairs("ac", "bc", "de"), calls) == {"c", "d"}
    assert to_drop(pairs("ab", "ac", "bc"), calls) == {"b", "c"}


def test_run_names_relatives_and_dropping_places_them():
    calls, places = family_calls(50, 12_000, strength=0.1)
    genotypes = as_genotypes(calls)
    named = genocarta.run(genotypes, samples=as_sheet(places), permutations=0)
    assert any("s000 with s001 (0.50)" in warning for warning in named.warnings)
    assert len(named.to_frame("relatives")) == len(FAMILY)

    dropped = genocarta.pca(genotypes, drop_relatives=True)
    placed = {
        name
        for name, status in zip(dropped.samples.ids, dropped.samples.status, strict=True)
        if status == "placed"
    }
    assert len(placed) == 3
    assert all(placed.intersection(pair) for pair in FAMILY)
    assert dropped.warnings == ()
    assert list(dropped.to_frame())[:2] == ["sample", "PC1"]
    # A duplicate shares its twin's noise, so the correction for shrinkage must not push it outwards.
    assert dropped.map.coordinates[0, :2] == pytest.approx(dropped.map.coordinates[1, :2], abs=0.01)


def test_many_samples_are_screened_only_on_request(monkeypatch):
    monkeypatch.setattr(checks, "MOST_SCREENED", 10)
    calls, places = family_calls(12, 3000)
    options = {"samples": as_sheet(places), "permutations": 0, "method": "mds"}
    assert "--kinship was not given" in genocarta.run(as_genotypes(calls), **options).summary()
    assert genocarta.run(as_genotypes(calls), kinship=True, **options).kinship.pairs


def test_dropping_says_when_it_could_not():
    calls = 2 * (spatial_calls(20, 500)[0] > 0)
    assert "dropped nobody" in genocarta.pca(as_genotypes(calls), drop_relatives=True).warnings[0]
