import sys

import msprime
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import genocarta
from genocarta.io.genotypes import read_genotypes

from support import sample_ids, spatial_calls
from tables import counted, message, shares

CALLS, PLACES = spatial_calls(12, 40, missing=0.1)
SHARES = np.where(CALLS < 0, np.nan, CALLS / 2)
ARRAYS = {
    "call_genotype": np.array([[[0, 0], [0, 1], [-1, -1]], [[2, -2], [0, 1], [-1, 0]]], np.int8),
    "sample_id": np.array(list("abc")),
    "variant_allele": np.array([["A", "G", ""], ["C", "T", "G"]]),
    "variant_contig": np.array([1, 0]),
    "variant_position": np.array([5, 7]),
    "contig_id": np.array(["1", "X"]),
    "filter_id": np.array(["PASS", "q10"]),
    "variant_filter": np.array([[True, False], [False, True]]),
}


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (CALLS.T, {}),
        (2 * SHARES.T, {}),
        (np.where(CALLS < 0, -127, CALLS).T, {}),
        (np.ma.masked_less(CALLS.T, 0), {}),
        (np.where(CALLS < 0, 255, CALLS.astype(int)).astype(np.uint8).T, {"missing_code": 255}),
        (np.where(CALLS < 0, 9, CALLS), {"missing_code": 9, "orientation": "loci-in-rows"}),
        (CALLS, {"ids": sample_ids(12)}),
        (np.where(CALLS[:, :, None] < 0, -1, CALLS[:, :, None] > [0, 1]), {}),
        (pd.DataFrame(2 * SHARES.T), {}),
        (pd.DataFrame(2 * SHARES.T).astype("Int8").add_prefix("rs").assign(id=sample_ids(12)), {}),
        ([CALLS.T[:, :25], CALLS.T[:, 25:]], {}),
    ],
)
def test_arrays_and_frames(source, options):
    genotypes = read_genotypes(source, **options)
    assert genotypes.kind == "snp"
    assert_array_equal(counted(genotypes), SHARES)


def test_other_kinds_of_array():
    assert read_genotypes(CALLS.T > 0).kind == "bands"
    frequencies = read_genotypes(SHARES.T / 3)
    assert frequencies.kind == "frequencies"
    assert_allclose(counted(frequencies), SHARES / 3, rtol=1e-6)


def test_an_array_pairs_with_a_sheet_in_order():
    sheet = pd.DataFrame({"sample": sample_ids(12), "lon": PLACES[:, 0], "lat": PLACES[:, 1]})
    result = genocarta.pca(CALLS.T, samples=sheet)
    assert (result.map.ids, "in order" in result.warnings[0]) == (sample_ids(12), True)
    assert genocarta.pca(CALLS.T, samples=sheet.drop(columns="sample")).samples.used == 12


def test_arrays_of_places_and_of_points_pair_in_order():
    assert_array_equal(genocarta.read_sheet(PLACES, ids=sample_ids(12)).coordinates, PLACES)
    assert genocarta.compare(PLACES, samples=PLACES, planar=True).procrustes.t == pytest.approx(1)
    assert "11 rows cannot be paired in order with 12" in message(genocarta.pca, CALLS.T, samples=PLACES[1:])
    assert "11 rows cannot be paired in order with 12" in message(genocarta.compare, PLACES, to=PLACES[1:])
    assert "is not a sample sheet" in message(genocarta.read_sheet, PLACES.T)


def test_distances_and_genotypes_are_told_apart():
    distances = np.linalg.norm(PLACES[:, None] - PLACES, axis=2) / 100
    frame = pd.DataFrame(distances, index=sample_ids(12), columns=sample_ids(12))
    for source in (distances, frame, frame.reset_index()):
        assert "is a matrix of distances" in message(read_genotypes, source)
    assert "do not fit the 12 IDs" in message(genocarta.mantel, distances, to=distances[1:, 1:])
    assert "do not fit the 11 IDs" in message(genocarta.mantel, distances[1:, 1:], to=distances)
    assert "`genocarta distance`" in message(genocarta.read_distances, read_genotypes(CALLS.T))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (np.array([[-1, 0, 1]]), "sample 0, locus 0: -1 is below zero"),
        (np.array([[0, 2], [9, 1]]), "sample 1, locus 0: 9 is more than 2"),
        (np.array([[0, np.inf]]), "inf is not a call"),
        (np.zeros(3), "shape (3,) is not genotypes"),
        (np.zeros((2, 3, 2)), "are not allele numbers"),
        (np.full((2, 3, 2), -9), "neither one of its 1,000 alleles nor -1"),
    ],
)
def test_array_stops(source, expected):
    assert expected in message(read_genotypes, source)


class Dataset(dict):
    """What the reader uses of an xarray dataset."""

    data_vars = ()


def test_sgkit_datasets_and_vcf_zarr(tmp_path, monkeypatch):
    group = pytest.importorskip("zarr").open_group(tmp_path / "x.vcz", mode="w", zarr_format=2)
    for name, array in ARRAYS.items():
        group.create_array(name, data=array, chunks=(1, *array.shape[1:]))
    for source in (Dataset(ARRAYS), tmp_path / "x.vcz", group):
        genotypes = read_genotypes(source)
        assert shares(genotypes) == [
            {"G": [0, 0.5, None], "A": [1, 0.5, None]},
            {"T": [0, 0.5, None], "C": [0, 0.5, None], "G": [1, 0, None]},
        ]
        loci = genotypes.loci
        assert (genotypes.ids, loci.chromosome_names, loci.positions.tolist()) == (
            tuple("abc"),
            ("X", "1"),
            [5, 7],
        )
        assert loci.failed_filter.tolist() == [False, True]
    assert "no array call_genotype" in message(read_genotypes, Dataset())
    assert "for 2 loci and 1 sample" in message(read_genotypes, Dataset(ARRAYS, sample_id=np.array(["a"])))
    (tmp_path / "x.vcz/call_genotype/0.0.0").write_bytes(b"damaged" * 9)
    assert "zarr cannot decode it" in message(read_genotypes, tmp_path / "x.vcz")
    monkeypatch.setitem(sys.modules, "zarr", None)
    assert "pip install '.[zarr]'" in message(read_genotypes, tmp_path / "x.vcz")


def test_tree_sequences_read_as_the_vcf_that_tskit_writes(tmp_path):
    samples = [msprime.SampleSet(4, population=0), msprime.SampleSet(3, population=1, ploidy=1)]
    demography = msprime.Demography.island_model([1, 1], 1)
    bare = msprime.sim_ancestry(samples, demography=demography, sequence_length=200, random_seed=1)
    trees = msprime.sim_mutations(bare, rate=0.03, random_seed=1)
    (tmp_path / "x.vcf").write_text(trees.as_vcf(allow_position_zero=True))
    trees.dump(tmp_path / "x.trees")
    expected = read_genotypes(tmp_path / "x.vcf")
    for genotypes in map(read_genotypes, (trees, tmp_path / "x.trees")):
        assert (genotypes.ids, shares(genotypes)) == (expected.ids, shares(expected))
        assert_array_equal(genotypes.loci.positions, expected.loci.positions)
        assert genotypes.families == ("pop_0",) * 4 + ("pop_1",) * 3
    assert "add mutations" in message(read_genotypes, bare)
