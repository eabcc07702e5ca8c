"""Counts over pairs of samples, by population count on bit planes.

Planes are uint64 (panels, words, 3, 8). A panel is eight samples side by side, a word covers 64
loci, and the three planes are: called, the code's low bit, the code's high bit. Where a call
is made, the high bit says "under two copies" and the low bit says "under one".
"""

import numpy as np

from genocarta.kernels.compile import aligned_zeros, kernel
from genocarta.kernels.packed import count_codes
from genocarta.kernels.tiles import TILE_LOCI, fill_tile, new_tile, tile_positions
from genocarta.kernels.vectors import WORD_LANES, add, bit_and, load, popcount, splat, store

PLANES = 3
LOW_BITS = np.uint64(0x5555555555555555)
UNCALLED, CARRIER, HOMOZYGOTE = range(PLANES)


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
    shape = (-(-len(samples) // WORD_LANES), -(-len(rows) // 64), PLANES, WORD_LANES)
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


@kernel
def _to_minor_sets(planes: np.ndarray, flipped: np.ndarray) -> None:
    for panel in range(len(planes)):
        for word in range(planes.shape[1]):
            flip = flipped[word]
            for lane in range(WORD_LANES):
                called, low = planes[panel, word, 0, lane], planes[panel, word, 1, lane]
                high = planes[panel, word, 2, lane]
                planes[panel, word, UNCALLED, lane] = ~called
                planes[panel, word, CARRIER, lane] = called & ((~low & flip) | (high & ~flip))
                planes[panel, word, HOMOZYGOTE, lane] = called & ((~high & flip) | (low & ~flip))


def minor_sets(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Planes of the loci at which a sample is UNCALLED, or a CARRIER or HOMOZYGOTE of the rarer allele."""
    planes = bit_planes(packed, rows, samples)
    two, _, _, none = count_codes(packed, rows, samples)
    counted_is_rarer = np.pad(two < none, (0, -len(rows) % 64))
    in_bit_order = counted_is_rarer.reshape(-1, 2, 32).swapaxes(1, 2).ravel()
    _to_minor_sets(planes, np.packbits(in_bit_order, bitorder="little").view(np.uint64))
    return planes
