"""Blocks of biallelic haploid or diploid calls, two bits each."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from genocarta.data.block import AlleleCounts, Mismatches, PairTerm
from genocarta.data.dense import DenseBlock
from genocarta.data.mapped import FileRows
from genocarta.kernels import packed as kernels
from genocarta.kernels import planes, products
from genocarta.kernels.overlaps import Overlaps
from genocarta.kernels.planes import CARRIER, HOMOZYGOTE, UNCALLED
from genocarta.runtime.parallel import Portable, spans

BLOCK_CALLS = 1 << 24
#: With very many samples, this bounds what each thread has mapped: 50 MB.
MOST_BLOCK_CALLS = 200_000_000
#: With fewer samples, expanding the calls costs less than filling the tables of `kernels.products`.
FEWEST_FOR_TABLES = 128
#: The counted allele's share under each code. A haploid call is stored as a homozygote.
SHARE_OF_CODE = np.array([1, 0, 0.5, 0])
CALLED_CODE = np.array([1, 0, 1, 1])


def _add_mismatches(overlaps: Overlaps, rows: slice, totals: np.ndarray) -> None:
    """Two samples differ by their copies of the rarer allele, less those shared or opposite a gap."""
    sizes, loci = overlaps.sizes[rows], 64 * overlaps.sets.shape[1]
    copies = sizes[:, CARRIER] + sizes[:, HOMOZYGOTE]
    overlaps.add([(UNCALLED, UNCALLED)], rows, totals[0], 1 / 2, loci / 2 - sizes[:, UNCALLED])
    overlaps.add([(UNCALLED, CARRIER), (UNCALLED, HOMOZYGOTE)], rows, totals[1], -1 / 2, copies / 2)
    overlaps.add([(CARRIER, CARRIER), (HOMOZYGOTE, HOMOZYGOTE)], rows, totals[1], -1 / 2)


@dataclass(frozen=True, kw_only=True, eq=False)
class PackedBlock(Portable):
    """A view of calls in .bed coding. Subsets share the bytes, which may be a mapped file.

    Alleles are ordered as the counted allele of every locus, then the other allele of every locus.
    """

    store: np.ndarray | FileRows  #: uint8 (stored loci, ceil(stored samples / 4)).
    rows: np.ndarray  #: The stored loci in view.
    samples: np.ndarray  #: The stored samples in view, each at most once.
    loci: np.ndarray

    @property
    def packed(self) -> np.ndarray:
        """Always read-only, as a mapped file is, so that kernels compile once."""
        if isinstance(self.store, FileRows):
            return self.store.read()
        view = self.store.view()
        view.flags.writeable = False
        return view

    def counts(self) -> AlleleCounts:
        two, _, one, none = kernels.count_codes(self.packed, self.rows, self.samples)
        homozygous, heterozygous = np.stack([two, none]), one
        return AlleleCounts(
            locus=np.tile(np.arange(len(self.rows)), 2),
            called=np.tile(two + one + none, 2),
            carriers=(homozygous + heterozygous).ravel(),
            total=(homozygous + heterozygous / 2).ravel(),
            squares=(homozygous + heterozygous / 4).ravel(),
        )

    def calls(self) -> np.ndarray:
        return kernels.count_calls(self.packed, self.rows, self.samples)

    def joint_calls(self, chosen: np.ndarray) -> np.ndarray:
        return planes.joint_calls(self.packed, self.rows, self.samples, chosen).astype(np.int32)

    def mismatches(self) -> Mismatches:
        return partial(_add_mismatches, Overlaps.of(planes.minor_sets(self.packed, self.rows, self.samples)))

    def shares_of(self, loci: np.ndarray, alleles: np.ndarray) -> np.ndarray:
        shares = np.array([SHARE_OF_CODE, 1 - SHARE_OF_CODE, np.zeros(4)], np.float32)
        shares[:, kernels.MISSING] = np.nan
        return kernels.expand(self.packed, self.rows[loci], self.samples, shares[np.minimum(alleles, 2)])

    def zygosity(self) -> np.ndarray:
        sets = planes.minor_sets(self.packed, self.rows, self.samples)
        sets[:, :, CARRIER] ^= sets[:, :, HOMOZYGOTE]
        return sets

    def pair_sums(self, term: PairTerm) -> np.ndarray:
        bits, n = planes.bit_planes(self.packed, self.rows, self.samples), len(self.samples)
        two, one, none = (planes.with_codes(bits, code) for code in (0, 2, 3))

        def both(left: np.ndarray, right: np.ndarray) -> np.ndarray:
            return planes.count_shared(left, right)[:n, :n]

        if term == "squared difference":
            one_way = both(two, none) + both(one, two | none) / 4
            return one_way + one_way.T
        return both(one, bits) / 2 + (both(two, bits) if term == "presence" else 0)

    def standardised(self, centre: np.ndarray, weight: np.ndarray) -> "PackedColumns":
        # The two alleles' deviations differ only in sign, so one column carries both weights.
        factor = np.sqrt(weight.reshape(2, -1).sum(axis=0))
        values = np.zeros((len(self.rows), 4), np.float32)
        for code in np.flatnonzero(CALLED_CODE):  # NumPy is slow along an axis of four.
            values[:, code] = (SHARE_OF_CODE[code] - centre[: len(self.rows)]) * factor
        return PackedColumns(self, values, factor)

    def subset(self, *, samples: np.ndarray | None = None, loci: np.ndarray | None = None) -> Self:
        block = self if loci is None else replace(self, rows=self.rows[loci], loci=self.loci[loci])
        return block if samples is None else replace(block, samples=self.samples[samples])

    def to_dense(self) -> DenseBlock:
        meanings = np.tile(np.arange(4, dtype=np.float32), (len(self.rows), 1))
        codes = kernels.expand(self.packed, self.rows, self.samples, meanings).astype(np.uint8)
        return self._dense(
            *((2 * by_code).astype(np.uint8)[codes] for by_code in (SHARE_OF_CODE, CALLED_CODE))
        )

    def pooled(self, labels: np.ndarray, *, haploid: bool) -> DenseBlock:
        return self._dense(*kernels.pool(self.packed, self.rows, self.samples, labels) / (1 + haploid))

    def _dense(self, counted: np.ndarray, ploidy: np.ndarray) -> DenseBlock:
        return DenseBlock(
            copies=np.stack([counted, ploidy - counted], axis=1).reshape(-1, ploidy.shape[1]),
            ploidy=ploidy,
            locus=np.repeat(np.arange(len(self.rows)), 2),
            loci=self.loci,
        )


@dataclass(frozen=True, eq=False)
class PackedColumns(Portable):
    block: PackedBlock
    values: np.ndarray  #: (loci, 4): the standardised value of each code.
    factor: np.ndarray

    def __len__(self) -> int:
        return len(self.values)

    def to_array(self, columns: slice, missing: float = 0) -> np.ndarray:
        values = self.values[columns].copy()
        values[:, kernels.MISSING] = missing
        return kernels.expand(self.block.packed, self.block.rows[columns], self.block.samples, values)

    def gram_times(self, vectors: np.ndarray) -> np.ndarray:
        block = self.block
        return products.times(block.packed, block.rows, block.samples, self.values, vectors, gram=True)

    def transposed_times(self, vectors: np.ndarray) -> np.ndarray:
        block = self.block
        if len(block.samples) < FEWEST_FOR_TABLES:
            return self.to_array(slice(None)) @ vectors
        return products.times(block.packed, block.rows, block.samples, self.values, vectors, gram=False)

    def squares(self) -> np.ndarray:
        return kernels.sum_values(self.block.packed, self.block.rows, self.block.samples, self.values**2)


def packed_blocks(packed: np.ndarray, n_samples: int, loci: np.ndarray) -> list[PackedBlock]:
    """Cut rows in .bed coding into blocks of a size that suits threads."""
    store, samples = FileRows.behind(packed) or packed, np.arange(n_samples)
    longest = np.clip(MOST_BLOCK_CALLS // n_samples, 256, 16384)
    step = int(min(max(BLOCK_CALLS // n_samples, 4096), longest)) // 64 * 64
    return [
        PackedBlock(store=store[span], rows=np.arange(len(loci[span])), samples=samples, loci=loci[span])
        for span in spans(len(packed), step)
    ]


def pack(copies: np.ndarray) -> np.ndarray:
    """.bed coding of an integer array (loci, samples) of 0, 1 or 2 copies, with -1 for missing."""
    codes = np.zeros((len(copies), -(-copies.shape[1] // 4) * 4), np.uint8)
    codes[:, : copies.shape[1]] = 0b01_00_10_11 >> (copies.astype(np.uint8) & 3) * 2 & 3
    return (codes.view("<u4") * 0x01041040 >> 24).astype(np.uint8)  # Gathers four codes into the top byte.
