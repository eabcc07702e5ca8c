"""Calls read from text, into blocks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np

from genocarta.data.block import Block
from genocarta.data.dense import dense_blocks
from genocarta.data.packed import pack, packed_blocks
from genocarta.io.numbers import is_number, to_number

#: In an array of alleles: a copy that was not called, and one beyond the ploidy of its call.
UNCALLED, NO_COPY = -1, -2


def encode(rows: Sequence[Sequence[str]]) -> tuple[np.ndarray, list[str]]:
    """Rows of equal length as positions in a list of their distinct cells, so that each is parsed once."""
    index: defaultdict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(index.__getitem__, chain.from_iterable(rows)), np.int32, len(rows) * len(rows[0]))
    return codes.reshape(len(rows), -1), list(index)


def canonical(label: str) -> str:
    """One spelling of a numeric allele or missing code: 090 and 90.0 are 90."""
    return f"{to_number(label):.10g}" if is_number(label) else label


def ordered_labels(labels: Iterable[str]) -> list[str]:
    return sorted(set(labels), key=lambda label: (len(label), label))


def zero_may_be_missing(alleles: np.ndarray, labels: Sequence[str]) -> bool:
    """Whether allele 0 could as well be the code for no call. `alleles` is as in `allele_blocks`."""
    if "0" not in labels or set(labels) <= {"0", "1"}:
        return False
    zeros = alleles == labels.index("0")
    in_heterozygotes = (zeros.any(axis=2) & ((alleles >= 0) & ~zeros).any(axis=2)).any()
    return not ("1" in labels and in_heterozygotes and (alleles == UNCALLED).any())


def dosage_blocks(dosages: np.ndarray, ploidy: int) -> Sequence[Block]:
    """Blocks of biallelic loci from copies of one allele; shape (loci, samples), NaN where missing."""
    loci, called = np.arange(len(dosages)), ~np.isnan(dosages)
    copies = np.nan_to_num(dosages)
    whole = np.array_equal(copies, np.rint(copies))
    if whole and ploidy <= 2:
        diploid = np.where(called, copies.astype(np.int8) * (2 // ploidy), -1)
        return packed_blocks(pack(diploid), dosages.shape[1], loci)
    kind = np.uint8 if whole else np.float32
    totals = (ploidy * called).astype(kind)
    both = np.stack([copies.astype(kind), totals - copies.astype(kind)], axis=1)
    return dense_blocks(both.reshape(2 * len(loci), -1), totals, np.repeat(loci, 2), loci)


def allele_blocks(
    alleles: np.ndarray, labels: Sequence[str]
) -> tuple[Sequence[Block], list[tuple[str, ...]]]:
    """Blocks, and the alleles seen at each locus.

    `alleles` has shape (loci, samples, copies) and holds positions in `labels`, UNCALLED or NO_COPY.
    A genotype with any copy uncalled is missing.
    """
    n_loci, n_samples, n_copies = alleles.shape
    slots = [alleles[:, :, copy] for copy in range(n_copies)]
    called = np.logical_and.reduce([slot != UNCALLED for slot in slots])
    # A spare last label takes every copy that does not count.
    slots = [np.where(called & (slot >= 0), slot, len(labels)) for slot in slots]
    ploidy = np.array([slot < len(labels) for slot in slots]).sum(axis=0, dtype=np.uint8)

    loci = np.arange(n_loci)
    seen = np.zeros((n_loci, len(labels) + 1), bool)
    for slot in slots:
        seen[loci[:, None], slot] = True
    seen[:, -1] = False
    names = [tuple(labels[label] for label in np.flatnonzero(row).tolist()) for row in seen]
    if seen.sum(axis=1).max() <= 2 and ploidy.max() <= 2:
        counted = sum(slot == seen.argmax(axis=1)[:, None] for slot in slots)
        diploid = np.where(ploidy > 0, counted * np.where(ploidy == 1, 2, 1), -1)
        return packed_blocks(pack(diploid), n_samples, loci), names

    seen[~seen.any(axis=1), 0] = True  # Even a locus without calls needs a row.
    locus = np.nonzero(seen)[0]
    row_of = np.where(seen, np.cumsum(seen).reshape(seen.shape) - 1, len(locus))
    copies = np.zeros((len(locus) + 1, n_samples), np.uint8)
    for slot in slots:
        copies[row_of[loci[:, None], slot], np.arange(n_samples)] += 1
    return dense_blocks(copies[:-1], ploidy, locus, loci), names
