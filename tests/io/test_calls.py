import gzip

import numpy as np
import pytest
import pyzstd

from genocarta.io.calls import gathering
from genocarta.io.calls.rows import numbered_rows
from genocarta.io.files import chunks
from genocarta.kernels.calls import NO_COPY, UNCALLED, TooManyAlleles, look_up, tally
from genocarta.runtime.resources import using

from tables import message


def naive_counts(locus, alleles):
    """The copies of each of `alleles` in each call of a locus, and each call's ploidy."""
    whole = [[] if UNCALLED in call else [each for each in call if each != NO_COPY] for call in locus]
    return [[call.count(allele) for call in whole] for allele in alleles], list(map(len, whole))


def shares_by_locus(blocks):
    found = {}
    for block in (block.to_dense() for block in blocks):
        for row, locus in enumerate(block.loci.tolist()):
            shares = block.copies[block.locus == row] / np.maximum(block.ploidy[row], 1)
            found[locus] = shares.tolist()
    return [found[locus] for locus in range(len(found))]


def random_alleles(seed, n_samples):
    rng = np.random.default_rng(seed)
    shape = (40, n_samples, seed % 4 + 1)
    alleles = rng.integers(rng.integers(1, 6, (40, 1, 1)), size=shape)
    alleles[rng.random(shape) < 0.1] = UNCALLED
    alleles[rng.random(shape) < 0.1] = NO_COPY
    alleles[0] = UNCALLED
    return alleles


@pytest.mark.parametrize("as_labels", [False, True])
@pytest.mark.parametrize(("seed", "n_samples"), list(enumerate([1, 3, 4, 5, 31, 64, 65, 130])))
def test_tally_matches_the_definition(seed, n_samples, as_labels):
    alleles = random_alleles(seed, n_samples)
    rows, seen = tally(alleles.transpose(0, 2, 1).astype(np.int16, order="C"), 5, as_labels=as_labels)
    expected, listed = [], []
    for locus in alleles.tolist():
        held = sorted({each for call in locus if UNCALLED not in call for each in call} - {NO_COPY})
        order = [*held[::-1], -1, -1] if as_labels else [1, 0, *range(2, 5)]
        order = order[: max(2, len(held) if as_labels else max(held, default=0) + 1)]
        copies, ploidy = naive_counts(locus, order)
        expected.append((copies / np.maximum(ploidy, 1)).tolist())
        listed += order * as_labels
    assert shares_by_locus(gathering.gather([rows], 40, n_samples, "x").blocks) == expected
    assert seen.tolist() == listed
    assert rows.half_calls == ((alleles == UNCALLED).any(axis=2) & (alleles >= 0).any(axis=2)).sum()


def test_a_locus_with_too_many_labels_is_named():
    alleles = np.minimum(np.arange(1001, dtype=np.int16), np.array([999, 1000], np.int16)[:, None, None])
    with pytest.raises(TooManyAlleles, match="1"):
        tally(alleles, 1001, as_labels=True)


@pytest.mark.parametrize("axes", [(0, 1, 2), (1, 0, 2), (2, 0, 1)])
@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 257, 2), (600, 2, 5)])
def test_look_up_matches_indexing(shape, axes):
    rng = np.random.default_rng(1)
    codes, table = rng.integers(9, size=shape, dtype=np.uint8), rng.integers(99, size=(2, 9), dtype=np.int16)
    codes = np.pad(codes, 1)[1:-1, 1:-1, 1:-1].transpose(axes)
    expected = [[row[cells] for row in table for cells in locus.T] for locus in codes]
    assert np.array_equal(look_up(codes, table), expected)


def test_dense_calls_beyond_the_memory_are_refused_early():
    part, taken = numbered_rows(np.zeros((1000, 1000, 4), np.int8)), []
    with using(memory=100e6):
        said = message(gathering.gather, (taken.append(1) or part for _ in range(1000)), 10**6, 1000, "x.vcf")
        assert len(gathering.gather([part] * 16, 16_000, 1000, "x.vcf").blocks) > 1
    assert "polyploid or fractional calls would need 6.0 GB of memory, and 100 MB is allowed" in said
    assert len(taken) == 17  # The first 102 MB.


def test_dense_calls_that_fit_are_read_though_they_come_first():
    dense, snps = (numbered_rows(np.zeros((1000, 1000, ploidy), np.int8)) for ploidy in (4, 2))
    with using(memory=100e6):
        calls = gathering.gather([dense] * 10 + [snps] * 90, 100_000, 1000, "x.vcf")
    assert sum(len(block.loci) for block in calls.blocks) == 100_000


@pytest.mark.parametrize("write", [open, gzip.open, pyzstd.open])
def test_chunks_tell_how_much_has_been_read(tmp_path, monkeypatch, write):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1 << 20)
    with write(tmp_path / "a", "wb") as stream:
        stream.write(np.random.default_rng(1).bytes(8 << 20))
    shares = [chunk.share for chunk in chunks.read_chunks(tmp_path / "a", 0)]
    assert shares == pytest.approx(np.arange(1, 9) / 8, abs=0.1)


def test_scattered_dense_loci_are_gathered_into_full_blocks(monkeypatch):
    alleles = random_alleles(1, 50)
    whole = gathering.gather([numbered_rows(alleles)], 40, 50, "x").blocks
    monkeypatch.setattr(gathering, "BLOCK_CELLS", 100)
    by_locus = gathering.gather((numbered_rows(locus[None]) for locus in alleles), 40, 50, "x").blocks
    assert len(by_locus) == len(whole) == 2
    assert shares_by_locus(by_locus) == shares_by_locus(whole)
