import gzip
import re
from pathlib import Path

import numpy as np
import pytest

from genocarta import read_genotypes
from genocarta.data.mapped import FileRows
from genocarta.io.files import chunks
from genocarta.io.files.lines import read_lines
from genocarta.io.formats.locus_lines import Fields, list_loci
from genocarta.runtime.resources import using

from support import spatial_calls, write_plink
from tables import counted, message, shares, written


@pytest.mark.parametrize("encoding", ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("seed", "chunk"), list(enumerate([1, 2, 7, 1 << 20])))
def test_lines_are_those_that_python_finds(tmp_path, monkeypatch, seed, chunk, encoding):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", chunk if encoding != "utf-16" else max(chunk, 7))
    text = "".join(np.random.default_rng(seed).choice(["a", "bc", "é", " ", "\n", "\r\n", "\r"], 300)) + "z"
    text = text.replace("é", "e") if encoding == "ascii" else text  # Only ASCII is split chunk by chunk.
    plain, zipped = written(tmp_path, text, encoding=encoding), tmp_path / "zipped"
    zipped.write_bytes(gzip.compress(plain.read_bytes()))
    for lines in map(read_lines, (plain, zipped)):
        assert list(lines) == re.split("\r\n|\r|\n", text)
        assert all(lines[row].startswith("b") for row in np.flatnonzero(lines.starting_with(b"b")))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [4095, 100_000])
def test_one_late_accent_decides_the_encoding(tmp_path, encoding, before):
    text = "a" * before + "é\nb"
    assert list(read_lines(written(tmp_path, text, encoding=encoding))) == text.split("\n")


def test_a_file_that_shrinks_is_refused(tmp_path):
    lines = read_lines(written(tmp_path, "a\nb\n"))
    written(tmp_path, "")
    assert "changed while it was being read" in message(list, lines)


def test_a_large_compressed_bed_is_inflated_to_disk(tmp_path):
    bed = Path(write_plink(tmp_path / "calls", spatial_calls(30, 2000)[0])).with_suffix(".bed")
    expected = counted(read_genotypes(bed))
    bed.write_bytes(gzip.compress(bed.read_bytes()))
    with using(memory=10_000):
        genotypes = read_genotypes(bed)
    assert all(isinstance(block.store, FileRows) for block in genotypes.blocks)
    assert np.array_equal(counted(genotypes), expected, equal_nan=True)


@pytest.mark.parametrize("third", ["T", "T,T"])
@pytest.mark.parametrize("listed", ["1 u 0 5\n\n1  v 0 6 \n2 w 0 7\n", "1\tu u\t5\n1\tv\t6\t\n2\tw\t7"])
def test_the_loci_of_a_ped_are_saved_with_their_alleles(tmp_path, listed, third):
    written(tmp_path, listed, "a.map")
    path = written(tmp_path, f"f a 0 0 0 0 A G C C 0 0\nf b 0 0 0 0 A {third} C C 0 0\n", "a.ped")
    loci = read_genotypes(path).loci
    assert [locus.alleles for locus in loci.details()] == [("A", "G", third), ("C", "."), (".", ".")]
    assert (loci.listing is None) == ("," in third)
    if loci.listing:
        assert list_loci(loci.listing.lines, Fields(**loci.listing.fields), path).details() == loci.details()


def by_samples(calls, label, spellings, head=""):
    rows = (" ".join([label.format(row), *np.array(spellings)[own]]) for row, own in enumerate(calls))
    return head + "\n".join(rows) + "\n"


NAMES = [f"l{locus}" for locus in range(70)]
PAIRS, COUNTS = ("1 1", "1 2", "2 2", "0 0"), ("0", "1", "2", "NA")
FAMILY = "f s{} 0 0 0 -9"


@pytest.mark.parametrize(
    ("name", "label", "spellings", "head"),
    [
        ("a.ped", FAMILY, PAIRS, ""),
        ("a.raw", FAMILY, COUNTS, f"FID IID PAT MAT SEX PHENOTYPE {'_A '.join(NAMES)}_A\n"),
        ("a.txt", '"s{}"', COUNTS, f"id {' '.join(NAMES)}\n"),
        ("a.str", "s{} 1", (*PAIRS[:3], "-9 -9"), " ".join(NAMES) + "\n"),
        ("a.gen", "s{},", ("0101", "0102", "0202", "0000"), f"Title\n{','.join(NAMES)}\nPop\n"),
        ("a.dat", "1", ("11", "12", "22", "0"), "1 70 2 1\n" + "\n".join(NAMES) + "\n"),
    ],
)
def test_large_files_are_read_as_small_ones_are(tmp_path, request, name, label, spellings, head):
    calls = np.random.default_rng(1).integers(4, size=(300, 70))
    path = written(tmp_path, by_samples(calls, label, spellings, head), name)
    written(tmp_path, "".join(f"1 {locus} 0 1\n" for locus in NAMES), "a.map")
    small = read_genotypes(path)
    request.getfixturevalue("large_file_paths")
    large = read_genotypes(path)
    assert (large.ids, large.notes, shares(large)) == (small.ids, small.notes, shares(small))
