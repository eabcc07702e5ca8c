"""Arrays of calls into blocks, a chunk of loci at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from genocarta.data.block import Block
from genocarta.data.dense import DenseBlock, dense_blocks
from genocarta.data.genotypes import Genotypes, MarkerKind
from genocarta.data.loci import Loci
from genocarta.data.packed import pack, packed_blocks
from genocarta.io.spool import Spool
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.runtime.phrases import counted

T = TypeVar("T")

#: In an array of alleles: a copy that was not called, and one beyond the ploidy of its call.
UNCALLED, NO_COPY = -1, -2
CHUNK_CELLS = 1 << 19


@dataclass(frozen=True, eq=False)
class Rows:
    """Consecutive loci, each either a row of `packed` or rows of `copies` with one of `ploidy`."""

    packed: np.ndarray
    copies: np.ndarray
    ploidy: np.ndarray
    dense_alleles: np.ndarray  #: Each locus's rows of `copies`; 0 if it is packed.
    half_calls: int = 0

    @classmethod
    def all_packed(cls, packed: np.ndarray, n_samples: int) -> "Rows":
        none = np.empty((0, n_samples), np.uint8)
        return cls(packed, none, none, np.zeros(len(packed), np.int16))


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


def in_chunks(
    function: Callable[[slice], T], n_loci: int, cells_per_locus: int, label: str | None = "Reading calls"
) -> Iterator[T]:
    """`function` of runs of loci that fit a processor's cache."""
    return map_blocks(function, spans(n_loci, max(1, CHUNK_CELLS // cells_per_locus)), label)


def numbered_rows(alleles: np.ndarray) -> Rows:
    """From shape (loci, samples, copies), numbered as in a VCF. Allele 1 is counted and 0 comes second.

    A genotype with any copy uncalled is missing.
    """
    slots = np.ascontiguousarray(alleles.transpose(2, 0, 1))
    ploidy = (slots >= 0).sum(axis=0, dtype=np.int8)
    called = (slots != UNCALLED).all(axis=0)
    half_calls = np.count_nonzero(ploidy) - np.count_nonzero(ploidy := ploidy * called)
    highest = (slots.max(axis=0) * called).max(axis=1)
    dense = (highest > 1) | (ploidy.max(axis=1) > 2)

    counted = (slots == 1).sum(axis=0, dtype=np.int8) * called
    diploid = counted + counted * (ploidy == 1) - (ploidy == 0)
    sizes = np.where(dense, np.maximum(highest, 1).astype(np.int16) + 1, 0)
    first_rows = (np.cumsum(sizes) - sizes)[dense, None]
    copies = np.zeros((sizes.sum(), ploidy.shape[1]), np.uint8)
    for slot in slots[:, dense]:
        rows = first_rows + np.maximum(slot ^ (slot < 2), 0)
        copies[rows, np.arange(ploidy.shape[1])] += (slot >= 0) & called[dense]
    return Rows(pack(diploid[~dense]), copies, ploidy[dense].view(np.uint8), sizes, int(half_calls))


def dosage_rows(dosages: np.ndarray, ploidy: int) -> Rows:
    """From copies of one of two alleles, with shape (loci, samples) and -1 where missing."""
    whole = dosages.dtype.kind == "i"
    if whole and ploidy <= 2:
        diploid = dosages if ploidy == 2 else dosages + (dosages == 1)
        return Rows.all_packed(pack(diploid), dosages.shape[1])
    kind = np.uint8 if whole else np.float32
    counted, totals = np.maximum(dosages, 0).astype(kind), (dosages >= 0) * kind(ploidy)
    copies = np.stack([counted, totals - counted], axis=1).reshape(2 * len(dosages), -1)
    return Rows(pack(np.empty((0, dosages.shape[1]), np.int8)), copies, totals, np.full(len(dosages), 2))


def marker_kind(blocks: Sequence[Block]) -> MarkerKind:
    """SNPs, unless half of the loci show more than two alleles: one rule, so that formats agree."""
    rich = sum(
        np.count_nonzero(np.bincount(block.locus, block.copies.any(axis=1)) > 2)
        for block in blocks
        if isinstance(block, DenseBlock)
    )
    return "multiallelic" if 2 * rich >= sum(len(block.loci) for block in blocks) else "snp"


class Gatherer:
    """Takes `Rows` in order, as they are read."""

    def __init__(self) -> None:
        self._packed, self._rest = Spool(), list[Rows]()

    def add(self, part: Rows) -> None:
        self._packed.add(part.packed)
        self._rest.append(replace(part, packed=np.empty(0, np.uint8)))

    def calls(self, n_samples: int, kind: MarkerKind | None = None) -> Calls:
        copies, ploidy, sizes = (
            np.concatenate([getattr(part, name) for part in self._rest])
            for name in ("copies", "ploidy", "dense_alleles")
        )
        dense = np.flatnonzero(sizes)
        blocks: tuple[Block, ...] = (
            *packed_blocks(self._packed.rows(), n_samples, np.flatnonzero(sizes == 0)),
            *dense_blocks(copies, ploidy, np.repeat(np.arange(len(dense)), sizes[dense]), dense),
        )
        half_calls = sum(part.half_calls for part in self._rest)
        note = f"Counted {counted(half_calls, 'half call')} such as ./1 as missing."
        return Calls(kind or marker_kind(blocks), blocks, (note,) * bool(half_calls))


def gather(parts: Iterable[Rows], n_samples: int, kind: MarkerKind | None = None) -> Calls:
    gatherer = Gatherer()
    for part in parts:
        gatherer.add(part)
    return gatherer.calls(n_samples, kind)


def all_packed(packed: np.ndarray, n_samples: int) -> Calls:
    """SNPs that are in .bed coding already. They are not copied."""
    return Calls("snp", tuple(packed_blocks(packed, n_samples, np.arange(len(packed)))))
