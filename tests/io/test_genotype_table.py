import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from genocarta.io.genotypes import read_genotypes

from tables import counted, message, shares, written

FIRST_ALLELE = [[0, 0.5, 1], [1, None, 0]]


@pytest.fixture
def read(tmp_path):
    return lambda text, **options: read_genotypes(written(tmp_path, text), **options)


def first_allele(genotypes):
    return np.where(np.isnan(found := counted(genotypes)), None, found).tolist()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("sample,u,v\na,0,2\nb,1,\nc,2,0\n", {}),
        ("My SNPs\n\nid;pop;lat;u;v\na;p;1,5;0;2\nb;p;2;1,0;.\nc;q;3;2;0\n", {}),
        ("id,1001,1002\na,0,2\nb,1,-9\nc,2,0\n", {"missing_code": -9}),
        ('"u" "v"\n"a" 0 2\n"b" 1 NA\n"c" 2 0\n', {"ids": "cba"}),
        (",a,b,c\nu,0,1,2\nv,2,NaN,0\n", {"ids": "cba"}),
        (",a,b,c\nu,0,1,2\nv,2,NaN,0\n", {"orientation": "loci-in-rows"}),
        ("a,b,c\n0,1,2\n2,NA,0\n", {"ids": "ab"}),
        ("chrom\tpos\ta\tb\tc\n1\t5\t0\t1\t2\nX\t6\t2\tNA\t0\n", {}),
        ("u,v,remarks,pop,id\n0,2,,p,a\n1,,checked,p,b\n2,0,,q,c\n", {}),
        ("a,b,c,locus\n0,1,2,u\n2,NA,0,v\n", {}),
        ("0 2\n1 9\n2 0\n", {"ids": "abc", "missing_code": 9}),
        ("a 0 2\nb 1 NA\nc 2 0\n", {}),
        ("id,u,v\na,G/G,C|C\nb,A/G,./T\nc,A/A,T/T\n", {}),
        ("a GG CC\nb GA NN\nc AA TT\n", {}),
        ("id,u,v\na,1/1,0/0\nb,0/1,./.\nc,0/0,1/1\n", {}),
        ("id,u,v\na,124/124,090/90\nb,120/124,0/0\nc,120/120,98/98\n", {"missing_code": "0"}),
        ("id,u,v\na,BB,AA\nb,AB,--\nc,AA,BB\n", {}),
        ("id,u,v\na,0,4\nb,2,NA\nc,4,0\n", {"ploidy": 4}),
        (
            "FID IID PAT MAT SEX PHENOTYPE u_1_A v_C\n"
            "f a 0 0 0 -9 0 2\nf b 0 0 0 -9 1 NA\nf c 0 0 0 -9 2 0\n",
            {},
        ),
        ("CHR SNP (C)M POS COUNTED ALT a_a 0_b f_c\n1 u 0 5 A G 0 1 2\n2 v 0 6 C T 2 NA 0\n", {}),
    ],
)
def test_the_same_snps_however_they_are_written(read, text, options):
    genotypes = read(text, **options)
    assert (genotypes.ids, genotypes.kind, first_allele(genotypes)) == (tuple("abc"), "snp", FIRST_ALLELE)


def test_row_numbers_as_vcftools_writes_them_are_no_ids(read):
    genotypes = read("0 0 2\n1 1 -1\n2 2 0\n3 0 0\n", ids="abcd", missing_code=-1)
    assert (genotypes.ids, first_allele(genotypes)[1]) == (tuple("abcd"), [1, None, 0, 0])


def test_plink_names_its_alleles(read):
    raw = read("FID IID PAT MAT SEX PHENOTYPE u_1_A u_1_HET v_C(/T)\nf a 0 0 0 1 0 0 1\ng a 0 0 0 1 1 1 0\n")
    assert (raw.ids, raw.families, raw.kind) == (("f_a", "g_a"), ("f", "g"), "snp")
    assert [(locus.name, locus.alleles) for locus in raw.loci.details()] == [
        ("u_1", ("A", ".")),
        ("v", ("C", "T")),
    ]
    traw = read("CHR SNP (C)M POS COUNTED ALT f_a_1 f_b\nX u 0 5 A G 0 1\n", ids=["a_1"])
    assert (traw.ids, traw.loci.chromosome_names, traw.loci.details()[0].position) == (
        ("a_1", "b"),
        ("X",),
        5,
    )


@pytest.mark.parametrize(
    ("column", "options", "kind", "expected"),
    [
        ("1 0 NA", {}, "bands", {"present": [1, 0, None], "absent": [0, 1, None]}),
        ("TRUE FALSE NA", {}, "bands", {"present": [1, 0, None], "absent": [0, 1, None]}),
        ("1 0 NA", {"kind": "snp"}, "snp", [0.5, 0, None]),
        ("1 0 NA", {"ploidy": 1}, "snp", [1, 0, None]),
        ("0.25 1 NA", {}, "frequencies", [0.25, 1, None]),
        ("0.5 1.5 2", {}, "snp", [0.25, 0.75, 1]),
        ("A T N", {}, "snp", {"A": [1, 0, None], "T": [0, 1, None]}),
        (
            "9/12 9/9/9/15 NA",
            {},
            "multiallelic",
            {"9": [0.5, 0.75, None], "12": [0.5, 0, None], "15": [0, 0.25, None]},
        ),
        ("9 12 9", {"kind": "multiallelic", "ploidy": 1}, "multiallelic", {"9": [1, 0, 1], "12": [0, 1, 0]}),
        (
            "0 1 2 3 6 NA",
            {"kind": "copy-number"},
            "copy-number",
            {
                "deletion": [1, 0.5, 0, 0, 0, None],
                "normal": [0, 0.5, 1, 0.5, 0, None],
                "duplication": [0, 0, 0, 0.5, 1, None],
            },
        ),
    ],
)
def test_kinds(read, column, options, kind, expected):
    genotypes = read("id,u\n" + "".join(f"s{i},{cell}\n" for i, cell in enumerate(column.split())), **options)
    found = shares(genotypes)[0] or first_allele(genotypes)[0]  # A table of counts names no alleles.
    assert (genotypes.kind, found) == (kind, expected)


def test_data_frames():
    frame = pd.DataFrame({"u": [0, 1, 2], "v": [2, None, 0]}, index=list("abc"))
    assert first_allele(read_genotypes(frame)) == FIRST_ALLELE
    assert first_allele(read_genotypes(frame.T, ids="abc")) == FIRST_ALLELE
    assert read_genotypes(frame.reset_index(drop=True)).ids == ("0", "1", "2")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (",u,v\na,0,1\nb,2,0\n", {}, "--orientation"),
        ("id,u,v\na,0,1\nb,2,9\n", {}, "line 3 (sample b): at locus v, 9 is more than 2"),
        ("snp,a,b\nu,0,1\nv,-9,1\n", {}, "line 3 (sample a): at locus v, -9 is below zero"),
        ("id,u\na,-1\n", {}, "--missing-code -1"),
        ("id,u\na,3\n", {}, "--ploidy"),
        ("pop,u,v\na,12.5,80\nb,45,3\n", {}, "percentage"),
        ("id,colour,u\na,red,1\nb,blue,0\n", {}, "column colour holds text (red, blue)"),
        ("id,u,v\na,0,1\nb,1,1\nc,2,x\n", {}, "'x' is not a number"),
        ("id,u,v\na,A/G,A/A\nb,A/G,1\n", {}, "'1' is not a pair"),
        ("id,u\na,120/124\nb,0/0\n", {}, "--missing-code 0"),
        ("id,u\na,120/124\nb,-9/-9\n", {}, "allele below zero"),
        ("id,u\na,A/G\n", {"kind": "bands"}, "holds alleles, not bands"),
        ("id,u\na,0.5\n", {"kind": "bands"}, "neither 0 nor 1"),
        ("id,u\na,2.5\n", {"kind": "copy-number"}, "not a whole number"),
        ("id,u\na,9\n", {"kind": "copy-number"}, "nine copies or no call"),
        ("id,u.1,u.2,v.1,v.2\na,1,2,1,1\n", {}, "two columns for each locus"),
        ("id,u,v,w\na,0,1,2\nb,2,1\nc,1,1,1\n", {}, "line 3 (sample b): there are 3 cells where 4"),
        (",a,b,c\na,0,.1,.2\nb,.1,0,.3\nc,.2,.3,0\n", {}, "is a matrix of distances"),
        ("id,u\na," + "1/" * 100 + "1\n", {}, "ploidy above the limit of 100"),
        ("id,u\n" + "".join(f"s{i},{i + 1}/{i + 601}\n" for i in range(600)), {}, "limit of 1,000"),
        ("id,u\na,NA\n", {}, "there is no call"),
        ("id,pop\na,p\n", {}, "no columns of genotypes"),
        ("1,2,1,2\nTitle,,,p\nSample,Pop,u,\na,p,120,124\n", {}, "GenAlEx"),
        ("*,*,plate\nAlleleID,SNP,a\n1|F,A>G,0\n", {}, "DArT"),
        ("marker allele1 allele2 a a a\nu 0 1 .2 .3 .5\n", {}, "genotype likelihoods"),
        ("id,u\na,1\n", {"kind": "snps"}, "choose from snp, multiallelic"),
        ("id,u\na,1\n", {"ploidy": 0}, "--ploidy cannot be 0"),
    ],
)
def test_stops(read, text, options, expected):
    assert expected in message(read, text, **options)


@given(
    counts=arrays(int, (5, 6), elements=st.integers(-1, 2)).filter(lambda a: a.max() >= 0),
    turned=st.booleans(),
)
def test_round_trip(tmp_path_factory, counts, turned):
    frame = pd.DataFrame(counts, index=list("abcde"), columns=list("upqrst")).replace(-1, np.nan)
    path = written(tmp_path_factory.mktemp("table"), (frame.T if turned else frame).to_csv())
    expected = np.where(counts < 0, None, counts / 2).T.tolist()
    assert first_allele(read_genotypes(path, ids="edcba", kind="snp")) == expected


def test_plink_exports_agree(data, peer, tmp_path):
    for layout in ("A", "A-transpose"):
        options = ["--chr-set", "38", "--chr", "38", "--export", layout, "--out", tmp_path / "w"]
        subprocess.run(
            [peer("plink2"), "--bfile", data / "wolves/wolves", *options], check=True, capture_output=True
        )
    raw, traw = map(read_genotypes, (tmp_path / "w.raw", tmp_path / "w.traw"))
    assert (raw.ids, first_allele(raw)) == (traw.ids, first_allele(traw))


def test_real_bands(data):
    path = data / "alpine_aflp/Arabis_alpina_bands.tsv"
    bands = read_genotypes(path)
    assert (bands.kind, first_allele(bands)) == (
        "bands",
        pd.read_table(path, index_col=0).T.to_numpy().tolist(),
    )
