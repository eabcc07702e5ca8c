"""Each locus's sum of products with some vectors, from 2-bit calls laid out as in `packed`."""

import numpy as np

from genocarta.kernels.compile import aligned_zeros, kernel
from genocarta.kernels.packed import TABLE, TILE_LOCI, fill_tile, new_tile, tile_positions
from genocarta.kernels.vectors import FLOAT_LANES, add, load, multiply, splat, store


@kernel
def _transposed_times(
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
        for offset in range(0, len(tables), FLOAT_LANES):
            store(tables, offset, zero)
        for position in range(len(tile)):
            word, row = np.int64(tile[position]), load(vectors, position * FLOAT_LANES)
            for byte in range(4):
                bucket = byte * TABLE + (word >> 8 * byte & 255) * FLOAT_LANES
                store(tables, bucket, add(load(tables, bucket), row))
        for pair in range(0, TILE_LOCI, 2):  # Two loci share a nibble.
            start, own, other = pair // 4 * TABLE, FLOAT_LANES, 16 * FLOAT_LANES
            if pair & 2:
                own, other = other, own
            even = odd = zero
            for nibble in range(16):
                total = zero
                for rest in range(16):
                    total = add(total, load(tables, start + nibble * own + rest * other))
                even = add(even, multiply(total, splat(values[first + pair, nibble & 3])))
                odd = add(odd, multiply(total, splat(values[first + pair + 1, nibble >> 2])))
            store(product, (first + pair) * FLOAT_LANES, even)
            store(product, (first + pair + 1) * FLOAT_LANES, odd)


def transposed_times(
    packed: np.ndarray, rows: np.ndarray, samples: np.ndarray, values: np.ndarray, vectors: np.ndarray
) -> np.ndarray:
    """Z' `vectors`, where Z (samples, loci) holds the values and `vectors` is (samples, 16)."""
    tile, values = new_tile(packed), np.pad(values, ((0, -len(rows) % TILE_LOCI), (0, 0)))
    spread, product, tables = (
        aligned_zeros(size, np.float32) for size in (len(tile) * FLOAT_LANES, 4 * values.size, 4 * TABLE)
    )
    spread.reshape(-1, FLOAT_LANES)[tile_positions(packed, samples)] = vectors
    _transposed_times(packed, rows, values, spread, tile, tables, product)
    return product.reshape(-1, FLOAT_LANES)[: len(rows)]
