"""Sums over 2-bit calls that never expand them.

`packed` is uint8 (loci, ceil(samples / 4)) in .bed coding: 0 is two copies of the counted allele,
1 is missing, 2 is one copy and 3 is none. `rows` picks loci and `samples` picks samples. `values`
is float32 (len(rows), 4): what each code stands for at each locus.
"""

from typing import Any

import numpy as np

from genocarta.kernels.compile import aligned_zeros, inlined, kernel
from genocarta.kernels.tiles import TILE_LOCI, fill_tile, new_tile, tile_positions, whole_tiles
from genocarta.kernels.vectors import (
    FLOAT_LANES,
    VECTOR_BYTES,
    WORD_LANES,
    add,
    bit_and,
    lane_sum,
    load,
    load_as_uint64,
    popcount,
    shift_right,
    splat,
    store,
    where,
)

MISSING = 1
_EACH_LOW_BIT = 1 << np.arange(0, 32, 2, dtype=np.uint32)


@kernel
def _count_codes(packed: np.ndarray, rows: np.ndarray, chosen: np.ndarray, counts: np.ndarray) -> None:
    one = splat(np.uint64(1))
    for locus in range(len(rows)):
        lows = highs = boths = splat(np.uint64(0))
        for word in range(0, len(chosen), WORD_LANES):
            calls, mask = load_as_uint64(packed, rows[locus] * packed.shape[1] + 8 * word), load(chosen, word)
            low, high = bit_and(calls, mask), bit_and(shift_right(calls, one), mask)
            lows, highs = add(lows, popcount(low)), add(highs, popcount(high))
            boths = add(boths, popcount(bit_and(low, high)))
        both = lane_sum(boths)
        counts[1, locus], counts[2, locus] = lane_sum(lows) - both, lane_sum(highs) - both
        counts[3, locus] = both


def _sample_mask(packed: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """The low bit of each of these samples' calls in a row, as uint64 words that fill whole vectors."""
    bits = np.zeros(8 * VECTOR_BYTES * -(-packed.shape[1] // VECTOR_BYTES), bool)
    bits[2 * samples] = True
    return np.packbits(bits, bitorder="little").view(np.uint64)


def count_codes(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """How many of the samples have each code; shape (4, loci)."""
    counts = np.zeros((4, len(rows)), np.int64)
    _count_codes(packed, rows, _sample_mask(packed, samples), counts)
    counts[0] = len(samples) - counts.sum(axis=0)
    return counts


@kernel
def _count_calls(packed: np.ndarray, rows: np.ndarray, tile: np.ndarray, calls: np.ndarray) -> None:
    for first in range(0, len(rows), TILE_LOCI):
        fill_tile(packed, rows, first, tile)
        for position in range(len(tile)):
            word = tile[position]
            calls[position] += popcount(np.uint32((~word | word >> 1) & 0x55555555))


def count_calls(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Loci called in each sample."""
    tile = new_tile(packed)
    calls = np.zeros_like(tile)
    _count_calls(packed, rows, tile, calls)
    return calls[tile_positions(packed, samples)]


@kernel
def _pool(
    packed: np.ndarray,
    rows: np.ndarray,
    positions: np.ndarray,
    bounds: np.ndarray,
    tile: np.ndarray,
    words: np.ndarray,
    totals: np.ndarray,
) -> None:
    for first in range(0, len(rows), TILE_LOCI):
        fill_tile(packed, rows, first, tile)
        for sample in range(len(positions)):
            words[sample] = tile[positions[sample]]
        for group in range(len(bounds) - 1):
            members = words[bounds[group] : bounds[group + 1]]
            for locus in range(min(TILE_LOCI, len(rows) - first)):
                counted = called = np.uint32(0)
                for member in range(len(members)):
                    twice_code = np.uint32(members[member] >> 2 * locus & 3) << 1
                    # Each constant is four two-bit answers, one for each code.
                    counted = np.uint32(counted + (0b00_01_00_10 >> twice_code & 3))
                    called = np.uint32(called + (0b10_10_00_10 >> twice_code & 3))
                totals[0, first + locus, group], totals[1, first + locus, group] = counted, called


def pool(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each group's copies of the counted allele, and its copies called; shape (2, loci, groups)."""
    order = np.argsort(labels)
    bounds = np.searchsorted(labels[order], np.arange(labels.max() + 2))
    totals = np.empty((2, len(rows), len(bounds) - 1), np.float32)
    positions, words = tile_positions(packed, samples[order]), np.empty(len(samples), np.uint32)
    _pool(packed, rows, positions, bounds, new_tile(packed), words, totals)
    return totals


@inlined
def _meaning_of(words: Any, low_bits: Any, meaning: np.ndarray) -> Any:
    """In each lane, the value of the code that starts at the bit set in `low_bits`."""
    low, high = bit_and(words, low_bits), bit_and(words, add(low_bits, low_bits))
    if_high = where(low, splat(meaning[3]), splat(meaning[2]))
    return where(high, if_high, where(low, splat(meaning[1]), splat(meaning[0])))


@inlined
def _sixteen_calls(source: np.ndarray, samples: np.ndarray, first: int, adjacent: bool) -> np.uint32:
    word = np.int64(0)
    if adjacent:
        start = np.uint64(samples[first]) >> np.uint64(2)
        for byte in range(4):
            word |= np.int64(source[start + np.uint64(byte)]) << 8 * byte
        word |= np.int64(source[np.uint64(samples[first] + 15 >> 2)]) << 32
        return np.uint32(word >> 2 * (samples[first] & 3))
    for lane in range(FLOAT_LANES):
        sample = samples[np.uint64(first + lane)]
        word |= (np.int64(source[np.uint64(sample >> 2)]) >> 2 * (sample & 3) & 3) << 2 * lane
    return np.uint32(word)


@kernel
def _expand(
    packed: np.ndarray,
    rows: np.ndarray,
    samples: np.ndarray,
    adjacent: np.ndarray,
    values: np.ndarray,
    count: int,
    dense: np.ndarray,
) -> None:
    """Each row's last vector spills into the next row."""
    low_bits = load(_EACH_LOW_BIT, 0)
    for locus in range(len(rows)):
        source, meaning = packed[rows[locus]], values[locus]
        for group in range(len(adjacent)):
            word = _sixteen_calls(source, samples, group * FLOAT_LANES, adjacent[group])
            store(dense, locus * count + group * FLOAT_LANES, _meaning_of(splat(word), low_bits, meaning))


def expand(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The value of every call; shape (loci, samples)."""
    count, size = len(samples), len(rows) * len(samples)
    padded = np.zeros(-(-count // FLOAT_LANES) * FLOAT_LANES, np.intp)
    padded[:count] = samples
    adjacent = (np.diff(padded.reshape(-1, FLOAT_LANES)) == 1).all(axis=1)
    dense = np.empty(size + FLOAT_LANES, np.float32)
    _expand(packed, rows, padded, adjacent, values, count, dense)
    return dense[:size].reshape(len(rows), count)


@kernel
def _sum_values(
    packed: np.ndarray, rows: np.ndarray, values: np.ndarray, tile: np.ndarray, sums: np.ndarray
) -> None:
    for first in range(0, len(rows), TILE_LOCI):
        fill_tile(packed, rows, first, tile)
        meanings = values[first : first + TILE_LOCI]
        for start in range(0, len(tile), FLOAT_LANES):
            words, total = load(tile, start), load(sums, start)
            for locus in range(TILE_LOCI):
                total = add(total, _meaning_of(words, splat(np.uint32(1 << 2 * locus)), meanings[locus]))
            store(sums, start, total)


def sum_values(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each sample's total over the loci."""
    tile = new_tile(packed)
    sums = aligned_zeros(len(tile), np.float32)
    _sum_values(packed, rows, whole_tiles(values), tile, sums)
    return sums[tile_positions(packed, samples)]
