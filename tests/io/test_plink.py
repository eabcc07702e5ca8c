import gzip
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from genocarta.io.genotypes import holds_genotypes, read_genotypes

from support import sample_ids, spatial_calls, write_plink
from tables import counted, message, shares, written

FAM = "f a 0 0 1 -9\nf b 0 0 2 1.5\ng c 0 0 0 NA\ng d 0 0 0 2\ng e 0 0 0 0\n"
BIM = "1\tu\t0\t10\tG\tA\nscaffold_9\tv\t0.5\t0\t0\t2\n"
BED = bytes([0x6C, 0x1B, 0x01, 0b11_10_01_00, 0b10, 0b11_11_11_11, 0b11])
SHARES = [[1, np.nan, 0.5, 0, 0.5], [0, 0, 0, 0, 0]]
MAP = "1 u 0 10\n2 v 0 20\n"
PED = "f a 0 0 1 -9 A A 120 124\nf b 0 0 2 -9 A G 0 0\ng c 0 0 0 -9 G G 124 130\n"
PED_SHARES = [
    {"A": [1, 0.5, 0], "G": [0, 0.5, 1]},
    {"120": [0.5, None, 0], "124": [0.5, None, 0.5], "130": [0, None, 0.5]},
]


@pytest.fixture
def fileset(tmp_path):
    """Writes files called x.v2.SUFFIX, a whole PLINK 1 set by default, and returns the first."""

    def write(**changes):
        files = changes if {"ped", "tped"} & set(changes) else {"bed": BED, "bim": BIM, "fam": FAM} | changes
        for suffix, content in files.items():
            if content is not None:
                (tmp_path / f"x.v2.{suffix}").write_bytes(
                    content if isinstance(content, bytes) else content.encode()
                )
        return tmp_path / f"x.v2.{next(iter(files))}"

    return write


@pytest.mark.parametrize("ending", ["", ".bed", ".bim", ".fam"])
def test_any_name_opens_the_set_and_bits_mean_what_plink_says(fileset, ending):
    path = f"{fileset().with_suffix('')}{ending}"
    genotypes = read_genotypes(path)
    assert (genotypes.ids, genotypes.families, holds_genotypes(path)) == (
        tuple("abcde"),
        tuple("ffggg"),
        True,
    )
    assert_array_equal(counted(genotypes), SHARES)
    assert [locus.alleles for locus in genotypes.loci.details()] == [("G", "A"), (".", "2")]
    assert (genotypes.loci.chromosome_names, genotypes.warnings) == (("1", "scaffold_9"), ())


@pytest.mark.parametrize(
    "changes",
    [
        {"bim": BIM.replace("\t", "  "), "fam": FAM.replace(" ", "\t")},
        {"bim": "\ufeff" + BIM.replace("\n", "\r\n\r\n"), "fam": FAM.replace("\n", "\r\n").strip()},
        {"bim": BIM.encode("utf-16"), "fam": FAM.replace("\n", " 7 8\n")},
        {"bim": BIM.replace("G", '"G"'), "fam": FAM.replace("a", '"a"')},
        {"bim": "1 u 1e+01 G A\nscaffold_9 v 0 . 2"},
        {"bim": BIM.replace("\tu\t", "\tu 1\t"), "fam": "FID IID PAT MAT SEX PHENOTYPE\n" + FAM},
        {"bed": gzip.compress(BED), "bim": gzip.compress(BIM.encode())},
        {"bim": None, "pvar": "##x\n#CHROM POS ID REF ALT\n1 10 u A G\nscaffold_9 0 v 2 .\n"},
        {"fam": None, "psam": "#IID\tSEX\n" + "".join(f"{name}\tNA\n" for name in "abcde")},
    ],
)
def test_companions_however_they_are_written(fileset, changes):
    genotypes = read_genotypes(fileset(**changes))
    assert (genotypes.ids, genotypes.loci.positions.tolist()) == (tuple("abcde"), [10, 0])
    assert [locus.alleles for locus in genotypes.loci.details()] == [("G", "A"), (".", "2")]
    assert_array_equal(counted(genotypes), SHARES)


def test_ids(fileset):
    repeated = read_genotypes(fileset(fam=FAM.replace("g c", "g a")))
    assert (repeated.ids[:3], repeated.joined_ids) == (("f_a", "f_b", "g_a"), True)
    assert "FID_IID" in repeated.notes[0]
    assert read_genotypes(fileset(fam=FAM.replace(" ", "\t").replace("a", "é 1"))).ids[0] == "é 1"


@given(
    n_samples=st.integers(1, 40), chromosomes=st.lists(st.sampled_from(["1", "X", "NC_051805.1"]), min_size=1)
)
def test_agrees_with_bed_reader(tmp_path_factory, n_samples, chromosomes):
    calls, _ = spatial_calls(n_samples, len(chromosomes), missing=0.2)
    genotypes = read_genotypes(write_plink(tmp_path_factory.mktemp("bed") / "x", calls, None, chromosomes))
    assert_array_equal(counted(genotypes), np.where(calls < 0, np.nan, calls / 2))
    assert [genotypes.loci.chromosome_names[code] for code in genotypes.loci.chromosome] == chromosomes
    assert genotypes.loci.positions.tolist() == [1000 * (locus + 1) for locus in range(len(calls))]


@pytest.mark.parametrize(("listed", "expected"), [(9, "more samples"), (11, "fewer samples")])
def test_a_fam_that_is_one_line_off_is_noticed(tmp_path, listed, expected):
    path = write_plink(tmp_path / "x", spatial_calls(10, 300)[0])
    written(tmp_path, "".join(f"0 {name} 0 0 0 0\n" for name in sample_ids(listed)), "x.fam")
    assert expected in read_genotypes(path).warnings[0]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"bed": BED[:-1]}, "has 6 bytes, but 2 loci in x.v2.bim and 5 samples in x.v2.fam need 7"),
        ({"bed": BED + b"\0"}, "has 8 bytes"),
        ({"bed": b""}, "is empty"),
        ({"bed": BED[:2] + b"\0" + BED[3:]}, "sample-major"),
        ({"bed": "chr1\t10\t20\n"}, "genome intervals"),
        ({"bim": None}, "x.v2.bim: there is no such file"),
        ({"fam": None}, "x.v2.fam: there is no such file"),
        ({"bim": BIM + "1 w 0 5\n" + BIM}, "x.v2.bim, line 3: found 4 fields where 6 belong"),
        ({"bim": BIM.replace("10", "1O")}, "line 1: the position '1O' is not a number"),
        ({"bim": "\n"}, "lists no loci"),
        ({"bim": "#CHROM POS ID REF\n1 1 u A\n"}, "names no ALT column"),
        ({"fam": "\n"}, "lists no samples"),
        ({"fam": FAM.replace("f b", "f b 2")}, "line 2: found 7 fields where 6 belong"),
        ({"fam": FAM.replace("f b", "f a")}, "'f_a' (2 times)"),
        (
            {"ped": PED, "map": MAP + "2 w 0 30\n"},
            "line 1: found 10 fields, but the 3 loci of x.v2.map need 12",
        ),
        ({"ped": PED}, "x.v2.map: there is no such file"),
        ({"tped": "1 u 0 10 A A A G\n", "tfam": FAM}, "5 samples of x.v2.tfam"),
        ({"tped": f"# made by hand\n1 u 0 10{' A G' * 5}\n\n1 v 0 ten{' A G' * 5}\n", "tfam": FAM}, "line 4"),
    ],
)
def test_stops(fileset, changes, expected):
    assert expected in message(read_genotypes, fileset(**changes))


def test_paths_that_are_not_files(tmp_path):
    assert "no such file" in message(read_genotypes, tmp_path / "absent")
    assert "a folder" in message(read_genotypes, tmp_path)
    assert "x.bed: there is no such file" in message(read_genotypes, written(tmp_path, BIM, "x.bim"))
    assert "a dict is not genotypes" in message(read_genotypes, {})
    assert not holds_genotypes(written(tmp_path, "id,PC1\na,1\n"))


def test_options_for_tables_are_not_ignored_in_silence(fileset):
    assert "--missing-code had no effect" in read_genotypes(fileset(), missing_code=0).warnings[0]
    assert "holds alleles, not bands" in message(read_genotypes, fileset(), kind="bands")


def test_text_sets(fileset):
    tped = "1 u 0 10 A A A G G G\n2 v 0 20 120 124 0 0 124 130\n"
    for path in (fileset(ped=PED, map=MAP), fileset(tped=tped, tfam=FAM[: FAM.index("g d")])):
        genotypes = read_genotypes(path)
        assert (genotypes.ids, genotypes.loci.positions.tolist()) == (tuple("abc"), [10, 20])
        assert shares(genotypes) == PED_SHARES
    compound = fileset(ped="f a 0 0 1 -9 AA 00\nf b 0 0 2 -9 AG TT\ng c 0 0 0 -9 GG TT\n", map=MAP)
    assert shares(read_genotypes(compound)) == [PED_SHARES[0], {"T": [None, 1, 1]}]


@pytest.fixture
def pgen(tmp_path):
    pgenlib = pytest.importorskip("pgenlib")
    alleles = np.array([[0, 0, 0, 1, -9, -9], [0, 1, 2, 2, 1, 2], [1, 1, 0, 1, 0, 0]], np.int32)
    with pgenlib.PgenWriter(bytes(tmp_path / "x.pgen"), 3, 3, False, allele_ct_limit=3) as writer:
        for row in alleles:
            writer.append_alleles(row, False, int(row.max()) + 1)
    written(tmp_path, "#FID\tIID\tSEX\nf\ta\t1\nf\tb\t1\ng\tc\t2\n", "x.psam")
    lines = ["1 5 u A G PASS", "1 6 v C T,G .", "2 5 w G A q10"]
    written(tmp_path, "##fileformat=VCFv4.3\n#CHROM POS ID REF ALT FILTER\n" + "\n".join(lines), "x.pvar")
    return tmp_path / "x.pgen"


def test_plink_2(pgen):
    pvar = pgen.with_suffix(".pvar")
    pgen.with_suffix(".pvar.zst").write_bytes(pytest.importorskip("pyzstd").compress(pvar.read_bytes()))
    for path in (pvar, pgen.with_suffix(".pvar.zst")):
        genotypes = read_genotypes(path)
        assert shares(genotypes) == [
            {"G": [0, 0.5, None], "A": [1, 0.5, None]},
            {"T": [0.5, 0, 0.5], "C": [0.5, 0, 0], "G": [0, 1, 0.5]},
            {"A": [1, 0.5, 0], "G": [0, 0.5, 1]},
        ]
        assert (genotypes.ids, genotypes.loci.failed_filter.tolist()) == (tuple("abc"), [False, False, True])
        assert "hard calls" in genotypes.notes[0]
        pvar.unlink(missing_ok=True)
    path.write_bytes(path.read_bytes()[:-5])
    assert "truncated or damaged" in message(read_genotypes, pgen)


def test_plink_2_stops(pgen, monkeypatch):
    whole = pgen.read_bytes()
    for content, expected in [
        (whole[:-2], "pgenlib cannot decode it"),
        (whole[:2] + b"\x07" + whole[3:], "mode, 0x07, is not one that is read"),
        (whole[:3] + b"\xff" * 4 + whole[7:], "claims 4,294,967,295 loci and 3 samples, but x.pvar lists 3"),
        (b"text", "does not start as a .pgen does"),
    ]:
        pgen.write_bytes(content)
        assert expected in message(read_genotypes, pgen)
    pgen.write_bytes(whole)
    monkeypatch.setitem(sys.modules, "pgenlib", None)
    assert "`pip install pgenlib`, or `pip install '.[pgen]'`" in message(read_genotypes, pgen)
