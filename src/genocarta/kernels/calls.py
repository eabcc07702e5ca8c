"""From the alleles of calls to the rows of blocks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import as_strided

from genocarta.kernels.compile import inlined, kernel
from genocarta.kernels.vectors import four_bytes

MAX_ALLELES = 1000
MAX_PLOIDY = 100
#: In an array of alleles: a copy that was not called, and one beyond the ploidy of its call.
UNCALLED, NO_COPY = -1, -2
#: Samples whose cache lines stay at hand from one locus to the next, when each has a row of its own.
_TILE = 256


@dataclass(frozen=True, eq=False)
class Rows:
    """Consecutive loci, each either a row of `packed` or rows of `copies` with one of `ploidy`."""

    packed: np.ndarray
    copies: np.ndarray
    ploidy: np.ndarray
    dense_alleles: np.ndarray  #: Each locus's rows of `copies`; 0 if it is packed.
    half_calls: int = 0

    @classmethod
    def filled(
        cls, packed: np.ndarray, copies: np.ndarray, ploidy: np.ndarray, sizes: np.ndarray, half_calls: int
    ) -> Self:
        """From arrays with room to spare, which is let go."""
        n_dense = np.count_nonzero(sizes)
        packed, copies, ploidy = packed[: len(sizes) - n_dense], copies[: sizes.sum()], ploidy[:n_dense]
        return cls(packed.copy(), copies.copy(), ploidy.copy(), sizes.copy(), int(half_calls))


@kernel
def _look_up(codes: np.ndarray, steps: np.ndarray, table: np.ndarray, found: np.ndarray) -> None:
    n_loci, n_parts, n_cells, n_samples = found.shape
    step = np.uint64(steps[1])  # Unsigned positions need no test for counting from the end.
    for first in range(0, n_samples, _TILE):
        for locus in range(n_loci):
            for part in range(n_parts):
                for cell in range(n_cells):
                    start = np.uint64(locus * steps[0] + cell * steps[2])
                    for sample in range(np.uint64(first), np.uint64(min(first + _TILE, n_samples))):
                        found[locus, part, cell, sample] = table[
                            part, np.uint64(codes[start + sample * step])
                        ]


def look_up(codes: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Each row of `table` at `codes` (loci, samples, cells); shape (loci, rows x cells, samples)."""
    n_loci, n_samples, n_cells = codes.shape
    found = np.empty((n_loci, len(table), n_cells, n_samples), table.dtype)
    if found.size:
        # As a flat array with steps, every layout of `codes` shares one compiled kernel.
        steps = np.array(codes.strides) // codes.itemsize
        extent = 1 + steps @ (np.array(codes.shape) - 1)
        _look_up(as_strided(codes, (extent,), (codes.itemsize,), writeable=False), steps, table, found)
    return found.reshape(n_loci, len(table) * n_cells, n_samples)


@inlined
def clear(row: np.ndarray) -> None:
    for sample in range(len(row)):
        row[sample] = 0


@kernel
def pack_codes(codes: np.ndarray, packed: np.ndarray) -> None:
    """`codes` has four bytes, each a call in .bed coding, for every byte of `packed`."""
    for byte in range(len(packed)):  # The product gathers four codes in its top byte.
        packed[byte] = np.uint32(four_bytes(codes, 4 * byte) * 0x01041040) >> 24


@kernel
def code_if_biallelic(copies: np.ndarray, ploidy: np.ndarray, codes: np.ndarray) -> bool:
    """Put a locus in .bed coding; False if it has a third allele or a third copy."""
    counted, other, misfit = copies[0], copies[1], False
    for sample in range(len(ploidy)):
        has, lacks, total = counted[sample], other[sample], ploidy[sample]
        misfit |= (total > 2) | (np.uint8(has + lacks) != total)
        codes[sample] = 1 if total == 0 else 3 if has == 0 else 0 if lacks == 0 else 2
    return not misfit


@kernel
def _count_ploidy(alleles: np.ndarray, ploidy: np.ndarray, whole: np.ndarray) -> int:
    """A call with any copy uncalled is made uncalled throughout. Returns how many had another copy."""
    n_copies, n_samples = alleles.shape
    for sample in range(n_samples):
        ploidy[sample], whole[sample] = 0, 1
    for copy in range(n_copies):
        for sample in range(n_samples):
            ploidy[sample] += alleles[copy, sample] >= 0
            whole[sample] &= alleles[copy, sample] != UNCALLED
    half_calls = np.int32(0)
    for sample in range(n_samples):
        half_calls = np.int32(half_calls + ((ploidy[sample] > 0) & (whole[sample] == 0)))
    for sample in range(n_samples if half_calls else 0):
        if not whole[sample]:
            ploidy[sample] = 0
            for copy in range(n_copies):
                alleles[copy, sample] = UNCALLED
    return int(half_calls)


@kernel
def _count_allele(alleles: np.ndarray, allele: int, copies: np.ndarray) -> int:
    """Also returns the highest allele below this one, which is negative if there is none."""
    narrow = alleles.dtype.type  # Wider arithmetic would fill a vector with fewer calls.
    wanted, below = narrow(allele), narrow(UNCALLED)
    clear(copies)
    for copy in range(len(alleles)):
        for sample in range(len(copies)):
            found = alleles[copy, sample]
            copies[sample] += found == wanted
            below = max(below, found if found < wanted else narrow(UNCALLED))
    return int(below)


@kernel
def _tally(
    alleles: np.ndarray,
    beyond: int,
    as_labels: bool,
    packed: np.ndarray,
    copies: np.ndarray,
    ploidy: np.ndarray,
    sizes: np.ndarray,
    seen: np.ndarray,
    codes: np.ndarray,
) -> int:
    half_calls = n_dense = n_rows = n_seen = 0
    for locus in range(len(alleles)):
        calls, totals, size = alleles[locus], ploidy[n_dense], 0
        half_calls += _count_ploidy(calls, totals, codes)
        highest = _count_allele(calls, beyond, copies[n_rows])
        while size < 2 or (highest >= 0 if as_labels else size <= highest):
            if as_labels and size == MAX_ALLELES:
                return -1 - locus
            if as_labels:
                seen[n_seen], n_seen = highest, n_seen + 1
                highest = _count_allele(
                    calls, highest if highest >= 0 else NO_COPY - 1, copies[n_rows + size]
                )
            else:
                _count_allele(calls, size ^ (size < 2), copies[n_rows + size])
            size += 1
        if code_if_biallelic(copies[n_rows:], totals, codes):
            pack_codes(codes, packed[locus - n_dense])
        else:
            sizes[locus], n_dense, n_rows = size, n_dense + 1, n_rows + size
    return half_calls


class TooManyAlleles(Exception):
    """Its argument is the first locus that has more than MAX_ALLELES labels."""


def tally(alleles: np.ndarray, beyond: int, *, as_labels: bool = False) -> tuple[Rows, np.ndarray]:
    """Count `alleles`, which have shape (loci, copies, samples), lie below `beyond` and are overwritten.

    Numbered as in a VCF, they get rows in the order 1, 0, 2, 3... As labels, only those that a locus has
    get one, from the highest down. The second result then lists them locus after locus, each made up to
    two with UNCALLED.
    """
    n_loci, n_copies, n_samples = alleles.shape
    room = n_loci * max(2, min(beyond, MAX_ALLELES, n_copies * n_samples) if as_labels else beyond)
    packed, sizes = np.empty((n_loci, -(-n_samples // 4)), np.uint8), np.zeros(n_loci, np.int16)
    # Memory that is never written to costs nothing.
    copies, ploidy = np.empty((room, n_samples), np.uint8), np.empty((n_loci, n_samples), np.uint8)
    seen, codes = np.empty(room, np.int32), np.zeros(4 * packed.shape[1], np.uint8)
    half_calls = _tally(alleles, beyond, as_labels, packed, copies, ploidy, sizes, seen, codes)
    if half_calls < 0:
        raise TooManyAlleles(-1 - half_calls)
    rows = Rows.filled(packed, copies, ploidy, sizes, half_calls)
    return rows, seen[: np.maximum(sizes, 2).sum() * as_labels].copy()
