"""Arrays of calls into blocks, a chunk of loci at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from genocarta.data.block import Block
from genocarta.data.dense import BLOCK_CELLS, DenseBlock, dense_blocks
from genocarta.data.genotypes import Genotypes, MarkerKind
from genocarta.data.loci import Loci
from genocarta.data.mapped import RESIDENT_SHARE
from genocarta.data.packed import pack, packed_blocks
from genocarta.io.spool import Spool
from genocarta.kernels.calls import UNCALLED, Rows, look_up, pack_codes, tally
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.runtime.phrases import counted
from genocarta.runtime.resources import current, require_memory

T = TypeVar("T")

CHUNK_CELLS = 1 << 20
#: Dense calls are in memory this many times over, once filters have taken their subset.
DENSE_COPIES = 2
READING_CALLS = "Reading calls"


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
    function: Callable[[slice], T], n_loci: int, cells_per_locus: int, label: str | None = READING_CALLS
) -> Iterator[T]:
    """`function` of runs of loci that fit a processor's cache."""
    return map_blocks(function, spans(n_loci, max(1, CHUNK_CELLS // cells_per_locus)), label)


def numbered_rows(alleles: np.ndarray) -> Rows:
    """From shape (loci, samples, copies), numbered as in a VCF. Allele 1 is counted and 0 comes second.

    A genotype with any copy uncalled is missing.
    """
    return tally(alleles.transpose(0, 2, 1).astype(np.int16, order="C"), int(alleles.max()) + 1)[0]


def packed_rows(codes: np.ndarray, copies: np.ndarray) -> Rows:
    """From `codes` (loci, samples): positions in `copies`, which are 0, 1, 2 or UNCALLED."""
    n_loci, n_samples = codes.shape
    calls = look_up(codes[:, :, None], pack(copies[:, None]).reshape(1, -1))[:, 0]
    packed, none = np.empty((n_loci, -(-n_samples // 4)), np.uint8), np.empty((0, n_samples), np.uint8)
    pack_codes(
        (np.pad(calls, ((0, 0), (0, -n_samples % 4))) if n_samples % 4 else calls).ravel(), packed.ravel()
    )
    return Rows(packed, none, none, np.zeros(n_loci, np.int16))


def dosage_rows(codes: np.ndarray, dosages: np.ndarray, ploidy: int) -> Rows:
    """From `codes` (loci, samples): positions in `dosages`, which are copies of one allele or UNCALLED."""
    whole = dosages.dtype.kind == "i"
    if whole and ploidy <= 2:
        return packed_rows(codes, dosages if ploidy == 2 else dosages + (dosages == 1))
    found, kind = look_up(codes[:, :, None], dosages[None])[:, 0], np.uint8 if whole else np.float32
    counted, totals = np.maximum(found, 0).astype(kind), (found != UNCALLED) * kind(ploidy)
    copies = np.stack([counted, totals - counted], axis=1).reshape(2 * len(codes), -1)
    return Rows(np.empty((0, 0), np.uint8), copies, totals, np.full(len(codes), 2, np.int16))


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
            # Copied, since a few rows would keep all the room that was set aside for them.
            self._waiting.append(
                (part.copies.copy(), part.ploidy.copy(), part.dense_alleles[dense], self._n_loci + dense)
            )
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
        needed = DENSE_COPIES * self._dense_bytes
        if needed > RESIDENT_SHARE * current().memory:  # Too much for a few odd loci: the rest will be alike.
            require_memory(
                needed / share,
                "its multi-allelic, polyploid or fractional calls",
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
