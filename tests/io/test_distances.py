import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from genocarta.data.distances import DistanceMatrix
from genocarta.io.distances import holds_distances, read_distances
from genocarta.io.writers.distances import write_distances

from tables import message, written

VALUES = np.array([[0, 1.5, 2.5, 3.5], [1.5, 0, 4.5, 5.5], [2.5, 4.5, 0, 6.5], [3.5, 5.5, 6.5, 0]])
SHAPES = {
    "square": lambda row, i: row,
    "lower": lambda row, i: row[: i + 1],
    "strictly lower": lambda row, i: row[:i],
    "upper": lambda row, i: row[i:],
    "strictly upper": lambda row, i: row[i + 1 :],
    "blank above": lambda row, i: row[: i + 1] + [""] * (len(row) - i - 1),
    "blank below": lambda row, i: [""] * i + row[i:],
    "blank on and below": lambda row, i: [""] * (i + 1) + row[i + 1 :],
    "NA on and above": lambda row, i: row[:i] + ["NA"] * (len(row) - i),
    "zero above": lambda row, i: row[:i] + ["0"] * (len(row) - i),
    "dashed diagonal": lambda row, i: [*row[:i], "-", *row[i + 1 :]],
}


def text_of(values, ids, shape="square", labels="both", delimiter="\t"):
    rows = [SHAPES[shape]([f"{value:g}" for value in row], i) for i, row in enumerate(values)]
    if labels not in ("top", "none"):
        rows = [[name, *row] for name, row in zip(ids, rows, strict=True)]
    tops = {"both": [["", *ids]], "corner": [["sample", *ids]], "short": [ids], "top": [ids]}
    return "".join(delimiter.join(row) + "\n" for row in tops.get(labels, []) + rows)


@pytest.fixture
def read(tmp_path):
    return lambda text, name="matrix.txt", **options: read_distances(written(tmp_path, text, name), **options)


@pytest.mark.parametrize("ids", [("a", "b", "c", "d"), ("12", "007", "3", "40")])
@pytest.mark.parametrize("labels", ["both", "corner", "short", "top", "side", "none"])
@pytest.mark.parametrize("shape", SHAPES)
def test_layouts(tmp_path, shape, labels, ids):
    for delimiter in ("\t", ",", " "):
        path = written(tmp_path, text_of(VALUES, ids, shape, labels, delimiter))
        matrix = read_distances(path, ids=ids if labels == "none" else None)
        assert (matrix.ids, matrix.values.tolist()) == (ids, VALUES.tolist())
        assert holds_distances(path)


@pytest.mark.parametrize(
    "text",
    [
        "Fst between sites\n\n" + text_of(VALUES, list("abcd"), delimiter=";").replace(".", ","),
        "Survey of 2020\n" + text_of(VALUES, list("abcd"), "lower", "side"),
        ",D,A,C,B\na,3.5,0,2.5,1.5\nb,5.5,1.5,4.5,0\nc,6.5,2.5,0,4.5\nd,0,3.5,6.5,5.5\n",
        "    a   b   c\nb 1.5\nc 2.5 4.5\nd 3.5 5.5 6.5\n",
        "  4\n" + text_of(VALUES, list("abcd"), labels="side", delimiter="  "),
        "4\na\nb 1.5\nc 2.5\n 4.5\nd 3.5 5.5\n 6.5\n",
    ],
)
def test_other_writers(read, text):
    matrix = read(text)
    assert (matrix.ids, matrix.values.tolist()) == (tuple("abcd"), VALUES.tolist())


def test_phylip_names_of_ten_characters(read):
    assert read("3\nPop 1     \nPop 2     1.5\nSouth west2.5 4.5\n").ids == ("Pop 1", "Pop 2", "South west")
    assert (
        read("3\nPop 1     \nPop 2     1.5\nPop 3     2.5 4.5\n").values.tolist() == VALUES[:3, :3].tolist()
    )


def test_column_names_that_r_has_altered(read):
    assert read("X1.a b\n1-a 0 2.5\nb 2.5 0\n").ids == ("1-a", "b")


def test_plink_companions_and_similarities(read, tmp_path):
    for suffix in ("dist", "mibs", "rel"):
        written(tmp_path, "#FID\tIID\nf\ta\nf\tb\ng\ta\n", f"x.{suffix}.id")
    matrix = read("2\n3\t4\n", "x.dist")
    assert (matrix.ids, matrix.families, matrix.values[2].tolist()) == (
        ("f_a", "f_b", "g_a"),
        tuple("ffg"),
        [3, 4, 0],
    )
    matrix = read("1\n0.75\t1\n0.5\t0.25\t1\n", "x.mibs")
    assert (matrix.values[2].tolist(), "1 - s" in matrix.notes[0]) == ([0.5, 0.75, 0], True)
    assert read("1\n0.5\t1\n-1\t0.5\t1\n", "x.rel").values[2].tolist() == [2, 1, 0]
    assert read("0.2\n0.3\t0.4\n", "alone.mdist").ids == ("1", "2", "3")


def test_values_in_memory_and_npy(tmp_path):
    assert read_distances(VALUES).ids == ("0", "1", "2", "3")
    matrix = read_distances(np.tril(VALUES), ids="abcd")
    assert read_distances(matrix) is matrix
    frame = matrix.to_frame()
    for source in (frame, frame[list("dcab")], frame.reset_index()):
        assert read_distances(source).values.tolist() == VALUES.tolist()
    assert read_distances(pd.DataFrame(VALUES), ids="wxyz").ids == tuple("wxyz")
    path = tmp_path / "distances.npy"
    np.save(path, VALUES.astype(np.float32))
    written(tmp_path, "a 1\nb\nc\nd\n", "distances.ids")
    assert holds_distances(path)
    assert read_distances(path).ids == ("a 1", "b", "c", "d")
    path.write_bytes(path.read_bytes()[:-4])
    assert "not a whole array" in message(read_distances, path)
    assert "not a square" in message(read_distances, np.zeros(6))


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("ids", [tuple("0123"), ("a b", "NA", "#c", '"d"'), tuple(map(str, range(1, 201)))])
def test_our_own_files_read_back(tmp_path, ids, binary):
    half = np.tril(np.random.default_rng(0).random((len(ids), len(ids))), -1)
    write_distances(DistanceMatrix(ids=ids, values=half + half.T), tmp_path, binary=binary)
    path = tmp_path / ("distances.npy" if binary else "distances.tsv")
    matrix = read_distances(path)
    assert (matrix.ids, holds_distances((path,))) == (ids, True)
    assert_allclose(matrix.values, half + half.T, atol=1e-9)


def test_negative_distances_are_counted(read):
    assert "1 distance is below zero" in read("a 0\nb -0.01 0\nc 0.2 0.1 0\n").notes[0]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (
            "a 0 .1 .2\nb .1 0 .9\nc .21 .3 0\n",
            {},
            "row b, column c holds 0.9, but row c, column b holds 0.3",
        ),
        ("a 1 .1\nb .1 1\n", {}, "diagonal is not zero: a is 1"),
        ("a 0 NA .2\nb NA 0 .3\nc .2 .3 0\n", {}, "no distance for 1 pair, first a and b"),
        ("a 0 .1 .2\nb .1 0\nc .2 .3 0\n", {}, "row of b has 2 values where 3"),
        ("a 0 .1 .2\nb .1 0 .3*\nc .2 .3 0\n", {}, "line 2 (sample b): '.3*' is not a number"),
        ("a 0 .1\nb .1 0\nc .2 .3\n", {}, "3 rows of up to 2 values do not fit the 3 IDs"),
        (",a,x\na,0,.1\nb,.1,0\n", {}, "Only in rows: b. Only in columns: x"),
        ("0 .1 .2\n.1 0 .3\n.2 .3 0\n", {"ids": "abcd"}, "do not fit the 4 IDs"),
        ("0\n.1 0\n.2 .3 0\n", {"ids": "abcd"}, "do not fit the 4 IDs"),
        (".1\n.2 .3\n.4 .5 .6\n", {}, "3 samples if it includes the diagonal, or 4 if not"),
        ("2\nPopulation 0 .1\nPopulation .1 0\n", {}, "cutting names to ten characters"),
        ("3\na 0 .1\nb .1 0\nc 1 2 3 4\n", {}, "PHYLIP matrix of 3 names"),
        ("a 0 .1\na .1 0\n", {}, "repeated"),
        ("\0\0", {"name": "x.dist.bin"}, "binary matrix"),
        ("a .5 .1\nb .1 .5\n", {"name": "x.king"}, "kinship"),
        ("id,pop\na,p\n", {}, "holds no distances"),
    ],
)
def test_stops(read, text, options, expected):
    assert expected in message(read, text, **options)


@pytest.mark.parametrize(
    "text",
    [
        "l\x1b\x01\0\0",
        "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\n1\t5\t.\n1\t6\t.\n1\t7\t.\n",
        "id,u,v,w\na,0,0,0\nb,0,0,1\nc,0,1,0\n",
        "id,u,v,w\na,.1,.2,.3\nb,.4,.5,.6\nc,.7,.8,.9\n",
        "012\n210\n111\n",
        "2\n1\n0\n1\n",
        "",
    ],
)
def test_genotypes_are_not_distances(tmp_path, text):
    assert not holds_distances(written(tmp_path, text))


@given(
    n=st.integers(3, 9), shape=st.sampled_from(list(SHAPES)), labels=st.sampled_from(["both", "side", "none"])
)
def test_round_trip_of_whole_numbers(tmp_path_factory, n, shape, labels):
    half = np.tril(np.random.default_rng(n).integers(1, 99, (n, n)), -1)
    ids = tuple(f"s{i}" for i in range(n))
    path = written(tmp_path_factory.mktemp("matrix"), text_of(half + half.T, ids, shape, labels))
    assert read_distances(path, ids=ids).values.tolist() == (half + half.T).tolist()


@pytest.mark.parametrize("shape", ["triangle", "square0"])
def test_plink_output(data, peer, tmp_path, shape):
    options = [
        "--chr-set",
        "38",
        "--distance",
        shape,
        "1-ibs",
        "ibs",
        "flat-missing",
        "--out",
        tmp_path / "w",
    ]
    subprocess.run(
        [peer("plink1.9"), "--bfile", data / "wolves/wolves", *options], check=True, capture_output=True
    )
    square = read_distances(data / "wolves/expected/plink_1ibs.mdist")
    for matrix in map(read_distances, (tmp_path / "w.mdist", tmp_path / "w.mibs")):
        assert matrix.ids == square.ids
        assert_allclose(matrix.values, square.values, atol=2e-6)
    assert not holds_distances(data / "wolves/wolves.bed")
    assert not holds_distances(data / "lizards/lizards.geno")
