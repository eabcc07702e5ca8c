"""Sums over 2-bit calls that never expand them.

`packed` is uint8 (loci, ceil(samples / 4)) in .bed coding: 0 is two copies of the counted allele,
1 is missing, 2 is one copy and 3 is none. `rows` picks loci and `samples` picks samples. `values`
is float32 (len(rows), 4): what each code stands for at each locus.

A *tile* is 16 loci transposed, so that one 32-bit word holds one sample's 16 calls.
"""

import numpy as np

from genocarta.kernels.compile import aligned_zeros, inlined, kernel
from genocarta.kernels.vectors import FLOAT_LANES, add, load, multiply, popcount, splat, store

TILE_LOCI = 16
MISSING = 1
LOW_BITS = np.uint64(0x5555555555555555)
# Each table has a row per byte value. The spare rows keep the tables' busiest rows out of one cache set.
TABLE = (256 + 11) * FLOAT_LANES


def new_tile(packed: np.ndarray, count: int = 1) -> np.ndarray:
    return aligned_zeros(count * TILE_LOCI * -(-packed.shape[1] // 4), np.uint32)


def tile_positions(packed: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Where each sample's word lies in a tile."""
    return samples % 16 * -(-packed.shape[1] // 4) + samples // 16


@kernel
def fill_tile(packed: np.ndarray, rows: np.ndarray, first: int, tile: np.ndarray) -> None:
    """Transpose the loci `rows[first : first + 16]`. Loci past the end read as missing."""
    width = len(tile) // TILE_LOCI
    raw = tile.view(np.uint8)
    for locus in range(TILE_LOCI):
        target = raw[4 * width * locus :]
        if first + locus < len(rows):
            source = packed[rows[first + locus]]
            for byte in range(len(source)):
                target[byte] = source[byte]
        else:
            for byte in range(4 * width):
                target[byte] = 0x55
    for step, bits in ((8, 0x0000FFFF), (4, 0x00FF00FF), (2, 0x0F0F0F0F), (1, 0x33333333)):
        shift, mask = np.uint32(2 * step & 31), np.uint32(bits)
        for start in range(0, TILE_LOCI, 2 * step):
            upper, lower = tile[start * width :], tile[(start + step) * width :]
            for word in range(step * width):
                swap = np.uint32((np.uint32(upper[word] >> shift) ^ lower[word]) & mask)
                lower[word] ^= swap
                upper[word] ^= np.uint32(swap << shift)


@kernel
def _count_codes(
    packed: np.ndarray, rows: np.ndarray, chosen: np.ndarray, words: np.ndarray, counts: np.ndarray
) -> None:
    raw = words.view(np.uint8)
    for locus in range(len(rows)):
        source = packed[rows[locus]]
        for byte in range(len(source)):
            raw[byte] = source[byte]
        lows = highs = boths = np.uint64(0)
        for word in range(len(words)):
            low, high = words[word] & chosen[word], (words[word] >> np.uint64(1)) & chosen[word]
            lows += popcount(low)
            highs += popcount(high)
            boths += popcount(low & high)
        counts[1, locus], counts[2, locus], counts[3, locus] = lows - boths, highs - boths, boths


def count_codes(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """How many of the samples have each code; shape (4, loci)."""
    bits = np.zeros(64 * -(-packed.shape[1] // 8), bool)
    bits[2 * samples] = True
    chosen = np.packbits(bits, bitorder="little").view(np.uint64)
    counts = np.zeros((4, len(rows)), np.int64)
    _count_codes(packed, rows, chosen, np.zeros_like(chosen), counts)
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
    totals: np.ndarray,
) -> None:
    words = np.empty(len(positions), np.uint32)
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
    _pool(packed, rows, tile_positions(packed, samples[order]), bounds, new_tile(packed), totals)
    return totals


@kernel
def _expand(
    packed: np.ndarray, rows: np.ndarray, samples: np.ndarray, values: np.ndarray, dense: np.ndarray
) -> None:
    for locus in range(len(rows)):
        source, meaning, target = packed[rows[locus]], values[locus], dense[locus]
        for column in range(len(samples)):
            sample = np.uint32(samples[column])
            byte = source[np.uint32(sample >> 2)]
            target[column] = meaning[np.uint32(byte >> 2 * (sample & 3) & 3)]


def expand(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The value of every call; shape (loci, samples)."""
    dense = np.empty((len(rows), len(samples)), np.float32)
    _expand(packed, rows, samples, values, dense)
    return dense


def _whole_tiles(values: np.ndarray) -> np.ndarray:
    padded = np.zeros((-(-len(values) // TILE_LOCI) * TILE_LOCI, 4), np.float32)
    padded[: len(values)] = values
    return padded


@kernel
def _sum_values(
    packed: np.ndarray, rows: np.ndarray, values: np.ndarray, tile: np.ndarray, sums: np.ndarray
) -> None:
    for first in range(0, len(rows), TILE_LOCI):
        fill_tile(packed, rows, first, tile)
        for locus in range(TILE_LOCI):
            meaning = values[first + locus]
            two, missing, one, none = meaning[0], meaning[1], meaning[2], meaning[3]
            low_bit, high_bit = np.uint32(1 << 2 * locus), np.uint32(2 << 2 * locus)
            for position in range(len(tile)):
                low, high = np.uint32(tile[position] & low_bit), np.uint32(tile[position] & high_bit)
                sums[position] += (none if low else one) if high else (missing if low else two)


def sum_values(packed: np.ndarray, rows: np.ndarray, samples: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each sample's total over the loci."""
    tile = new_tile(packed)
    sums = aligned_zeros(len(tile), np.float32)
    _sum_values(packed, rows, _whole_tiles(values), tile, sums)
    return sums[tile_positions(packed, samples)]


@inlined
def _table_rows(word: np.uint32) -> tuple[np.int64, ...]:
    bits = np.int64(word)
    return (
        (bits & 255) * FLOAT_LANES,
        (bits >> 8 & 255) * FLOAT_LANES + TABLE,
        (bits >> 16 & 255) * FLOAT_LANES + 2 * TABLE,
        (bits >> 24) * FLOAT_LANES + 3 * TABLE,
    )


@kernel
def _sums_to_products(table: np.ndarray, values: np.ndarray, halves: np.ndarray) -> None:
    """Turn one table of bucket sums into what its four loci add to a sample with each byte.

    `halves` has a row for each value of the low nibble, then for each of the high nibble.
    """
    zero = splat(np.float32(0))
    for low in range(16):
        total = zero
        for high in range(16):
            total = add(total, load(table, (16 * high + low) * FLOAT_LANES))
        store(halves, low * FLOAT_LANES, total)
    for high in range(16):
        total = zero
        for low in range(16):
            total = add(total, load(table, (16 * high + low) * FLOAT_LANES))
        store(halves, (16 + high) * FLOAT_LANES, total)
    for half in range(2):
        first, second = values[2 * half], values[2 * half + 1]
        first_loading = second_loading = zero
        for nibble in range(16):
            total = load(halves, (16 * half + nibble) * FLOAT_LANES)
            first_loading = add(first_loading, multiply(total, splat(first[nibble & 3])))
            second_loading = add(second_loading, multiply(total, splat(second[nibble >> 2])))
        for nibble in range(16):
            from_first = multiply(first_loading, splat(first[nibble & 3]))
            from_second = multiply(second_loading, splat(second[nibble >> 2]))
            store(halves, (16 * half + nibble) * FLOAT_LANES, add(from_first, from_second))
    for high in range(16):
        from_high = load(halves, (16 + high) * FLOAT_LANES)
        for low in range(16):
            store(table, (16 * high + low) * FLOAT_LANES, add(from_high, load(halves, low * FLOAT_LANES)))


@kernel
def _gram_times(
    packed: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    vectors: np.ndarray,
    tile: np.ndarray,
    tables: np.ndarray,
    product: np.ndarray,
) -> None:
    zero = splat(np.float32(0))
    for first in range(0, len(rows), TILE_LOCI):
        fill_tile(packed, rows, first, tile)
        for offset in range(0, 4 * TABLE, FLOAT_LANES):
            store(tables, offset, zero)
        for position in range(len(tile)):
            a, b, c, d = _table_rows(tile[position])
            row = load(vectors, position * FLOAT_LANES)
            # Loading all four before any store lets the processor overlap them.
            at_a, at_b, at_c, at_d = load(tables, a), load(tables, b), load(tables, c), load(tables, d)
            store(tables, a, add(at_a, row))
            store(tables, b, add(at_b, row))
            store(tables, c, add(at_c, row))
            store(tables, d, add(at_d, row))
        for table in range(4):
            _sums_to_products(tables[table * TABLE :], values[first + 4 * table :], tables[4 * TABLE :])
        for position in range(len(tile)):
            a, b, c, d = _table_rows(tile[position])
            row = add(add(load(tables, a), load(tables, b)), add(load(tables, c), load(tables, d)))
            store(product, position * FLOAT_LANES, add(load(product, position * FLOAT_LANES), row))


def gram_times(
    packed: np.ndarray, rows: np.ndarray, samples: np.ndarray, values: np.ndarray, vectors: np.ndarray
) -> np.ndarray:
    """Z Z' `vectors`, where Z (samples, loci) holds the values and `vectors` is (samples, 16).

    A byte holds four calls of one sample, so Z' `vectors` is a sum of rows into 256 buckets, and Z
    times the result is a look-up in a table of 256 rows.
    """
    tile = new_tile(packed)
    positions = tile_positions(packed, samples)
    spread, product = (aligned_zeros(len(tile) * FLOAT_LANES, np.float32) for _ in range(2))
    spread.reshape(-1, FLOAT_LANES)[positions] = vectors
    tables = aligned_zeros(4 * TABLE + 32 * FLOAT_LANES, np.float32)
    _gram_times(packed, rows, _whole_tiles(values), spread, tile, tables, product)
    return product.reshape(-1, FLOAT_LANES).take(positions, axis=0)
