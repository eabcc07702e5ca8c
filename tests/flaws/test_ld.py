import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genocarta
from genocarta import InputError
from genocarta.quality.ld import linked_loci

from support import as_dense, as_genotypes, cli, spatial_calls, write_plink, write_sheet

CHROMOSOMES = [f"chr{1 + locus // 750}" for locus in range(3000)]


def with_inversion(calls, start, length, seed=0):
    rng = np.random.default_rng(seed)
    inverted, calls = rng.binomial(2, 0.4, calls.shape[1]), calls.copy()
    inside = calls[start : start + length]
    inside[:] = np.where(rng.random(inside.shape) < 0.15, inside, inverted)
    return calls, inverted


def follows(values, result):
    return np.square(np.corrcoef(values, result.map.coordinates[:, :2].T)[0, 1:]).max()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inversion")
    plain, places = spatial_calls(80, 3000, strength=0.15, missing=0.02)
    calls, inverted = with_inversion(plain, 800, 120)
    beds = [
        write_plink(folder / name, each, chromosomes=CHROMOSOMES)
        for name, each in (("a", plain), ("b", calls))
    ]
    return *beds, inverted, write_sheet(folder / "sheet.tsv", places, trait=np.arange(80) % 7)


def test_an_inversion_is_named_and_loses_its_axis(study):
    _, bed, inverted, _ = study
    assert follows(inverted, genocarta.pca(bed, ld="keep")) > 0.9
    assert follows(inverted, genocarta.pca(bed, no_filter=True)) > 0.9
    result = genocarta.pca(bed)
    assert follows(inverted, result) < 0.15
    (region,) = result.loci.regions
    assert (region.chromosome, region.start, region.end, region.loci) == ("chr2", 801_000, 920_000, 120)
    assert result.loci.set_aside["in a region that drove a PC"] == 119
    assert result.loci.used + sum(result.loci.set_aside.values()) == 3000
    assert "chr2:801,000-920,000" in result.warnings[0]


def test_without_a_region_nothing_changes(study):
    auto, kept = (genocarta.pca(study[0], ld=ld) for ld in ("auto", "keep"))
    assert np.array_equal(auto.map.coordinates, kept.map.coordinates)
    assert auto.warnings == auto.loci.regions == ()


@pytest.mark.parametrize(
    "name",
    [
        "wolves/wolves.bed",
        "lizards/lizards.geno",
        "hgdp_snps/hgdp.bed",
        "alpine_aflp/Arabis_alpina_bands.tsv",
    ],
)
def test_public_sets_have_no_region(data, name):
    result = genocarta.pca(data / name)
    assert result.warnings == result.loci.regions == ()


def test_a_region_is_found_in_a_shuffled_file_and_in_dense_blocks(study, tmp_path):
    genotypes = genocarta.read_genotypes(study[1])
    assert str(genocarta.pca(as_dense(genotypes)).loci.regions[0]) == "chr2:801,000-920,000"
    order = np.random.default_rng(0).permutation(3000)
    bed, lines = study[1].read_bytes(), study[1].with_suffix(".bim").read_text().splitlines(keepends=True)
    (tmp_path / "s.bed").write_bytes(
        bed[:3] + np.frombuffer(bed[3:], np.uint8).reshape(3000, -1)[order].tobytes()
    )
    (tmp_path / "s.bim").write_text("".join(lines[row] for row in order))
    (tmp_path / "s.fam").write_text(study[1].with_suffix(".fam").read_text())
    assert str(genocarta.pca(tmp_path / "s.bed").loci.regions[0]) == "chr2:801,000-920,000"


def test_two_inversions_on_one_axis_are_both_named(tmp_path):
    calls = spatial_calls(80, 3000, strength=0.1)[0]
    for start in (690, 750):  # The end of one chromosome and the start of the next.
        calls = with_inversion(calls, start, 60)[0]
    regions = genocarta.pca(write_plink(tmp_path / "g", calls, chromosomes=CHROMOSOMES)).loci.regions
    assert sorted(map(str, regions)) == ["chr1:691,000-750,000", "chr2:751,000-810,000"]


def test_loci_without_positions_are_kept_with_a_warning():
    result = genocarta.pca(as_genotypes(with_inversion(spatial_calls(80, 3000)[0], 800, 120)[0]))
    assert result.loci.regions == ()
    assert "no positions" in result.warnings[0]


def test_other_commands_use_the_same_loci(study):
    _, bed, _, sheet = study
    options = {"samples": sheet, "permutations": 0}
    fitted = genocarta.bootstrap(bed, resamples=40, **options)
    (step,) = genocarta.sweep(bed, by="call_rate", cutoffs="0", **options).sweep.steps
    assert fitted.loci.regions
    assert (step.loci, step.t) == (fitted.loci.used, pytest.approx(fitted.procrustes.t, abs=1e-4))
    tested = genocarta.stratification(bed, samples=sheet, phenotype="trait", pcs=3).to_frame("associations")
    assert len(tested) == fitted.loci.used + 119


def test_the_report_names_the_region_and_draws_the_loadings(study, tmp_path):
    assert cli("pca", study[1], "--figures", "--out", tmp_path / "out").exit_code == 0
    assert "chr2:801,000-920,000" in (tmp_path / "out/report.html").read_text()
    assert (tmp_path / "out/figures/loadings.png").exists()


def linked_calls(n_samples, n_loci, seed, missing=0.0):
    """Each locus copies the one before it in a share of the haplotypes."""
    rng = np.random.default_rng(seed)
    haplotypes = rng.random((n_loci, 2, n_samples)) < rng.uniform(0.1, 0.5, (n_loci, 1, 1))
    for locus in range(1, n_loci):
        copied = rng.random((2, n_samples)) < rng.random()
        haplotypes[locus][copied] = haplotypes[locus - 1][copied]
    calls = haplotypes.sum(axis=1).astype(np.int8)
    calls[rng.random(calls.shape) < missing] = -1
    return calls


def naive_prune(calls, window, r2):
    def linked(a, b):
        both = (a >= 0) & (b >= 0)
        if both.sum() < 20 or not (np.ptp(a[both]) and np.ptp(b[both])):
            return False
        return np.corrcoef(a[both], b[both])[0, 1] ** 2 > max(r2, 15.1 / both.sum())

    kept = []
    for locus, row in enumerate(calls):
        if not any(linked(row, calls[other]) for other in kept[-window:] if locus - other < window):
            kept.append(locus)
    return kept


@given(st.integers(21, 150), st.integers(2, 6), st.sampled_from([0, 0.1, 0.5]), st.booleans())
def test_pruning_matches_its_definition(n_samples, window, missing, dense):
    calls = linked_calls(n_samples, 30, n_samples, missing)
    genotypes = as_dense(as_genotypes(calls)) if dense else as_genotypes(calls)
    kept = np.flatnonzero(~linked_loci(genotypes, window=window, r2=0.2013))
    assert kept.tolist() == naive_prune(calls, window, 0.2013)


def test_pruning_many_samples_matches_its_definition():
    calls = linked_calls(2000, 600, 1, 0.05)
    kept = np.flatnonzero(~linked_loci(as_genotypes(calls), window=8, r2=0.2))
    assert kept.tolist() == naive_prune(calls, 8, 0.2)


def test_windows_never_cross_contigs_and_thin_overlaps_prune_nothing(tmp_path):
    calls = np.repeat(linked_calls(60, 1, 0), 4, axis=0)
    calls[2, :22], calls[3, 41:] = -1, -1
    genotypes = genocarta.read_genotypes(write_plink(tmp_path / "g", calls, chromosomes=["a", "a", "b", "b"]))
    assert linked_loci(genotypes, window=200, r2=0.2).tolist() == [False, True, False, False]


def test_plink_finds_nothing_more_to_prune(peer, tmp_path):
    calls = linked_calls(700, 1500, 2, 0.02)
    kept = ~linked_loci(as_genotypes(calls), window=200, r2=0.2)

    def pruned_by_plink(name, calls):
        bed = write_plink(tmp_path / name, calls)
        words = [
            "--bfile",
            bed.with_suffix(""),
            "--indep-pairwise",
            "50",
            "1",
            "0.2",
            "--out",
            tmp_path / name,
        ]
        subprocess.run([peer("plink2"), *words, "--silent"], check=True)
        return len((tmp_path / f"{name}.prune.out").read_text().split())

    assert pruned_by_plink("kept", calls[kept]) == 0
    assert 0 < (~kept).sum() <= pruned_by_plink("all", calls)


def test_pruned_loci_are_in_the_ledger():
    calls = linked_calls(100, 300, 3)
    loci = genocarta.pca(as_genotypes(calls), ld="prune", ld_window=5, min_maf=0).loci
    assert loci.set_aside == {"pruned at r2 above 0.2 in windows of 5": 300 - len(naive_prune(calls, 5, 0.2))}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ld_r2": 0.5}, "--ld-r2 does not apply"),
        ({"ld": "prune"}, "needs 20 samples"),
        ({"ld": "prune", "method": "mds"}, "--ld does not apply to MDS"),
    ],
)
def test_options_that_cannot_be_honoured_are_refused(options, message, tmp_path):
    calls, places = spatial_calls(12, 200)
    with pytest.raises(InputError, match=message):
        genocarta.run(as_genotypes(calls), samples=write_sheet(tmp_path / "s.tsv", places), **options)
