"""How many loci each two samples have in common in some sets, by positional population count.

Each sample lists the loci in its set. The matching rows of a bit matrix, which has a column for each
other sample, are then added up 512 columns at a time with carry-save adders. The work is in proportion
to the sizes of the sets, so it pays to ask about rare things: the minor allele, or a missing call.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from genocarta.kernels.compile import aligned_zeros, inlined, kernel
from genocarta.kernels.vectors import (
    WORD_LANES,
    bit_and,
    bit_or,
    bit_xor,
    load,
    shift_left,
    shift_right,
    splat,
    store,
    trailing_zeros,
)

STRIP = 64 * WORD_LANES  #: Samples in one vector.
_DIGITS = 18  #: Binary digits of a count, in threes. The first 16 are read, so counts are under 65,536.


@kernel
def _transpose(words: np.ndarray, start: int, rows: int) -> None:
    """Transpose each square of `rows` x `rows` bits that lies across `rows` vectors."""
    step, mask = 32, np.uint64(0xFFFFFFFF)
    while step:
        shift = np.uint64(step)
        for row in range(rows - step):
            if not row & step:
                upper, lower = start + row * WORD_LANES, start + (row + step) * WORD_LANES
                first, second = load(words, upper), load(words, lower)
                swap = bit_and(bit_xor(shift_right(first, splat(shift)), second), splat(mask))
                store(words, lower, bit_xor(second, swap))
                store(words, upper, bit_xor(first, shift_left(swap, splat(shift))))
        step //= 2
        mask ^= mask << np.uint64(step)


@kernel
def _fill_columns(sets: np.ndarray, columns: np.ndarray) -> None:
    squares = sets.shape[1] * sets.shape[2]
    for strip in range(len(columns)):
        target = columns[strip]
        for square in range(squares):
            for panel in range(64 * strip, min(64 * strip + 64, len(sets))):
                bits = load(sets, (panel * squares + square) * WORD_LANES)
                store(target, square * STRIP + (panel & 63) * WORD_LANES, bits)
            _transpose(target, square * STRIP, 64)


@inlined
def _carry_save(units: Any, a: Any, b: Any) -> tuple[Any, Any]:
    """Add three bits in every position, giving the units and the twos."""
    either = bit_xor(a, b)
    return bit_xor(units, either), bit_or(bit_and(a, b), bit_and(units, either))


@kernel
def _add_up(
    source: np.ndarray,
    picks: np.ndarray,
    first: int,
    last: int,
    carries: np.ndarray,
    digits: np.ndarray,
    digit: int,
) -> None:
    """Three binary digits of the sum of the picked vectors, and a vector of carries for each eight."""
    ones = twos = fours = splat(np.uint64(0))
    for at in range(first, last, 8):
        here = np.uint64(at)
        ones, twos_a = _add_two(ones, source, picks, here)
        ones, twos_b = _add_two(ones, source, picks, here + np.uint64(2))
        twos, fours_a = _carry_save(twos, twos_a, twos_b)
        ones, twos_a = _add_two(ones, source, picks, here + np.uint64(4))
        ones, twos_b = _add_two(ones, source, picks, here + np.uint64(6))
        twos, fours_b = _carry_save(twos, twos_a, twos_b)
        fours, eights = _carry_save(fours, fours_a, fours_b)
        store(carries, at - first, eights)
    store(digits, digit * WORD_LANES, ones)
    store(digits, (digit + 1) * WORD_LANES, twos)
    store(digits, (digit + 2) * WORD_LANES, fours)


@inlined
def _add_two(units: Any, source: np.ndarray, picks: np.ndarray, at: np.uint64) -> tuple[Any, Any]:
    return _carry_save(units, load(source, picks[at]), load(source, picks[at + np.uint64(1)]))


@kernel
def _list_picks(
    sets: np.ndarray, pairs: np.ndarray, first: int, blank: int, picks: np.ndarray, ends: np.ndarray
) -> None:
    """For each sample, where its loci's rows are in a strip; padded to eights with a row of zeros."""
    at = np.uint64(0)
    for row in range(1, len(ends)):
        panel, lane = (first + row - 1) >> 3, (first + row - 1) & 7
        for word in range(sets.shape[1]):
            for pair in range(len(pairs)):
                bits = np.int64(sets[panel, word, pairs[pair, 0], lane])
                start = (word * sets.shape[2] + pairs[pair, 1]) * STRIP
                while bits:
                    picks[at] = start + trailing_zeros(bits) * WORD_LANES
                    bits &= bits - 1
                    at += np.uint64(1)
        while at & np.uint64(7):
            picks[at] = blank
            at += np.uint64(1)
        ends[row] = at


@kernel
def _add_counts(
    columns: np.ndarray,
    picks: np.ndarray,
    ends: np.ndarray,
    weights: np.ndarray,
    offsets: np.ndarray,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray],
    totals: np.ndarray,
) -> None:
    carries, in_order, digits = scratch
    zero, start = splat(np.uint64(0)), np.intp(0)
    for strip in range(weights.shape[1]):
        source = columns[strip]
        for row in range(len(totals)):
            weight, offset = weights[row, strip], offsets[row]
            if not weight:
                continue
            _add_up(source, picks, ends[row], ends[row + 1], carries, digits, start)
            left = (ends[row + 1] - ends[row]) // 8
            for digit in range(3, _DIGITS, 3):
                if not left:
                    for unused in range(digit, 16):
                        store(digits, unused * WORD_LANES, zero)
                    break
                for spare in range(left, left + -left % 8):
                    store(carries, spare * WORD_LANES, zero)
                _add_up(carries, in_order, start, left, carries, digits, digit)
                left = (left + 7) // 8 * (left >= 8)
            _transpose(digits, start, start + 16)
            for quarter in range(4):
                target, shift = totals[row, strip * STRIP + 128 * quarter :], np.uint64(16 * quarter)
                for column in range(min(128, len(target))):
                    target[column] += weight * np.int32(digits[column] >> shift & np.uint64(0xFFFF)) + offset


@dataclass(frozen=True, eq=False)
class Overlaps:
    sets: np.ndarray  #: Laid out as planes are: (panels, words, sets, 8), for at most 32,000 loci.
    columns: np.ndarray  #: For each strip of samples, a vector for each locus of each set, then zeros.
    sizes: np.ndarray  #: (samples, sets)

    @classmethod
    def of(cls, sets: np.ndarray) -> Self:
        strips, length = -(-len(sets) // 64), sets.shape[1] * sets.shape[2] * STRIP + WORD_LANES
        columns = aligned_zeros(strips * length, np.uint64).reshape(strips, length)
        _fill_columns(sets, columns)
        sizes = np.bitwise_count(sets).sum(axis=1, dtype=np.int32).swapaxes(1, 2)
        return cls(sets, columns, sizes.reshape(-1, sets.shape[2]))

    def add(
        self,
        pairs: list[tuple[int, int]],
        rows: slice,
        totals: np.ndarray,
        weight: float,
        offsets: np.ndarray | None = None,
    ) -> None:
        """To `totals[i, j]`, add `offsets[i]`, and `weight` for each locus in i's set a and j's set b.

        `pairs` lists (a, b). Without `offsets`, the count must be symmetric, and only
        `totals[i, j] + totals[j, i]` is as described, which takes half the work.
        """
        count, strips = rows.stop - rows.start, np.arange(len(self.columns))
        weights = np.full((count, len(strips)), weight)
        if offsets is None:
            weights *= 1 + np.sign(np.arange(rows.start, rows.stop)[:, None] // STRIP - strips)
        lengths = self.sizes[rows][:, [ours for ours, _ in pairs]].sum(axis=1)
        picks, ends = np.empty(lengths.sum() + 8 * count, np.uint32), np.zeros(count + 1, np.intp)
        _list_picks(self.sets, np.array(pairs), rows.start, self.columns.shape[1] - WORD_LANES, picks, ends)
        room = lengths.max() + 128
        in_order = np.arange(0, room, WORD_LANES, dtype=np.uint32)
        scratch = (aligned_zeros(room, np.uint64), in_order, aligned_zeros(_DIGITS * WORD_LANES, np.uint64))
        offsets = np.zeros(count) if offsets is None else offsets.astype(float)
        _add_counts(self.columns, picks, ends, weights, offsets, scratch, totals)
