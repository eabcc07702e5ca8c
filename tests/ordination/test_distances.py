from dataclasses import replace

import numpy as np
import pytest

import genocarta

import naive
from support import as_dense, as_genotypes, as_sheet, sample_ids, spatial_calls, write_table

METRICS = ["allele-sharing", "euclidean", "jaccard", "nei"]


def values(genotypes, **options):
    return genocarta.distance(genotypes, **options).distances.values


@pytest.mark.parametrize("metric", METRICS)
def test_snps_match_the_definition_with_invariant_loci_counted(metric):
    calls, _ = spatial_calls(12, 400, missing=0.2)
    calls[:40] = np.where(calls[:40] < 0, -1, 0)
    expected = naive.distances(naive.shares(calls), metric)
    assert values(as_genotypes(calls), metric=metric) == pytest.approx(expected)
    assert values(as_dense(as_genotypes(calls)), metric=metric) == pytest.approx(expected)


@pytest.mark.parametrize("metric", [*METRICS, "fst"])
def test_microsatellites_of_populations_match_the_definition(tmp_path, metric):
    rng = np.random.default_rng(0)
    alleles, called = rng.integers(0, 5, (20, 30, 2)), rng.random((20, 30)) > 0.2
    cells = np.where(called, [[f"{100 + a}/{100 + b}" for a, b in row] for row in alleles], "NA")
    path = write_table(
        tmp_path / "m.tsv", sample=sample_ids(20), **{f"L{at}": cells[:, at] for at in range(30)}
    )
    copies = (np.eye(5)[alleles].sum(axis=2) * called[..., None]).reshape(5, 4, 30, 5).sum(axis=1)
    totals = copies.sum(axis=2)
    expected = naive.distances(copies / np.where(totals, totals, np.nan)[..., None], metric, totals)
    sheet = as_sheet(np.zeros((20, 2)), pop=np.arange(20) // 4)
    found = values(path, samples=sheet, group_by="pop", unit="population", metric=metric)
    assert found == pytest.approx(expected, abs=1e-6)


def test_jaccard_ignores_bands_that_both_lack():
    from scipy.spatial.distance import pdist, squareform

    bands = np.random.default_rng(1).random((60, 9)) < 0.3
    genotypes = replace(as_genotypes(2 * bands), kind="bands")
    for stored in (genotypes, as_dense(genotypes)):
        assert values(stored, metric="jaccard") == pytest.approx(squareform(pdist(bands.T, "jaccard")))
        assert values(stored) == pytest.approx(squareform(pdist(bands.T, "hamming")))


def test_copy_numbers_are_pairs_of_three_alleles(tmp_path):
    path = write_table(tmp_path / "c.tsv", sample=list("abcdef"), cnv1=[0, 1, 2, 3, 4, 7], cnv2=[2] * 6)
    assert (2 * values(path, kind="copy-number")[[1, 4]]).tolist() == [
        [0.5, 0, 0.5, 0.5, 1, 1],
        [1, 1, 1, 0.5, 0, 0],
    ]


@pytest.mark.parametrize("ploidy", [1, 2])
def test_fst_is_zero_on_average_between_small_samples_of_one_population(ploidy):
    rng = np.random.default_rng(ploidy)
    calls = rng.binomial(ploidy, rng.uniform(0.1, 0.9, (20_000, 1)), (20_000, 12)) * (2 // ploidy)
    calls[rng.random(calls.shape) < 0.3] = -1
    sheet = as_sheet(np.zeros((12, 2)), pop=np.arange(12) // 3)
    fst = values(as_genotypes(calls), samples=sheet, group_by="pop", unit="population", metric="fst")
    assert np.abs(fst).max() < 0.02


def test_a_pair_with_no_locus_in_common_is_named_and_gets_an_ordinary_distance():
    calls, _ = spatial_calls(20, 1000, strength=0.02)
    calls[:500, 0] = calls[500:, 1] = -1
    found = genocarta.distance(as_genotypes(calls))
    assert "s000 and s001" in found.warnings[0]
    assert found.distances.values[0, 1] == pytest.approx(found.distances.values[2, 3:].mean(), rel=0.1)


@pytest.mark.parametrize("binary", [False, True])
def test_the_written_matrix_reads_back(tmp_path, binary):
    ids = ["007", 'a "b"', "Zoë", "NA", "x y", "1e5"]
    found = genocarta.distance(as_genotypes(spatial_calls(6, 90)[0], ids), out=tmp_path, binary=binary)
    back = genocarta.read_distances(tmp_path / f"distances.{'npy' if binary else 'tsv'}")
    assert list(back.ids) == ids
    assert back.values == pytest.approx(found.distances.values, abs=6e-10)
    assert found.to_frame().set_index("sample").to_numpy() == pytest.approx(back.values, abs=6e-10)


def test_numbers_are_formatted_as_python_formats_them():
    from genocarta.kernels.matrices import formatted_rows

    numbers = np.array([[0, -0.25, 12.5, 0.9999999996], [1e-9, -1e-12, 123456.789, -0.000000002]])
    expected = ["".join(f"\t{number:z.9f}" for number in row) for row in numbers]
    assert [bytes(row).decode() for row in formatted_rows(numbers, 9)] == expected


@pytest.mark.parametrize(
    ("calls", "options", "message"),
    [
        ([[0, 2, 1], [2, 0, 1]], {"metric": "nei"}, "s000 and s001 have no allele in common"),
        ([[0, 2, 1], [2, 0, 1]], {"metric": "fst"}, "Fst compares populations"),
        ([[0, 2, 1], [2, 0, 1]], {"unit": "population"}, "needs to know each sample's population"),
        ([[0, 1] * 13_000], {"memory": "8GB"}, "26,000 points would need 21.6 GB"),
    ],
)
def test_impossible_requests_name_their_cause(calls, options, message):
    with pytest.raises(genocarta.InputError, match=message):
        values(as_genotypes(np.array(calls)), **options)
