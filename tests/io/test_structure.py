import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from genocarta.io.formats import structure
from genocarta.io.genotypes import read_genotypes
from genocarta.io.tables.table import read_grid

from tables import message, shares, written

TWO_ROWS = "a 1 120 7\na 1 124 7\nb 1 120 -9\nb 1 120 8\nc 2 130 8\nc 2 124 7\n"
ONE_ROW = "a 1 120 124 7 7\nb 1 120 120 -9 8\nc 2 130 124 8 7\n"
EXPECTED = [
    {"120": [0.5, 1, 0], "124": [0.5, 0, 0.5], "130": [0, 0, 0.5]},
    {"7": [1, None, 0.5], "8": [0, None, 0.5]},
]


def looks_like_structure(path):
    return structure.looks_like_structure(read_grid(path))


@pytest.fixture
def read(tmp_path):
    return lambda text, **options: read_genotypes(written(tmp_path, text, "x.str"), **options)


@pytest.mark.parametrize(
    "text",
    [
        TWO_ROWS,
        ONE_ROW,
        "u v\n" + TWO_ROWS,
        "u v\n" + ONE_ROW,
        "u u v v\n" + ONE_ROW,
        "ID Pop u v\n" + TWO_ROWS,
        "\t\tu\tv\n" + TWO_ROWS.replace(" ", "\t").replace("\n", "\t\r\n"),
        "u v\n" + TWO_ROWS.replace(" 1 ", "\t1\t0\t").replace(" 2 ", "\t2\t1\t"),
        "# Stacks v2.6; Structure v2.3\n\t\tu\tv\n" + TWO_ROWS.replace("-9", "0").replace(" ", "\t"),
    ],
)
def test_layouts_are_worked_out(tmp_path, text):
    path = written(tmp_path, text)
    genotypes = read_genotypes(path)
    assert (genotypes.ids, genotypes.families, genotypes.kind) == (tuple("abc"), tuple("112"), "multiallelic")
    assert shares(genotypes) == EXPECTED
    assert "--layout ploidy=2" in genotypes.notes[0]
    assert looks_like_structure(path)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("u v\n-1 0.5\n" + TWO_ROWS, {"layout": "header=2"}),
        (
            "u v\n"
            + TWO_ROWS.replace("\nb 1 120 -", "\n1 .5\nb 1 120 -").replace("\nc 2 130", "\n1 .5\nc 2 130")
            + "1 1\n",
            {"layout": "rows=2,phase=1"},
        ),
        (TWO_ROWS.replace("-9", "0"), {"missing_code": 0}),
        ("120 124 7 7\n120 120 -9 8\n130 124 8 7\n", {"layout": "labels=0,rows=1", "ids": "abc"}),
    ],
)
def test_options_settle_the_rest(read, text, options):
    genotypes = read(text, **options)
    assert (genotypes.ids, shares(genotypes)) == (tuple("abc"), EXPECTED)


def test_snps_and_other_ploidies(read):
    snps = read("u v\nx y\t0\t1\nx y\t1\t1\nz\t0\t0\nz\t0\t-9\n".replace("u v", "u\tv"))
    assert (snps.ids, snps.kind, shares(snps)[0]) == (("x y", "z"), "snp", {"0": [0.5, 1], "1": [0.5, 0]})
    assert [locus.name for locus in snps.loci.details()] == ["u", "v"]
    assert shares(read("u v\na 1 5\nb 2 5\n", layout="ploidy=1"))[0] == {"1": [1, 0], "2": [0, 1]}
    assert shares(read("u\n" + "a 1\n" * 3 + "a 2\n" + "b 2\n" * 4)) == [{"1": [0.75, 0], "2": [0.25, 1]}]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a 1 5\na 1 6\nb 2 5\nb 2 5\nc 1 6\nc 1 6\n", {}, "labels=1 (2 loci) or labels=2 (1 locus)"),
        ("a 1 5 6\nb 2 5 5\nc 1 6 6\n", {}, "labels=2 (1 locus)"),
        ("u v\na 1 5\nb 2 5\n", {}, "ploidy=1 if it is haploid"),
        (TWO_ROWS.replace("-9", "0"), {}, "line 3 (sample b): at locus locus2, 0 may be an allele"),
        (TWO_ROWS + "d 2 120 7\n", {}, "line 7 (sample d): this ID has 1 row where others have 2"),
        (TWO_ROWS + "d 2 120\n", {}, "3 cells where 4 are expected"),
        ("u v\n-1 0.5\n" + TWO_ROWS, {}, "--layout header=2"),
        ("u v\na 1 5\na 2 5\n1 1\nb 1 5\nb 1 6\n1 .5\n", {}, "rows=2,phase=1"),
        (TWO_ROWS.replace("-9", "-1"), {}, "--missing-code -1"),
        (ONE_ROW, {"layout": "labels=1"}, "6 columns are not 1 label"),
        (TWO_ROWS, {"layout": "ploidy=3"}, "does not fit a ploidy of 3"),
        (TWO_ROWS, {"layout": "wide"}, "--layout cannot hold 'wide'"),
        ("1 2\n2 2\n", {"layout": "labels=0,rows=1", "ids": "abc"}, "cannot be paired"),
        ("a A C\nb C C\n", {}, "no rows of numbered alleles"),
    ],
)
def test_stops(read, text, options, expected):
    assert expected in message(read, text, **options)


@pytest.mark.parametrize(
    "text",
    [
        "id u v\na 0 1\nb 2 -9\nc 1 1\n",
        "u v\na 0 1\nb 2 1\nc 1 1\n",
        "a 0 1\nb 2 1\nc 1 1\n",
        "id,u,v\na,A/G,A/A\nb,G/G,A/C\n",
        "My SNPs\nid u v w\na 0 1 1\nb 2 1 0\nc 1 1 0\n",
        "chr pos a b\n1 5 0 1\n1 6 2 1\n2 5 0 1\n2 6 1 1\n",
        "FID IID PAT MAT SEX PHENOTYPE u_A\nf a 0 0 0 -9 1\nf b 0 0 0 -9 1\ng c 0 0 0 -9 2\ng d 0 0 0 -9 0\n",
        "pop id u\np a 1\np b 1\nq c 2\nq d 0\n",
    ],
)
def test_plain_tables_are_told_apart(tmp_path, text):
    assert not looks_like_structure(written(tmp_path, text))


@given(alleles=arrays(int, (4, 3, 2), elements=st.sampled_from([-9, 1, 2, 120])), stacked=st.booleans())
def test_round_trip(tmp_path_factory, alleles, stacked):
    rows = [(f"s{i}", *row) for i, one in enumerate(alleles) for row in (one.T if stacked else [one.ravel()])]
    text = "u v w\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)
    found = shares(read_genotypes(written(tmp_path_factory.mktemp("structure"), text, "x.str")))
    for locus, pairs in zip(found, alleles.transpose(1, 0, 2), strict=True):
        called = (pairs != -9).all(axis=1)
        assert locus == {
            str(allele): np.where(called, (pairs == allele).mean(axis=1), None).tolist()
            for allele in np.unique(pairs[called])
        }


def test_real_microsatellites(data):
    genotypes = read_genotypes(data / "ehgdp/ehgdp.str")
    assert (len(genotypes.ids), genotypes.n_loci, len(set(genotypes.families))) == (1350, 678, 79)
    assert sum(len(block.copies) for block in genotypes.blocks) == 8170
    assert looks_like_structure(data / "ehgdp/ehgdp.str")
    assert not looks_like_structure(data / "alpine_aflp/Arabis_alpina_bands.tsv")
