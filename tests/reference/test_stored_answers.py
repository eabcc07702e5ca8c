"""Public data sets against the answers of the papers, PLINK, smartpca, vegan, ade4, adegenet and shapes."""

import json

import numpy as np
import pandas as pd
import pytest

import genocarta

import naive

SNPS = {"wolves": "wolves.bed", "lizards": "lizards.vcf", "hgdp_snps": "hgdp.bed"}
FIT = {"level": "individual", "projection": "gall-peters", "cut_longitude": -30}
BANDS = "Arabis_alpina"


def answers(data, name):
    return json.loads((data / name / "expected/answers.json").read_text())


def expected(data, name, file):
    return pd.read_table(data / name / "expected" / file, index_col=0)


def test_europe_as_in_wang_et_al(data):
    people = data / "popres/samples.tsv"
    countries = pd.read_table(data / "popres/countries.tsv", index_col="country")
    table = pd.read_table(people, dtype={"sample": str})
    sheet = table[["sample", "country"]].join(countries[["longitude", "latitude"]], on="country")

    def fit(samples, projection, **options):
        return genocarta.compare(
            people, axes="-PC2,PC1", samples=samples, projection=projection, **options
        ).procrustes

    found = fit(sheet, "gall-peters", group_by="country")
    assert (round(found.t, 3), round(found.rotation_degrees, 3), found.reflection) == (0.874, 8.860, False)
    assert (round(found.centroid.latitude, 3), round(found.centroid.longitude, 3)) == (47.539, 15.498)
    assert found.p_value < 1e-4
    assert round(fit(sheet, "none", group_by="country").rotation_degrees, 3) == 10.500
    assert round(fit(people, "none", level="individual").rotation_degrees, 3) == 16.050
    assert round(fit(people, "gall-peters", level="individual").rotation_degrees, 2) == 16.43


@pytest.mark.parametrize("name", SNPS)
def test_pca_matches_plink2_and_its_fit_vegan(data, name):
    found = genocarta.pca(data / name / SNPS[name], no_filter=True)
    values = np.loadtxt(data / name / "expected/plink2.eigenval") * found.loci.read / found.loci.used
    assert found.ordination.eigenvalues == pytest.approx(values, rel=1e-3)
    vectors = pd.read_table(data / name / "expected/plink2.eigenvec")
    for axis in ("PC1", "PC2"):
        assert abs(found.to_frame()[axis].corr(vectors[axis])) >= 0.9999
    t = genocarta.compare(found, samples=data / name / "samples.tsv", **FIT).procrustes.t
    assert t == pytest.approx(answers(data, name)["t0_gall_peters"]["plink2_scores"], abs=1e-3)


@pytest.mark.parametrize("name", SNPS)
def test_rv_matches_ade4_and_tracy_widom_smartpca(data, name):
    found = genocarta.pca(data / name / SNPS[name], no_filter=True, missing="mean")
    rv = genocarta.compare(found, samples=data / name / "samples.tsv", **FIT).rv.coefficient
    assert rv == pytest.approx(answers(data, name)["rv_gall_peters_plink2_meanimpute_scores"], abs=1e-5)
    lines = (data / name / "expected/smartpca.tracy_widom.txt").read_text().splitlines()
    statistics = [float(line.split()[3]) for line in lines if line.split()[0].isdigit()][:3]
    assert [test.statistic for test in found.ordination.tracy_widom[:3]] == pytest.approx(
        statistics, rel=0.01
    )


@pytest.mark.parametrize("name", SNPS)
def test_distances_match_plink_mds_cmdscale_and_mantel_vegan(data, name):
    found, stored = genocarta.distance(data / name / SNPS[name]), answers(data, name)
    plink = np.loadtxt(next((data / name / "expected").glob("plink_1ibs*.mdist")))
    assert found.distances.values[: len(plink)] == pytest.approx(plink, abs=1e-6)
    scaled = genocarta.mds(data / name / SNPS[name], pcs=4)
    assert scaled.ordination.eigenvalues == pytest.approx(stored["cmdscale_eigenvalues"][:4], rel=1e-5)
    cmdscale = expected(data, name, "cmdscale_1ibs.tsv").to_numpy()
    assert np.abs(scaled.map.coordinates) == pytest.approx(np.abs(cmdscale), abs=1e-5)
    for correlation, r in stored["mantel_1ibs_great_circle"].items():
        test = genocarta.mantel(found, samples=data / name / "samples.tsv", correlation=correlation).mantel
        assert test.r == pytest.approx(r, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "file", "key"),
    [("hgdp_snps", "hgdp.bed", "population_mds_53"), ("ehgdp", "ehgdp.str", "population_mds_79")],
)
def test_populations_match_adegenet(data, name, file, key):
    options = {"samples": data / name / "samples.tsv", "unit": "population", "group_by": "population"}
    found = genocarta.distance(data / name / file, **options).distances.to_frame()
    adegenet = expected(data, name, "population_allele_sharing.tsv")
    assert found.loc[adegenet.index, adegenet.columns].to_numpy() == pytest.approx(
        adegenet.to_numpy(), abs=1e-6
    )
    whole, stored = genocarta.run(data / name / file, method="mds", **options), answers(data, name)[key]
    assert whole.procrustes.t == pytest.approx(stored["t0"], abs=1e-5)
    assert whole.mantel.r == pytest.approx(stored["mantel_great_circle"]["pearson"], abs=1e-5)


def test_microsatellites_match_adegenet(data):
    found = genocarta.distance(data / "ehgdp/ehgdp.str")
    rows = np.loadtxt(data / "ehgdp/expected/allele_sharing.first10rows.tsv")
    assert found.distances.values[:10] == pytest.approx(rows, abs=1e-6)
    eigenvalues = genocarta.mds(found, pcs=4).ordination.eigenvalues
    assert eigenvalues == pytest.approx(answers(data, "ehgdp")["cmdscale_eigenvalues"][:4], rel=1e-5)


def test_bands_match_vegan(data):
    found = genocarta.distance(data / f"alpine_aflp/{BANDS}_bands.tsv", metric="jaccard")
    cmdscale = expected(data, "alpine_aflp", f"{BANDS}_cmdscale_jaccard.tsv").to_numpy()
    assert np.abs(genocarta.mds(found, pcs=4).map.coordinates) == pytest.approx(np.abs(cmdscale), abs=1e-5)
    r = genocarta.mantel(found, samples=data / f"alpine_aflp/{BANDS}_samples.tsv").mantel.r
    assert r == pytest.approx(
        answers(data, "alpine_aflp")[BANDS]["mantel_jaccard_great_circle"]["pearson"], abs=1e-5
    )


@pytest.mark.parametrize("name", ["wolves", "alpine_aflp"])
def test_consensus_matches_procgpa(data, name):
    layers, stored = expected(data, name, "gpa_input.tsv"), answers(data, name)["gpa"]
    found = genocarta.consensus([layers.loc[each].reset_index(drop=True) for each in stored["maps"]])
    mean = expected(data, name, "gpa_consensus.tsv").loc[list(found.map.ids)]
    assert naive.similarity(found.map.coordinates, mean) >= 0.99999
    assert found.consensus.t_to_consensus == pytest.approx(stored["t_to_consensus"], abs=1e-5)
    assert found.consensus.pairwise_t == pytest.approx(np.array(stored["pairwise_t"]), abs=1e-6)


def test_the_americas_lie_east_of_asia_by_default(data):
    found = genocarta.run(data / "hgdp_snps/hgdp.bed", data / "hgdp_snps/samples.tsv")
    regions = pd.read_table(data / "hgdp_snps/samples.tsv").region
    east = pd.Series(found.procrustes.alignment.target[:, 0]).groupby(regions).mean()
    assert east.idxmax() == "AMERICA" and found.procrustes.t > 0.65


@pytest.mark.parametrize("slip", [lambda x, y: (0, 0), lambda x, y: (-x, y)])
def test_one_mistyped_lizard_is_named_and_hardly_changes_t(data, slip):
    points, sheet = genocarta.pca(data / "lizards/lizards.vcf"), pd.read_table(data / "lizards/samples.tsv")
    t = genocarta.compare(points, samples=sheet).procrustes.t
    for row in range(0, 101, 5):
        wrong = sheet.copy()
        wrong.loc[row, ["longitude", "latitude"]] = slip(sheet.longitude[row], sheet.latitude[row])
        found = genocarta.compare(points, samples=wrong, permutations=0)
        assert sheet["sample"][row] in found.warnings[0] and abs(found.procrustes.t - t) < 0.02
