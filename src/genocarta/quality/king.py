"""The sums behind the KING-robust kinship coefficient (Manichaikul et al. 2010).

Over the loci called in both samples, with D the sum of their squared differences in allele count and H
the heterozygous calls of the one that has fewer, kinship is 1/2 - D / 4H.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from operator import methodcaller

import numpy as np

from genocarta.data.block import NO_DIPLOID_CALL, ONE_COPY, TWO_COPIES
from genocarta.data.genotypes import Genotypes
from genocarta.kernels.overlaps import STRIP, Overlaps
from genocarta.runtime.parallel import map_blocks, spans

#: Samples compared with each other at once. Two matrices of this side are held.
MOST_AT_ONCE = 10 * STRIP
_WORDS_AT_ONCE = 48
_PAIRS_AT_ONCE = 2048


def zygosity(genotypes: Genotypes) -> np.ndarray:
    """The planes of `Block.zygosity`, over all the blocks."""
    return np.concatenate(list(map_blocks(methodcaller("zygosity"), genotypes.blocks)), axis=1)


def _add_rows(chunks: list[Overlaps], halves: np.ndarray, heterozygous: np.ndarray, rows: slice) -> None:
    """Entries (i, j) and (j, i) of `halves` add up to D; `heterozygous` counts j's where i is called."""
    half, lost = halves[rows], heterozygous[rows]
    nothing = np.zeros(len(half))
    for chunk in chunks:
        own = chunk.sizes[rows, ONE_COPY] + 4 * chunk.sizes[rows, TWO_COPIES]
        chunk.add([(NO_DIPLOID_CALL, ONE_COPY)], rows, lost, -1, nothing)
        chunk.add([(NO_DIPLOID_CALL, TWO_COPIES), (TWO_COPIES, ONE_COPY)], rows, half, -4, own)
        chunk.add([(ONE_COPY, ONE_COPY)], rows, half, -1)
        chunk.add([(TWO_COPIES, TWO_COPIES)], rows, half, -4)
    half += lost
    lost += sum(chunk.sizes[: lost.shape[1], ONE_COPY] for chunk in chunks)


def _strips(genotypes: Genotypes) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """Runs of rows, with their D and H against every sample up to their last."""
    sets, n = zygosity(genotypes), len(genotypes.ids)
    words = spans(sets.shape[1], _WORDS_AT_ONCE)
    chunks = list(map_blocks(lambda span: Overlaps.of(np.ascontiguousarray(sets[:, span])), words))
    halves, heterozygous = np.zeros((2, n, n), np.float32)
    strips = spans(n, STRIP // 2)
    list(map_blocks(partial(_add_rows, chunks, halves, heterozygous), strips, "Looking for relatives"))

    def both_ways(rows: slice) -> tuple[slice, np.ndarray, np.ndarray]:
        across, down = (rows, slice(rows.stop)), (slice(rows.stop), rows)
        return rows, halves[across] + halves[down].T, np.minimum(heterozygous[across], heterozygous[down].T)

    return map_blocks(both_ways, strips)


def every_pair(genotypes: Genotypes) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """Rows, columns, and D and H between them. Each pair comes at least once with its row the greater."""
    everyone = np.arange(len(genotypes.ids))
    halves = [everyone[span] for span in spans(len(everyone), MOST_AT_ONCE // 2)]
    for samples in [np.concatenate(pair) for pair in combinations(halves, 2)] or halves:
        for rows, squares, heterozygous in _strips(genotypes.with_samples(samples)):
            yield samples[rows], samples[: rows.stop], squares, heterozygous


def pair_sums(pairs: np.ndarray, genotypes: Genotypes) -> np.ndarray:
    """D, each sample's heterozygous calls, opposite homozygotes and loci, for pairs of shape (2, pairs)."""
    samples, rows = np.unique(pairs, return_inverse=True)
    rows, sums = rows.reshape(2, -1), np.zeros((5, pairs.shape[1]), np.int64)
    for block in genotypes.with_samples(samples).blocks:
        sets = block.zygosity()
        sets = sets.transpose(2, 0, 3, 1).reshape(3, -1, sets.shape[1])
        for span in spans(pairs.shape[1], _PAIRS_AT_ONCE):
            (gap, one, two), (their_gap, their_one, their_two) = (sets[:, side[span]] for side in rows)
            both = ~(gap | their_gap)
            kinds = (one ^ their_one, one, their_one, (two ^ their_two) & ~(one | their_one), both)
            sums[:, span] += [np.bitwise_count(kind & both).sum(axis=1, dtype=int) for kind in kinds]
    sums[0] += 4 * sums[3]
    return sums
