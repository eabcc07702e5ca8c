"""Blocks with one row per allele: multi-allelic sites, polyploids, dosages and frequencies."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from genocarta.data.block import AlleleCounts, Mismatches, PairTerm
from genocarta.kernels.dense import add_mismatches, count_shares, standardise
from genocarta.runtime.parallel import Portable, spans

BLOCK_CELLS = 1 << 21


@dataclass(frozen=True, kw_only=True, eq=False)
class DenseBlock(Portable):
    """Every allele of a locus has a row, so a locus's rows of `copies` add up to its `ploidy`."""

    copies: np.ndarray  #: (alleles, samples), C-contiguous uint8 or float32; 0 where missing.
    ploidy: np.ndarray  #: (loci, samples), of the same type; 0 where missing.
    locus: np.ndarray  #: For each allele, its row of `ploidy`; ascending.
    loci: np.ndarray

    def shares(self) -> np.ndarray:
        """Copies over ploidy, 0 where missing; float32 (alleles, samples)."""
        zeros = np.zeros(len(self.locus), np.float32)
        return standardise(self.copies, self.ploidy, self.locus, zeros, zeros + 1, 0)

    def counts(self) -> AlleleCounts:
        called, carriers, total, squares = count_shares(self.copies, self.ploidy, self.locus)
        return AlleleCounts(locus=self.locus, called=called, carriers=carriers, total=total, squares=squares)

    def calls(self) -> np.ndarray:
        return np.count_nonzero(self.ploidy, axis=0)

    def joint_calls(self, chosen: np.ndarray) -> np.ndarray:
        called = (self.ploidy > 0).astype(np.float32)
        return called[:, chosen].T @ called

    def mismatches(self) -> Mismatches:
        called = np.ascontiguousarray(self.ploidy.T > 0, np.float32)
        return partial(add_mismatches, np.ascontiguousarray(self.shares().T), called)

    def shares_of(self, loci: np.ndarray, alleles: np.ndarray) -> np.ndarray:
        rows = np.searchsorted(self.locus, loci) + alleles
        held = (alleles >= 0) & (rows < np.searchsorted(self.locus, loci, "right"))
        factor = held.astype(np.float32)
        return standardise(self.copies[rows * held], self.ploidy, loci, 0 * factor, factor, np.nan)

    def zygosity(self) -> np.ndarray:
        first = np.diff(self.locus, prepend=-1) > 0
        rows = first | (np.bincount(self.locus)[self.locus] > 2)
        copies = self.copies[rows]
        diploid = (self.ploidy[self.locus[rows]] == 2) & (copies == np.round(copies))
        sets = np.stack([~diploid.T, (diploid & (copies == 1)).T, (diploid & (copies == 2)).T])
        sets = np.pad(sets, ((0, 0), (0, -sets.shape[1] % 8), (0, -sets.shape[2] % 64)))
        words = np.ascontiguousarray(np.packbits(sets, axis=2)).view(np.uint64)
        return np.ascontiguousarray(words.reshape(3, -1, 8, words.shape[2]).transpose(1, 3, 0, 2))

    def pair_sums(self, term: PairTerm) -> np.ndarray:
        shares, called = self.shares().astype(float), (self.ploidy > 0).astype(float)
        first = np.searchsorted(self.locus, np.arange(len(self.loci)))
        if term == "presence":
            return shares[first].T @ called
        identity = np.add.reduceat(np.square(shares), first)
        if term == "squared difference":
            one_way = identity.T @ called - shares.T @ shares
            return (one_way + one_way.T) / 2
        diversity = called - identity
        if term == "sampling noise":
            diversity /= np.where(self.ploidy > 1, self.ploidy - 1.0, np.inf)
        return diversity.T @ called

    def standardised(self, centre: np.ndarray, weight: np.ndarray) -> "DenseColumns":
        return DenseColumns(self, centre.astype(np.float32), np.sqrt(weight).astype(np.float32))

    def subset(self, *, samples: np.ndarray | None = None, loci: np.ndarray | None = None) -> Self:
        block = self
        if loci is not None:
            first = np.searchsorted(self.locus, np.arange(len(self.loci) + 1))
            sizes = np.diff(first)[loci]
            locus = np.repeat(np.arange(len(loci)), sizes)
            alleles = np.arange(len(locus)) + (first[loci] - (np.cumsum(sizes) - sizes))[locus]
            block = replace(
                self, copies=self.copies[alleles], ploidy=self.ploidy[loci], locus=locus, loci=self.loci[loci]
            )
        if samples is None:
            return block
        return replace(
            block, copies=block.copies.take(samples, axis=1), ploidy=block.ploidy.take(samples, axis=1)
        )

    def pooled(self, labels: np.ndarray, *, haploid: bool) -> Self:
        members = (labels[:, None] == np.arange(labels.max() + 1)).astype(np.float32)
        copies, ploidy = (self.shares(), self.ploidy > 0) if haploid else (self.copies, self.ploidy)
        return replace(self, copies=copies @ members, ploidy=ploidy @ members)

    def to_dense(self) -> Self:
        return self


@dataclass(frozen=True, eq=False)
class DenseColumns(Portable):
    block: DenseBlock
    centre: np.ndarray
    factor: np.ndarray

    def __len__(self) -> int:
        return len(self.centre)

    def to_array(self, columns: slice, missing: float = 0) -> np.ndarray:
        copies, locus = self.block.copies[columns], self.block.locus[columns]
        centre, factor = self.centre[columns], self.factor[columns]
        return standardise(copies, self.block.ploidy, locus, centre, factor, missing)

    def gram_times(self, vectors: np.ndarray) -> np.ndarray:
        rows = self.to_array(slice(None))
        return rows.T @ (rows @ vectors)

    def transposed_times(self, vectors: np.ndarray) -> np.ndarray:
        return self.to_array(slice(None)) @ vectors

    def squares(self) -> np.ndarray:
        return np.square(self.to_array(slice(None))).sum(axis=0, dtype=float)


def dense_blocks(
    copies: np.ndarray, ploidy: np.ndarray, locus: np.ndarray, loci: np.ndarray
) -> list[DenseBlock]:
    """Cut whole arrays, laid out as in `DenseBlock`, into blocks of a size that suits threads."""
    whole = DenseBlock(copies=copies, ploidy=ploidy, locus=locus, loci=loci)
    step = max(1, BLOCK_CELLS * len(loci) // max(1, copies.size))
    return [whole.subset(loci=np.arange(span.start, span.stop)) for span in spans(len(loci), step)]
