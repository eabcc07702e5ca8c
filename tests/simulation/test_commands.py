import json
import runpy
import subprocess

import numpy as np
import pandas as pd
import pytest
from bed_reader import open_bed

import genocarta
from genocarta.api.run import DEMO_DATA

from support import cli, write_sheet

SMALL = {"lattice": "6x5", "per_deme": 2, "loci": 300}
SITES = pd.DataFrame(
    {
        "sample": ["a", "b", "c", "d", "e"],
        "population": ["west", "west", "north", "east", "south"],
        "longitude": [-3.7, -3.7, 5.1, 21.0, 12.5],
        "latitude": [40.4, 40.4, 52.1, 52.2, 42.0],
    }
)


def shares_of(genotypes):
    return np.vstack([block.to_dense().shares()[::2] for block in genotypes.blocks])


@pytest.mark.parametrize(
    ("options", "file", "kind"),
    [
        ({}, "genotypes.bed", "snp"),
        ({"format": "vcf"}, "genotypes.vcf", "snp"),
        ({"format": "table"}, "genotypes.tsv", "snp"),
        ({"kind": "bands"}, "genotypes.tsv", "bands"),
        ({"unit": "population"}, "genotypes.tsv", "frequencies"),
    ],
)
def test_each_format_reads_back_and_runs(tmp_path, options, file, kind):
    result = genocarta.simulate(**SMALL, **options, out=tmp_path)
    read = genocarta.read_genotypes(tmp_path / file)
    assert (read.ids, read.kind) == (result.genotypes.ids, kind)
    np.testing.assert_allclose(shares_of(read), shares_of(result.genotypes), atol=1e-6)
    from_files = genocarta.run(tmp_path / file, samples=tmp_path / "sheet.tsv", permutations=99)
    from_values = genocarta.run(result.genotypes, samples=result.sheet, permutations=99)
    assert from_files.procrustes.t == pytest.approx(from_values.procrustes.t, abs=1e-5)
    assert from_values.procrustes.t > 0.7


def test_another_reader_agrees_on_the_bed(tmp_path):
    result = genocarta.simulate(line=7, loci=50, out=tmp_path)
    with open_bed(tmp_path / "genotypes.bed") as bed:
        assert np.array_equal(bed.read().T, 2 * shares_of(result.genotypes))
        assert (tuple(bed.iid), bed.fid[0]) == (result.sheet.ids, "deme1")


def test_plink2_turns_the_vcf_into_the_same_bed(tmp_path, peer):
    for name in ("plink", "vcf"):
        genocarta.simulate(**SMALL, format=name, out=tmp_path / name)
    arguments = ["--vcf", tmp_path / "vcf/genotypes.vcf", "--make-bed", "--out", tmp_path / "theirs"]
    subprocess.run([peer("plink2"), *arguments], check=True, capture_output=True)
    for suffix in ("bed", "bim"):
        assert (tmp_path / f"theirs.{suffix}").read_bytes() == (
            tmp_path / f"plink/genotypes.{suffix}"
        ).read_bytes()


def test_the_command_writes_a_study_and_draws_its_habitat(tmp_path):
    (polygon := tmp_path / "polygon.txt").write_text("0,0\n9,0\n9,3.5\n3.5,3.5\n3.5,9\n0,9\n")
    habitat = ["--lattice", "8x8", "--polygon", polygon, "--anisotropy", 2, "--zone", "2,6,1:3"]
    habitat += ["--barrier", "5.5,0,5.5,4:0.1", "--link", "1,8,8,1:0.5"]
    done = cli(
        "simulate",
        *habitat,
        "--random",
        20,
        "--clusters",
        2,
        "--loci",
        40,
        "--figures",
        "--out",
        tmp_path / "out",
    )
    assert done.exit_code == 0 and "40 unlinked SNPs in 20 diploid individuals" in done.stdout
    assert "39 demes, with 4Nm from 0.1 to 6" in done.stdout
    assert json.loads((tmp_path / "out/summary.json").read_text())["simulation"]["demes"] == 39
    assert (tmp_path / "out/figures/habitat.png").exists()


def test_a_sheet_gives_its_ids_places_and_groups():
    sheet = pd.concat([SITES, pd.DataFrame({"sample": ["nowhere"]})])
    result = genocarta.simulate(samples=sheet, land=True, spacing=150, exclude="east", loci=20)
    assert result.genotypes.ids == result.sheet.ids == ("a", "b", "c", "e")
    assert np.array_equal(result.sheet.coordinates, SITES.iloc[[0, 1, 2, 4], 2:])
    assert "nowhere" in result.warnings[0] and "no migration reaches" in result.notes[-1]
    pooled = genocarta.simulate(samples=SITES, per_deme=3, spacing=300, unit="population", loci=20)
    assert pooled.genotypes.ids == pooled.sheet.ids == ("east", "north", "south", "west")
    np.testing.assert_allclose(pooled.sheet.coordinates[3], [-3.7, 40.4])


def test_an_island_is_outside_until_it_is_linked():
    sites = pd.concat([SITES, pd.DataFrame({"sample": ["isle"], "longitude": [-8], "latitude": [53]})])
    habitat = {"samples": sites, "land": True, "spacing": 100, "loci": 5}
    with pytest.raises(genocarta.InputError, match="isle lies outside"):
        genocarta.simulate(**habitat)
    assert "isle" in genocarta.simulate(**habitat, link="-8,53,0,48:1").genotypes.ids


def test_python_may_give_tuples_and_arrays():
    result = genocarta.simulate(
        lattice=(5, 4), polygon=np.array([[0, 0], [3.5, 0], [3.5, 9], [0, 9]]), loci=5
    )
    assert len(result.habitat) == 12


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("--migration 0", "--migration cannot be 0"),
        ("--anisotropy -2", "--anisotropy cannot be -2"),
        ("--barrier 10.5,0,10.5,21:0", "cannot end in 0"),
        ("--barrier 10.5,0,10.5,21", "write it like"),
        ("--barrier 50,0,50,21:0.1", "change no migration"),
        ("--link 1,1,40,40:1", "outside the habitat"),
        ("--link 1,1,1,1:1", "both ends"),
        ("--lattice 5by5", "write it like"),
        ("--lattice 2.5x4", "whole numbers"),
        ("--lattice 5000x5000", "25,000,000 demes"),
        ("--lattice 5x5 --ring 9", "cannot be used together"),
        ("--line 9 --spacing 2", "does not apply"),
        ("--central 21x3", "reach outside"),
        ("--ring 9 --central 3", "needs a --lattice"),
        ("--clusters 3", "needs --random"),
        ("--random 2 --clusters 3", "cannot be made"),
        ("--group-by site", "needs a sample sheet"),
        ("--land", "needs longitudes"),
        ("--region 10,60,20,50", "no part of the Earth"),
        ("--region -40,10,-30,20 --land", "leaves 0 demes"),
        ("--kind bands --format vcf", "only the SNPs"),
        ("--per-deme 100000", "too much"),
        ("--unit population --loci 1000000", "too many frequencies"),
        ("--lattice 200x200 --central 1x1 --per-deme 9000", "from one deme"),
    ],
)
def test_bad_requests_are_refused_with_the_reason(tmp_path, arguments, reason):
    done = cli("simulate", *arguments.split(), "--out", tmp_path / "out")
    assert done.exit_code == 2 and reason in done.stderr
    assert not (tmp_path / "out").exists()


def test_the_demo_data_are_what_their_script_makes(tmp_path):
    script = runpy.run_path(DEMO_DATA / "make.py")
    script["make"](tmp_path)
    for name in script["FILES"]:
        assert (tmp_path / name).read_bytes() == (DEMO_DATA / name).read_bytes()


def test_expect_writes_a_map_that_compare_accepts(tmp_path):
    study = genocarta.simulate(lattice="9x6", per_deme=2, loci=2000, out=tmp_path / "study")
    done = cli(
        "expect", "--samples", tmp_path / "study/sheet.tsv", "--lattice", "9x6", "--out", tmp_path / "model"
    )
    assert done.exit_code == 0 and "PC1 a gradient" in done.stdout
    assert {"pc_maps.png", "biplots.png", "habitat.png"} <= {
        path.name for path in (tmp_path / "model/figures").iterdir()
    }
    assert json.loads((tmp_path / "model/summary.json").read_text())["expected"]["waves"][0]["orders"] == [
        [1, 0]
    ]
    assert (
        genocarta.compare(genocarta.pca(study.genotypes), to=tmp_path / "model/map.tsv").procrustes.t > 0.97
    )


def test_expect_is_the_pca_of_exponential_decay(tmp_path):
    places = np.random.default_rng(0).random((30, 2)).round(3).repeat(2, axis=0)[5:] * [20, 10] + [170, -45]
    places[:, 0] -= 360 * (places[:, 0] > 180)
    longitude, latitude = np.radians(places.T)
    vectors = (
        6371
        * np.array(
            [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
        ).T
    )
    centring = np.eye(55) - 1 / 55
    values, axes = np.linalg.eigh(
        centring @ np.exp(-np.linalg.norm(vectors[:, None] - vectors, axis=2) / 700) @ centring
    )
    result = genocarta.expect(write_sheet(tmp_path / "sheet.tsv", places), range=700, pcs=3)
    scores = axes[:, :-4:-1] * np.sqrt(55 * values[:-4:-1] / values.sum())
    np.testing.assert_allclose(np.abs(result.map.coordinates), np.abs(scores), atol=1e-8)
    assert result.expected.places == 28


def test_expect_names_ties_and_lays_them_along_the_axes():
    sheet = genocarta.simulate(lattice="7x7", loci=1).sheet
    result = genocarta.expect(sheet)
    assert result.expected.tied[0] == ("PC1", "PC2")
    correlations = np.corrcoef(result.map.coordinates[:, :2].T, sheet.coordinates.T)[:2, 2:]
    np.testing.assert_allclose(np.abs(correlations), np.eye(2), atol=0.03)


def test_expect_accounts_for_rows_that_it_cannot_place():
    result = genocarta.expect(pd.concat([SITES, pd.DataFrame({"sample": ["nowhere"]})]), exclude="a")
    assert result.map.ids == ("b", "c", "d", "e")
    assert result.to_frame("samples").reason.tolist() == ["excluded", "", "", "", "", "no coordinates"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"range": 0}, "cannot be 0"),
        ({"range": 5, "migration": 1}, "different models"),
        ({"lattice": "5x5"}, "longitude and latitude"),
        ({"region": "0,45,30,60"}, "a, b, e lie outside"),
        ({"spacing": 20}, "would take too long"),
        ({"region": "-10,30,30,60", "spacing": 2000, "exclude": "e"}, "only 2 demes"),
    ],
)
def test_expect_refuses(options, reason):
    with pytest.raises(genocarta.InputError, match=reason):
        genocarta.expect(SITES, **options)
