import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import genocarta
from genocarta.io.genotypes import read_genotypes

from support import sample_ids, spatial_calls, write_sheet
from tables import counted, message, written


def records(calls, least):
    """Two bits a call, from the highest down."""
    bits = ("".join(f"{call % 4:02b}" for call in row) for row in calls.tolist())
    padded = (row.ljust(8 * max(least, -(-len(row) // 8)), "0") for row in bits)
    return [int(row, 2).to_bytes(len(row) // 8) for row in padded]


def geno(calls, layout, ids_hash=0):
    header = f"{layout} {calls.shape[1]:7} {len(calls):7} {ids_hash:x} 0".encode()
    if layout == "GENO":
        rows = records(calls, 48)
        return header.ljust(len(rows[0]), b"\0") + b"".join(rows)
    if layout == "TGENO":
        return header.ljust(48, b"\0") + b"".join(records(calls.T, 0))
    return "".join("".join("0129"[call] for call in row) + layout for row in calls).encode()


def write(folder, calls, layout="\n", labels=None, **changes):
    ids = sample_ids(calls.shape[1])
    files = {
        "geno": geno(calls, layout),
        "snp": "".join(f"   rs{at}  1  0.0{at}  {at + 1} G X\n" for at in range(len(calls))).encode(),
        "ind": "".join(map("  {} U  {}\n".format, ids, labels or ["???"] * len(ids))).encode(),
    }
    for suffix, content in (files | changes).items():
        if content is not None:
            (folder / f"x.{suffix}").write_bytes(content)
    return folder / "x.geno"


@given(
    n_samples=st.sampled_from([1, 3, 4, 5, 193]),
    n_loci=st.integers(1, 9),
    layout=st.sampled_from(["GENO", "TGENO", "\n", "\r\n"]),
)
def test_layouts(tmp_path_factory, n_samples, n_loci, layout):
    calls, _ = spatial_calls(n_samples, n_loci, missing=0.2)
    genotypes = read_genotypes(write(tmp_path_factory.mktemp("geno"), calls, layout).with_suffix(""))
    assert_array_equal(counted(genotypes), np.where(calls < 0, np.nan, calls / 2))
    assert (genotypes.ids, genotypes.families, genotypes.warnings) == (sample_ids(n_samples), None, ())
    last = genotypes.loci.details()[-1]
    assert (last.name, last.position, last.alleles) == (f"rs{n_loci - 1}", n_loci, ("G", "."))


def test_labels_and_pseudo_haploids(tmp_path):
    calls, _ = spatial_calls(9, 200)
    calls[:, 2] &= 2
    calls[:, 3] = -1
    path = write(tmp_path, calls, labels=["Ignore", *"ppqqrrrr"])
    assert "pseudo-haploid: s002 (1 sample)" in read_genotypes(path).notes[0]
    samples = genocarta.pca(path).samples
    assert (samples.read, samples.used, samples.reasons[0]) == (9, 7, "labelled Ignore")
    assert genocarta.pca(path, unit="population").map.ids == tuple("pqr")


def test_a_lone_geno_takes_the_sheets_ids_on_request(tmp_path):
    calls, places = spatial_calls(6, 50)
    path, sheet = (
        written(tmp_path, geno(calls, "\n").decode(), "lea"),
        write_sheet(tmp_path / "s", places, "654321"),
    )
    assert genocarta.pca(path).map.ids == tuple("123456")
    assert "pass --sheet-order" in message(genocarta.pca, path, samples=sheet)
    assert genocarta.pca(path, samples=sheet, sheet_order=True).map.ids == tuple("654321")
    assert "cannot be paired in order with the 2 rows" in message(read_genotypes, path, ids="ab")


CALLS = np.array([[0, 1, 2], [2, -1, 0]])


def test_ids_that_the_header_does_not_know(tmp_path):
    assert "reordered" in read_genotypes(write(tmp_path, CALLS, geno=geno(CALLS, "GENO", 0xAB))).warnings[0]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"geno": b"012\n29\n"}, "line 2: it has 2 calls where line 1 has 3"),
        ({"geno": b"012\n230\n"}, "line 2: '3' in column 2 is not 0, 1, 2 or 9"),
        ({"geno": b"012\n"}, "holds 1 loci, but x.snp lists 2"),
        ({"geno": b"0120\n0120\n"}, "holds 4 samples, but x.ind lists 3"),
        ({"geno": b"  rs0  s000 0\n  rs0  s001 1\n"}, "unpacked ancestrymap"),
        (
            {"geno": geno(CALLS, "GENO")[:-1]},
            "143 bytes, but its header claims 3 samples and 2 loci, which need 144",
        ),
        ({"geno": b"TGENO 999999999 9999999999 0 0".ljust(60)}, "claims 999,999,999 samples"),
        ({"geno": geno(CALLS, "GENO"), "snp": None, "ind": None}, "x.snp: there is no such file"),
        ({"ind": None}, "x.ind: there is no such file"),
        ({"ind": b"a U p\nb p\nc U p\n"}, "line 2: 'b p' is not an ID, a sex and a label"),
        ({"snp": b"u 1 0 1\nv 1 0\n"}, "line 2: found 3 fields where 4 belong"),
    ],
)
def test_stops(tmp_path, changes, expected):
    assert expected in message(read_genotypes, write(tmp_path, CALLS, **changes))
