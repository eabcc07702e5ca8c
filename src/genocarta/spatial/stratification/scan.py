"""Running a test over every locus."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from genocarta.data.block import Block, Columns
from genocarta.data.genotypes import Genotypes
from genocarta.quality.filters import AlleleRule
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.spatial.stratification.regression import Test

_CALLS_AT_ONCE = 1 << 20


@dataclass(frozen=True, kw_only=True, eq=False)
class Alleles:
    """The alleles of one block that are tested: the first of a pair, or each of several against the rest."""

    block: Block
    columns: np.ndarray  #: Their positions in the block's counts, and so in its standardised columns.
    locus: np.ndarray  #: Rows of the data set's `Loci`.
    allele: np.ndarray  #: Positions among the alleles of the locus.
    called: np.ndarray
    frequency: np.ndarray  #: Of every allele in the block.

    def shares(self, samples: np.ndarray) -> Columns:
        weight = np.zeros(len(self.frequency))
        weight[self.columns] = 1
        return self.block.subset(samples=samples).standardised(self.frequency, weight)


def alleles_to_test(genotypes: Genotypes, rule: AlleleRule) -> list[Alleles]:
    def choose(block: Block) -> Alleles:
        counts = block.counts()
        order = np.argsort(counts.locus, kind="stable")
        allele = np.empty_like(order)
        allele[order] = np.arange(len(order)) - np.searchsorted(counts.locus[order], counts.locus[order])
        common = rule.keeps(counts) & (counts.variance > 0)
        partner = (np.bincount(counts.locus)[counts.locus] == 2) & (allele == 1)
        chosen = np.flatnonzero(common & ~partner & (np.bincount(counts.locus, common)[counts.locus] > 1))
        return Alleles(
            block=block,
            columns=chosen,
            locus=block.loci[counts.locus[chosen]],
            allele=allele[chosen],
            called=counts.called[chosen].astype(int),
            frequency=counts.frequency,
        )

    return [each for each in map_blocks(choose, genotypes.blocks) if len(each.columns)]


def scan(alleles: list[Alleles], samples: np.ndarray, test: Test, label: str) -> np.ndarray:
    """The statistics and P on the samples at these positions; shape (2, models, alleles)."""
    step = int(np.clip(_CALLS_AT_ONCE // len(samples), 16, 2048))
    pieces = [spans(len(each.columns), step) for each in alleles]

    def work() -> Iterator[tuple[Columns, np.ndarray]]:
        for each, parts in zip(alleles, pieces, strict=True):
            shares = each.shares(samples)
            yield from ((shares, each.columns[part]) for part in parts)

    def tested(job: tuple[Columns, np.ndarray]) -> np.ndarray:
        columns, chosen = job
        shares = columns.to_array(slice(chosen[0], chosen[-1] + 1), np.nan)
        if len(shares) > len(chosen):
            shares = shares[chosen - chosen[0]]
        missing = np.isnan(shares)
        shares[missing] = 0
        return np.array(test(shares, (~missing).astype(np.float32)))

    return np.concatenate(list(map_blocks(tested, work(), label, sum(map(len, pieces)))), axis=2)
