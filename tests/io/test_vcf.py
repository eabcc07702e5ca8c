import gzip
import re
import struct
import zlib
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genocarta.data.loci import Locus
from genocarta.io.files import chunks
from genocarta.io.formats import vcf
from genocarta.io.genotypes import read_genotypes

from tables import message, run, shares, written

META = '##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
COLUMNS = "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT"


def text_of(*lines, samples="a b c", meta=META):
    return meta + "".join(line.replace(" ", "\t") + "\n" for line in (f"{COLUMNS} {samples}".strip(), *lines))


def line(calls, alt="G", fields="GT", place="1 5 u", status="."):
    return f"{place} A {alt} . {status} . {fields} {calls}"


def bgzf(content, size=100):
    """With a block for every `size` bytes, and the empty one that ends a file."""
    blocks = []
    for part in [*(content[at : at + size] for at in range(0, len(content), size)), b""]:
        body = zlib.compress(part, wbits=-15)
        header = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(body) + 25)
        blocks.append(header + body + struct.pack("<II", zlib.crc32(part), len(part)))
    return b"".join(blocks)


def naive_shares(alleles, calls):
    """Of each allele that anyone carries."""
    lists = [re.split("[/|]", call.lstrip("/|")) for call in calls]
    tallies = [None if "." in each else Counter(alleles[int(number)] for number in each) for each in lists]
    carried = {allele for tally in tallies if tally for allele in tally}
    return {name: [tally and round(tally[name] / tally.total(), 4) for tally in tallies] for name in carried}


def carried(genotypes):
    return [{name: row for name, row in locus.items() if any(row)} for locus in shares(genotypes)]


@pytest.fixture
def read(tmp_path):
    return lambda text: read_genotypes(written(tmp_path, text, "x.vcf"))


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (line("0/0 0|1 1/1"), {"G": [0, 0.5, 1], "A": [1, 0.5, 0]}),
        (line("/0/1 |1|1 ."), {"G": [0.5, 1, None], "A": [0.5, 0, None]}),
        (line("0 1 0/1"), {"G": [0, 1, 0.5], "A": [1, 0, 0.5]}),
        (line("0/0/0/1 0/1 1/1/1"), {"G": [0.25, 0.5, 1], "A": [0.75, 0.5, 0]}),
        (line("0/1:9:3,6 1/1 ./.:0", fields="GT:DP:AD"), {"G": [0.5, 1, None], "A": [0.5, 0, None]}),
        (line("9:0/1 3 4:1", fields="DP:GT"), {"G": [0.5, None, 1], "A": [0.5, None, 0]}),
        (line("0/0 0/0 ./.", alt="."), {"A": [1, 1, None]}),
        (line("0/1 1/1 0/0", alt="AT,<NON_REF>"), {"AT": [0.5, 1, 0], "A": [0.5, 0, 1]}),
        (line("0/2 2/2 0/0", alt="G,*"), {"*": [0.5, 1, 0], "A": [0.5, 0, 1]}),
        (
            line("10/11 0/10 0/0", alt=",".join("BCDEFGHIJKL")),
            {"K": [0.5, 0.5, 0], "L": [0.5, 0, 0], "A": [0, 0.5, 1]},
        ),
    ],
)
def test_calls(read, record, expected):
    assert carried(read(text_of(record))) == [expected]


def test_loci_in_any_order_with_filters_and_half_calls(read):
    genotypes = read(
        text_of(
            line("./1 0/. 0/1", place="NC_1.1 9 ."),
            line("0/1:5 0/0:5 1/1:5", fields="GT:DP", place="0 9 u", status="PASS"),
            line("0/1 0/2 1/2", alt="G,T", place="NC_1.1 9 u", status="q10;PASS"),
            line("1 2 3", fields="DP", place="NC_1.1 2 u"),
            meta="",
        )
    )
    loci = genotypes.loci
    assert (loci.chromosome_names, loci.chromosome.tolist()) == (("NC_1.1", "0"), [0, 1, 0, 0])
    assert (loci.positions.tolist(), loci.failed_filter.tolist()) == (
        [9, 9, 9, 2],
        [False, False, True, False],
    )
    assert [locus.alleles for locus in loci.details()][1:3] == [("G", "A"), ("G", "A", "T")]
    assert (shares(genotypes)[0]["G"], shares(genotypes)[3]["G"]) == ([None, None, 0.5], [None] * 3)
    assert genotypes.notes == ("Counted 2 half calls such as ./1 as missing.",)
    assert genotypes.kind == "snp"


@st.composite
def studies(draw):
    n_samples, loci = draw(st.integers(1, 40)), []
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    for _ in range(draw(st.integers(1, 12))):
        alleles = ["A", *(f"<{number}>" for number in range(draw(st.sampled_from([1, 1, 1, 2, 12]))))]
        ploidies, tail = draw(st.sampled_from([[2], [2], [1], [1, 2, 4]])), draw(st.sampled_from(["", ":17"]))
        symbols = [*map(str, range(len(alleles)))] * 4 + ["."]
        calls = [
            rng.choice(["/", "|"]).join(rng.choice(symbols, rng.choice(ploidies))) for _ in range(n_samples)
        ]
        loci.append((alleles, calls, tail))
    return loci


def text_of_study(loci):
    lines = [
        line(" ".join(call + tail for call in calls), ",".join(alleles[1:]), "GT:DP" if tail else "GT")
        for alleles, calls, tail in loci
    ]
    meta = META + '##FORMAT=<ID=DP,Number=1,Type=Integer,Description="">\n##contig=<ID=1>\n'
    return text_of(*lines, samples=" ".join(f"s{at}" for at in range(len(loci[0][1]))), meta=meta)


@given(
    loci=studies(),
    wrap=st.sampled_from([bytes, gzip.compress, bgzf]),
    line_end=st.sampled_from(["\n", "\r\n", "\n\n"]),
    start=st.sampled_from(["", "\ufeff"]),
    chunk=st.sampled_from([7, 150, 1 << 20]),
)
def test_agrees_with_a_naive_reader_in_any_wrapping(tmp_path_factory, loci, wrap, line_end, start, chunk):
    path = tmp_path_factory.mktemp("vcf") / "no_suffix"
    path.write_bytes(wrap((start + text_of_study(loci).replace("\n", line_end)).encode()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "CHUNK_BYTES", chunk)
        assert carried(read_genotypes(path)) == [naive_shares(alleles, calls) for alleles, calls, _ in loci]


@given(loci=studies())
def test_agrees_with_bcftools(peer, tmp_path_factory, loci):
    folder = tmp_path_factory.mktemp("vcf")
    path = written(folder, text_of_study(loci), "x.vcf")
    rows = map(str.split, run(peer("bcftools"), "query", "-f", r"%REF,%ALT[ %GT]\n", path).splitlines())
    expected = [naive_shares(alleles.split(","), calls) for alleles, *calls in rows]
    run(peer("bcftools"), "view", "-Ob", "-o", folder / "x.bcf", path)
    assert carried(read_genotypes(path)) == carried(read_genotypes(folder / "x.bcf")) == expected


GOOD = line("0/0 0/1 1/1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (text_of("1 5 u A G . . .", samples="").replace("\tFORMAT", ""), "no sample columns"),
        (text_of(), "holds no loci"),
        (text_of(line("1 1 1", fields="DS:PL")), "no GT field; it has DS and PL"),
        (text_of(line("1 1 1", fields="DP")), "it has no DS, PL or GL either"),
        (text_of(GOOD, line("0/0 0/1")), "line 5: found 11 columns where the header has 12"),
        (text_of(GOOD, line("0/0 0/1 1/1 0/0")), "line 5: found 13 columns"),
        (
            text_of(GOOD, line("0/0 0/2 1/1")),
            "line 5 (sample b): the call '0/2' names an allele beyond ALT (G)",
        ),
        (text_of(line("0/0 0/1 1/1", alt=".")), "beyond ALT"),
        (text_of(line("0/0 A/G 1/1")), "(sample b): 'A/G' is not a call"),
        (text_of(line("0/0  1/1")), "(sample b): '' is not a call"),
        (text_of(GOOD, line("0/0 0/1 1/1", place="1 x u")), "line 5: the position 'x' is not a number"),
        (text_of(GOOD, samples="a b a"), "'a' (2 times)"),
        (text_of(GOOD) * 2, "bcftools concat"),
        (text_of(GOOD).replace("\t", " "), "with tabs between"),
        (META, "expected the header line"),
        (text_of(GOOD)[:-3], "ends in the middle of a call"),
        (text_of(line("0 0 0", alt=",".join("G" * 1000))), "over 1,000 alleles"),
        (text_of(line("0 0 " + "0/" * 100 + "1")), "ploidy is above 100"),
    ],
)
def test_stops(read, text, expected):
    assert expected in message(read, text)


def test_a_last_line_needs_no_newline(read):
    assert shares(read(text_of(GOOD)[:-1]))[0]["G"] == [0, 0.5, 1]


def test_truncated_and_damaged_streams(tmp_path):
    content, path = text_of(*[GOOD] * 50).encode(), tmp_path / "x.vcf.gz"
    blocks = bgzf(content)
    for cut in (
        gzip.compress(content)[:-12],
        blocks[:-40],
        blocks[:-28],
        blocks[:-50] + bytes(9) + blocks[-41:],
    ):
        path.write_bytes(cut)
        assert "truncated or damaged" in message(read_genotypes, path)


@pytest.mark.parametrize("text", [META + "#" * 3000, text_of(GOOD, "1" * 3000)])
def test_a_line_past_the_limit(read, monkeypatch, text):
    monkeypatch.setattr(vcf, "MAX_LINE_BYTES", 1000)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 200)
    assert "a line is longer than the limit" in message(read, text)


def bcf(calls, kind=0x41, key=1, samples="a b c", alleles=b"\x17A\x17G", failed=b"\x11\0"):
    """One record, laid out as the specification has it; `kind` gives the type and ploidy of `calls`."""
    meta = META + '##FORMAT=<ID=DS,Number=1,Type=Float,Description="">\n##contig=<ID=7,IDX=2>\n'
    text = text_of(samples=samples, meta=meta).encode() + b"\0"
    fixed = struct.pack("<iiifHHI", 2, 4, 1, 0, 0, len(alleles) // 2, 1 << 24 | 3)
    shared, individual = (
        fixed + b"\xf7\x11\x10" + b"u" * 16 + alleles + failed,
        bytes([0x11, key, kind, *calls]),
    )
    lengths = struct.pack("<II", len(shared), len(individual))
    return b"BCF\2\2" + struct.pack("<I", len(text)) + text + (lengths + shared + individual) * bool(calls)


MIXED = [4, 0x81, 0x81, 0x81, 2, 3, 3, 5, 0, 4, 0x81, 0x81]


def test_bcf_filler_means_lower_ploidy(tmp_path):
    wide = np.array(MIXED, np.uint8).view(np.int8).astype("<i2")
    wide[wide < 0] = -32767
    for content in (bgzf(bcf(MIXED)), bcf(wide.tobytes(), 0x42, failed=b"\x11\2")):
        (tmp_path / "x").write_bytes(content)
        genotypes = read_genotypes(tmp_path / "x")
        assert carried(genotypes) == [{"G": [1, 0.25, None], "A": [0, 0.75, None]}]
        assert (genotypes.loci.chromosome_names, genotypes.loci.details()) == (
            ("7",),
            [Locus("u" * 16, 5, ("G", "A"))],
        )
        assert "1 half call" in genotypes.notes[0]
    assert genotypes.loci.failed_filter.all()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (bcf([2, 6, 4], 0x11), "7:5: sample b has an allele beyond ALT"),
        (bcf(bytes(12), 0x15, key=2), "it has DS"),
        (bcf([]), "holds no loci"),
        (bcf([], samples=""), "no sample columns"),
        (bcf(MIXED, samples="a b"), "record 1: its fields do not fit it, or the header with its 2 samples"),
        (bcf(MIXED, key=9), "do not fit"),
        (bcf(MIXED[:-1]), "do not fit"),
        (bcf(MIXED)[:-1], "the file ends within it"),
        (bgzf(bcf(MIXED))[:-28], "truncated"),
        (b"BCF\2\2\xff\xff\xff\xff", "claims a header of 4,294,967,304 bytes"),
    ],
)
def test_bcf_stops(tmp_path, content, expected):
    (tmp_path / "x").write_bytes(content)
    assert expected in message(read_genotypes, tmp_path / "x")


def test_files_of_chromosomes_join_by_name(tmp_path):
    texts = [
        text_of(GOOD),
        text_of(
            line("1/1 0/0 0/1", place="2 7 v"), line("1/2 0/0 0/1", "G,T", place="2 8 w"), samples="c A b"
        ),
        text_of(line("1 0", place="Y 9 y"), line("2 0", "G,T", place="Y 10 z"), samples="d b"),
    ]
    paths = [written(tmp_path, text, f"{number}.vcf") for number, text in enumerate(texts)]
    genotypes = read_genotypes([*paths, paths[0]])
    assert genotypes.ids == tuple("abcd")
    assert [locus["G"] for locus in shares(genotypes)] == [
        [0, 0.5, 1, None],
        [0, 0.5, 1, None],
        [0, 0.5, 0.5, None],
        [None, 0, None, 1],
        [None, 0, None, 0],
    ]
    assert (genotypes.loci.chromosome_names, genotypes.loci.positions.tolist()) == (
        tuple("12Y"),
        [5, 7, 8, 9, 10],
    )
    assert "2.vcf lacks 2 samples, whose calls there count as missing: a, c." in genotypes.warnings[-1]
    others = written(tmp_path, text_of(GOOD, samples="x y z"), "others.vcf")
    assert "are not those of" in message(read_genotypes, [paths[0], others])
    assert "read as bands, but" in message(read_genotypes, [paths[0], written(tmp_path, "id,u\na,1\nb,0\n")])
    assert "no genotypes were given" in message(read_genotypes, [])
