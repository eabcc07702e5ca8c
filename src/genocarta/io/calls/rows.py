"""Arrays of calls into the rows of blocks, a chunk of loci at a time."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from genocarta.data.packed import pack
from genocarta.kernels.calls import UNCALLED, Rows, look_up, pack_codes, tally
from genocarta.runtime.parallel import map_blocks, spans

T = TypeVar("T")

CHUNK_CELLS = 1 << 20
READING_CALLS = "Reading calls"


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
