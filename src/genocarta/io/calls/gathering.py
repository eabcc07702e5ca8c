"""Gathering rows of calls into blocks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from genocarta.data.block import Block
from genocarta.data.dense import BLOCK_CELLS, DenseBlock, dense_blocks
from genocarta.data.genotypes import Genotypes, MarkerKind
from genocarta.data.loci import Loci
from genocarta.data.packed import packed_blocks
from genocarta.io.files.spool import Spool
from genocarta.kernels.calls import Rows
from genocarta.runtime.phrases import counted
from genocarta.runtime.resources import current, require_memory

#: Dense calls are in memory this many times over, once filters have taken their subset.
DENSE_COPIES = 2


@dataclass(frozen=True, eq=False)
class Calls:
    """What a reader has made of a file's calls."""

    kind: MarkerKind
    blocks: tuple[Block, ...]
    notes: tuple[str, ...] = ()

    def genotypes(self, ids: Sequence[str], loci: Loci, *notes: str, **fields: Any) -> Genotypes:
        ids = ids if isinstance(ids, tuple) else tuple(ids)
        return Genotypes(
            ids=ids, kind=self.kind, loci=loci, blocks=self.blocks, notes=(*notes, *self.notes), **fields
        )


def marker_kind(blocks: Sequence[Block]) -> MarkerKind:
    """SNPs, unless half of the loci show more than two alleles: one rule, so that formats agree."""
    rich = sum(
        np.count_nonzero(np.bincount(block.locus, block.copies.any(axis=1)) > 2)
        for block in blocks
        if isinstance(block, DenseBlock)
    )
    return "multiallelic" if 2 * rich >= sum(len(block.loci) for block in blocks) else "snp"


class Gatherer:
    """Takes `Rows` in order, as they are read. Packed loci go to a spool, and the rest into blocks."""

    def __init__(self, n_samples: int, source: str) -> None:
        self._n_loci = 0
        self._n_samples, self._source, self._half_calls, self._dense_bytes = n_samples, source, 0, 0
        self._packed, self._is_packed = Spool(), list[np.ndarray]()
        self._dense: list[DenseBlock] = []
        #: The copies, ploidy, sizes and positions of dense loci that are in no block yet.
        self._waiting: list[tuple[np.ndarray, ...]] = []
        self._waiting_cells = 0

    def add(self, part: Rows, share: float) -> None:
        """`share` is how much of the source has been read with this part."""
        self._packed.add(part.packed)
        self._is_packed.append(part.dense_alleles == 0)
        if len(dense := np.flatnonzero(part.dense_alleles)):
            self._require_room(part, share)
            self._waiting.append((part.copies, part.ploidy, part.dense_alleles[dense], self._n_loci + dense))
            self._waiting_cells += part.copies.size
        if self._waiting_cells > 4 * BLOCK_CELLS:
            *full, last = self._cut_blocks()
            self._dense += full
            self._waiting = [(last.copies, last.ploidy, np.bincount(last.locus), last.loci)]
            self._waiting_cells = last.copies.size
        self._n_loci += len(part.dense_alleles)
        self._half_calls += part.half_calls

    def _require_room(self, part: Rows, share: float) -> None:
        self._dense_bytes += part.copies.nbytes + part.ploidy.nbytes
        # What is read so far decides: microsatellites may come first, and SNPs that need no room after.
        if (needed := DENSE_COPIES * self._dense_bytes) > current().memory:
            require_memory(
                needed / share,
                "if the rest is like the start, its multi-allelic, polyploid or fractional calls",
                "give fewer loci, or only biallelic diploid ones, which can stay on disk.",
                self._source,
            )

    def _cut_blocks(self) -> list[DenseBlock]:
        if not self._waiting:
            return []
        copies, ploidy, sizes, loci = map(np.concatenate, zip(*self._waiting, strict=True))
        return dense_blocks(copies, ploidy, np.repeat(np.arange(len(loci)), sizes), loci)

    def calls(self, kind: MarkerKind | None = None) -> Calls:
        packed = self._packed.array().reshape(-1, -(-self._n_samples // 4))
        packed.flags.writeable = False
        loci = np.flatnonzero(np.concatenate(self._is_packed))
        blocks: tuple[Block, ...] = (
            *packed_blocks(packed, self._n_samples, loci),
            *self._dense,
            *self._cut_blocks(),
        )
        note = f"Counted {counted(self._half_calls, 'half call')} such as ./1 as missing."
        return Calls(kind or marker_kind(blocks), blocks, (note,) * bool(self._half_calls))


def gather(
    parts: Iterable[Rows], n_loci: int, n_samples: int, source: str, kind: MarkerKind | None = None
) -> Calls:
    gatherer, done = Gatherer(n_samples, source), 0
    for part in parts:
        done += len(part.dense_alleles)
        gatherer.add(part, done / n_loci)
    return gatherer.calls(kind)


def all_packed(packed: np.ndarray, n_samples: int) -> Calls:
    """SNPs that are in .bed coding already. They are not copied."""
    return Calls("snp", tuple(packed_blocks(packed, n_samples, np.arange(len(packed)))))
