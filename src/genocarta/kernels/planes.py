"""Counts over pairs of samples, by population count on bit planes.

Planes are uint64 (panels, words, 3, 8). A panel is eight samples side by side, a word covers 64
loci, and the three planes are: called, the code's low bit, the code's high bit. Where a call
is made, the high bit says "under two copies" and the low bit says "under one".
"""

from typing import Any

import numpy as np

from genocarta.kernels.compile import aligned_zeros, inlined, kernel
from genocarta.kernels.packed import LOW_BITS, TILE_LOCI, fill_tile, new_tile, tile_positions
from genocarta.kernels.vectors import WORD_LANES, add, bit_and, bit_or, bit_xor, load, popcount, splat, store

PLANES = 3
STRIDE = PLANES * WORD_LANES


@kernel
def _fill_planes(
    packed: np.ndarray, rows: np.ndarray, positions: np.ndarray, tiles: np.ndarray, planes: np.ndarray
) -> None:
    one, half = np.uint64(1), np.uint64(32)
    a, b, c, d = tiles[0], tiles[1], tiles[2], tiles[3]
    for word in range(planes.shape[1]):
        for tile in range(4):
            fill_tile(packed, rows, (4 * word + tile) * TILE_LOCI, tiles[tile])
        for sample in range(len(positions)):
            at = np.uint64(positions[sample])
            first = np.uint64(a[at]) | np.uint64(b[at]) << half
            second = np.uint64(c[at]) | np.uint64(d[at]) << half
            low = (first & LOW_BITS) | (second & LOW_BITS) << one
            high = (first >> one & LOW_BITS) | (second & ~LOW_BITS)
            panel, lane = np.uint64(sample >> 3), np.uint64(sample & 7)
            planes[panel, word, 0, lane] = ~low | high
            planes[panel, word, 1, lane] = low
            planes[panel, word, 2, lane] = high


def bit_planes(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray) -> np.ndarray:
    shape = (-(-len(samples) // WORD_LANES), 4 * -(-len(rows) // 256), PLANES, WORD_LANES)
    planes = aligned_zeros(int(np.prod(shape)), np.uint64).reshape(shape)
    _fill_planes(packed, rows, tile_positions(packed, samples), new_tile(packed, 4).reshape(4, -1), planes)
    return planes


def with_codes(planes: np.ndarray, *codes: int) -> np.ndarray:
    """One plane, set where the call has one of these codes."""
    low, high = planes[:, :, 1:2], planes[:, :, 2:]
    chosen = [(low if code & 1 else ~low) & (high if code & 2 else ~high) for code in codes]
    return np.bitwise_or.reduce(chosen)


@kernel
def _count_shared(left: np.ndarray, right: np.ndarray, counts: np.ndarray) -> None:
    stride = right.shape[2] * WORD_LANES
    for panel in range(len(right)):
        theirs = right[panel]
        for row in range(0, len(counts), 4):
            ours, lane = left[row >> 3], row & 7
            a = b = c = d = splat(np.uint64(0))
            for word in range(len(theirs)):
                bits = load(theirs, word * stride)
                a = add(a, popcount(bit_and(bits, splat(ours[word, 0, lane]))))
                b = add(b, popcount(bit_and(bits, splat(ours[word, 0, lane + 1]))))
                c = add(c, popcount(bit_and(bits, splat(ours[word, 0, lane + 2]))))
                d = add(d, popcount(bit_and(bits, splat(ours[word, 0, lane + 3]))))
            store(counts[row], panel * WORD_LANES, a)
            store(counts[row + 1], panel * WORD_LANES, b)
            store(counts[row + 2], panel * WORD_LANES, c)
            store(counts[row + 3], panel * WORD_LANES, d)


def count_shared(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Loci set in the first plane of both samples, for every pair; padded to whole panels."""
    counts = np.empty((len(left) * WORD_LANES, len(right) * WORD_LANES), np.uint64)
    _count_shared(left, right, counts)
    return counts.view(np.int64)


def joint_calls(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Loci called both in `samples[chosen]` and in each sample; shape (chosen, samples)."""
    gap = np.zeros(-len(chosen) % WORD_LANES, np.intp)  # Starts the second set on a panel of its own.
    planes = bit_planes(packed, rows, np.concatenate([samples[chosen], gap, samples]))
    return count_shared(*np.split(planes, [(len(chosen) + len(gap)) // WORD_LANES]))[
        : len(chosen), : len(samples)
    ]


@inlined
def _carry_save(units: Any, a: Any, b: Any) -> tuple[Any, Any]:
    """Add three bits in every position, giving the units and the twos. This is cheaper than counting."""
    either = bit_xor(a, b)
    return bit_xor(units, either), bit_or(bit_and(a, b), bit_and(units, either))


@inlined
def _compare_word(ours: np.ndarray, lane: int, theirs: np.ndarray, word: int, units: Any) -> tuple[Any, ...]:
    """Where both are called, then `units` and the twos after adding the copies by which they differ."""
    both = bit_and(load(theirs, word * STRIDE), splat(ours[word, 0, lane]))
    low = bit_xor(load(theirs, word * STRIDE + WORD_LANES), splat(ours[word, 1, lane]))
    high = bit_xor(load(theirs, word * STRIDE + 2 * WORD_LANES), splat(ours[word, 2, lane]))
    units, twos = _carry_save(units, bit_and(low, both), bit_and(high, both))
    return both, units, twos


@inlined
def _doubled_plus(count: Any, bits: Any) -> Any:
    return add(add(count, count), popcount(bits))


@kernel
def _add_mismatches(planes: np.ndarray, first: int, totals: np.ndarray, counts: np.ndarray) -> None:
    zero = splat(np.uint64(0))
    for panel in range(-(-totals.shape[2] // WORD_LANES)):
        theirs, start = planes[panel], panel * WORD_LANES
        for row in range(max(0, start - first), totals.shape[1]):
            ours, lane = planes[(first + row) >> 3], (first + row) & 7
            ones = twos = fours = eights = both_ones = both_twos = both_fours = zero
            for word in range(0, len(theirs), 4):
                both_a, ones, twos_a = _compare_word(ours, lane, theirs, word, ones)
                both_b, ones, twos_b = _compare_word(ours, lane, theirs, word + 1, ones)
                twos, fours_a = _carry_save(twos, twos_a, twos_b)
                both_ones, both_twos_a = _carry_save(both_ones, both_a, both_b)
                both_a, ones, twos_a = _compare_word(ours, lane, theirs, word + 2, ones)
                both_b, ones, twos_b = _compare_word(ours, lane, theirs, word + 3, ones)
                twos, fours_b = _carry_save(twos, twos_a, twos_b)
                both_ones, both_twos_b = _carry_save(both_ones, both_a, both_b)
                fours, carried = _carry_save(fours, fours_a, fours_b)
                both_twos, both_carried = _carry_save(both_twos, both_twos_a, both_twos_b)
                eights, both_fours = add(eights, popcount(carried)), add(both_fours, popcount(both_carried))
            store(counts, 0, _doubled_plus(_doubled_plus(both_fours, both_twos), both_ones))
            store(counts, WORD_LANES, _doubled_plus(_doubled_plus(_doubled_plus(eights, fours), twos), ones))
            for other in range(min(WORD_LANES, totals.shape[2] - start)):
                totals[0, row, start + other] += np.int64(counts[other])
                totals[1, row, start + other] += np.int64(counts[WORD_LANES + other]) / 2


def add_mismatches(planes: np.ndarray, rows: slice, totals: np.ndarray) -> None:
    """Add loci called in both, and half the copies that differ, to the lower triangle of `totals`."""
    _add_mismatches(planes, rows.start, totals, np.empty(2 * WORD_LANES, np.uint64))
