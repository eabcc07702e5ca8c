"""The same calls give the same map, in files that other programs wrote."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import genocarta

from support import cli, sample_ids, spatial_calls, write_plink, write_vcf
from tables import run, shares, written

EXPORTS = {
    "bed": ("--make-bed", ".bed"),
    "pgen": ("--make-pgen", ".pgen"),
    "pgen with zstd": ("--make-pgen vzs", ".pvar.zst"),
    "pgen of fixed width": ("--make-pgen format=2", ".psam"),
    "pgen with bim and fam": ("--make-bpgen", ".fam"),
    "bgzf": ("--export vcf bgz id-paste=iid", ".vcf.gz"),
    "bcf": ("--export bcf id-paste=iid", ".bcf"),
    "ped": ("--export ped", ".ped"),
    "compound ped": ("--export compound-genotypes", ".map"),
    "tped": ("--export tped", ".tped"),
    "raw": ("--export A include-alt", ".raw"),
    "traw": ("--export A-transpose", ".traw"),
}
AS_STORED = {"level": "individual", "projection": "gall-peters", "permutations": 0}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = write_vcf(tmp_path_factory.mktemp("source") / "x.vcf", spatial_calls(41, 300, missing=0.05)[0])
    lines = path.read_text().splitlines(keepends=True)
    header = '##contig=<ID=1>\n##contig=<ID=2>\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    path.write_text("".join([lines[0], header, *lines[1:150], *("2" + line[1:] for line in lines[150:])]))
    return path


def assert_same(path, source):
    ours, theirs = genocarta.read_genotypes(path), genocarta.read_genotypes(source)
    assert (ours.ids, ours.kind, ours.warnings) == (theirs.ids, theirs.kind, ())
    assert shares(ours) == shares(theirs)
    assert_allclose(genocarta.pca(ours).map.coordinates, genocarta.pca(theirs).map.coordinates, atol=1e-4)


@pytest.mark.parametrize("name", EXPORTS)
def test_plink2(peer, source, tmp_path, name):
    options, suffix = EXPORTS[name]
    run(
        peer("plink2"),
        "--vcf",
        source,
        *options.split(),
        "--threads",
        1,
        "--memory",
        640,
        "--out",
        tmp_path / "x",
    )
    assert_same(tmp_path / f"x{suffix}", source)


@pytest.mark.parametrize("layout", ["EIGENSTRAT", "PACKEDANCESTRYMAP"])
def test_convertf(peer, source, tmp_path, layout):
    run(peer("plink2"), "--vcf", source, "--make-bed", "--memory", 640, "--out", tmp_path / "x")
    written(tmp_path, (tmp_path / "x.fam").read_text().replace("-9", "1"), "x.fam")
    names = {"genotype": ("bed", "geno"), "snp": ("bim", "snp"), "indiv": ("fam", "ind")}
    settings = "".join(f"{key}name: x.{old}\n{key}outname: y.{new}\n" for key, (old, new) in names.items())
    written(tmp_path, settings + f"outputformat: {layout}\nfamilynames: NO\n", "par")
    run(peer("convertf"), "-p", "par", cwd=tmp_path)
    assert_same(tmp_path / "y.geno", source)


def test_bcftools_and_a_file_per_chromosome(peer, source, tmp_path):
    run(peer("bcftools"), "view", "-t1", "-Ou", "-o", tmp_path / "1.bcf", source)
    reversed_ids = ",".join(sample_ids(41)[::-1])
    run(peer("bcftools"), "view", "-t2", "-s", reversed_ids, "-Oz", "-o", tmp_path / "2.vcf.gz", source)
    assert_same([tmp_path / "1.bcf", tmp_path / "2.vcf.gz"], source)


def test_structure_genepop_and_fstat(source, tmp_path):
    calls, ids = spatial_calls(41, 300, missing=0.05)[0].T.tolist(), sample_ids(41)
    names = [f"snp{locus}" for locus in range(300)]

    def rows(labels, codes):
        return "".join(
            f"{label} {' '.join(codes[call] for call in row)}\n"
            for label, row in zip(labels, calls, strict=True)
        )

    digits = ("0101", "0102", "0202", "0000")
    expected = genocarta.pca(source).map.coordinates
    for text in (
        " ".join(names) + "\n" + rows(ids, ("1 1", "1 2", "2 2", "-9 -9")),
        "Title\n" + ",".join(names) + "\nPop\n" + rows([f"{name}," for name in ids], digits),
        "1 300 2 2\n" + "\n".join(names) + "\n" + rows([1] * 41, digits),
    ):
        assert_allclose(genocarta.pca(written(tmp_path, text)).map.coordinates, expected, atol=1e-4)


def test_several_paths_on_the_command_line(tmp_path):
    calls, _ = spatial_calls(9, 60)
    write_plink(tmp_path / "chr1", calls[:20])
    write_plink(tmp_path / "chr2", calls[20:], chromosomes=["2"] * 40)
    assert cli("pca", *sorted(tmp_path.glob("chr*")), "--out", tmp_path / "out").exit_code == 0
    assert json.loads((tmp_path / "out/summary.json").read_text())["loci"]["read"] == 60


def test_a_plain_pca_loads_no_other_reader(source, tmp_path):
    bed = write_plink(tmp_path / "x", spatial_calls(9, 60)[0])
    code = "import sys, genocarta; [genocarta.pca(path) for path in sys.argv[1:]]; print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", code, bed, source).split())
    unwanted = {"pandas", "python_calamine", "cyvcf2", "pgenlib", "zarr", "tskit"}
    assert not loaded & {
        *unwanted,
        *(f"genocarta.io.formats.{name}" for name in ("text_formats", "eigenstrat", "ped")),
    }


def stored(data, folder, *keys):
    answer = json.loads((data / folder / "expected/answers.json").read_text())
    for key in keys:
        answer = answer[key]
    return answer


def fitted_t(points, sheet, **options):
    return genocarta.compare(points, samples=sheet, **AS_STORED, **options).procrustes.t


def t_of(genotypes, sheet, cut_longitude=None, **options):
    points = genocarta.pca(genotypes, samples=sheet, no_filter=True, **options).map
    families = genocarta.read_genotypes(genotypes).families
    return fitted_t(replace(points, families=families), sheet, cut_longitude=cut_longitude)


@pytest.mark.parametrize(
    ("folder", "genotypes", "sheet"),
    [("wolves", "wolves.bed", "wolves.coord"), ("lizards", "lizards.geno", "samples.tsv")],
)
def test_original_snps(data, folder, genotypes, sheet):
    t = t_of(data / folder / genotypes, data / folder / sheet)
    assert t == pytest.approx(stored(data, folder, "t0_gall_peters", "plink2_scores"), abs=1e-4)


@pytest.mark.parametrize(
    "species", ["Arabis_alpina", "Carex_sempervirens", "Dryas_octopetala", "Geum_montanum"]
)
def test_original_bands(data, species):
    prefix = data / "alpine_aflp" / species
    t = t_of(f"{prefix}_AFLP.dat", f"{prefix}_locations.txt", scale="none")
    assert t == pytest.approx(stored(data, "alpine_aflp", species, "procrustes_pca", "t0"), abs=1e-5)


def test_original_microsatellites(data):
    t = t_of(data / "ehgdp/ehgdp.str", data / "ehgdp/populations.tsv", -30, missing="mean")
    assert t == pytest.approx(stored(data, "ehgdp", "procrustes_pca", "t0"), abs=1e-5)


def test_original_maps(data):
    laser = fitted_t(
        data / "hgdp_pca/HGDP_938.RefPC.coord", data / "hgdp_pca/populations.tsv", cut_longitude=-30
    )
    assert laser == pytest.approx(stored(data, "hgdp_pca", "individuals", "t0"), abs=1e-6)
    sheet = data / "popres/PCA.txt"
    for points in (sheet, next((data / "popres/smartpca").glob("*.eigs"))):
        fit = genocarta.compare(
            points, samples=sheet, axes="-PC2,PC1", level="individual", projection="gall-peters"
        )
        assert np.round(fit.procrustes.rotation_degrees, 3) == 16.427
