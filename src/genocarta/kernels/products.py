"""Products of vectors with Z (samples, loci), the values of 2-bit calls laid out as in `packed`.

A byte of a tile holds four calls of one sample, so Z' times vectors is a sum of their rows into 256
buckets, and Z times the result is a look-up in a table of 256 rows.
"""

import numpy as np

from genocarta.kernels.compile import aligned_zeros, inlined, kernel
from genocarta.kernels.tiles import TILE_LOCI, fill_tile, new_tile, tile_positions, whole_tiles
from genocarta.kernels.vectors import FLOAT_LANES, add, load, multiply, splat, store

# Each table has a row per byte value. The spare rows keep the tables' busiest rows out of one cache set.
TABLE = (256 + 11) * FLOAT_LANES


@inlined
def _table_rows(word: np.uint32) -> tuple[np.int64, ...]:
    bits = np.int64(word)
    return (
        (bits & 255) * FLOAT_LANES,
        (bits >> 8 & 255) * FLOAT_LANES + TABLE,
        (bits >> 16 & 255) * FLOAT_LANES + 2 * TABLE,
        (bits >> 24) * FLOAT_LANES + 3 * TABLE,
    )


@inlined
def _fill_buckets(tile: np.ndarray, vectors: np.ndarray, tables: np.ndarray) -> None:
    for offset in range(0, len(tables), FLOAT_LANES):
        store(tables, offset, splat(np.float32(0)))
    for position in range(len(tile)):
        a, b, c, d = _table_rows(tile[position])
        row = load(vectors, position * FLOAT_LANES)
        # Loading all four before any store lets the processor overlap them.
        at_a, at_b, at_c, at_d = load(tables, a), load(tables, b), load(tables, c), load(tables, d)
        store(tables, a, add(at_a, row))
        store(tables, b, add(at_b, row))
        store(tables, c, add(at_c, row))
        store(tables, d, add(at_d, row))


@inlined
def _sum_buckets(tables: np.ndarray, values: np.ndarray, loadings: np.ndarray) -> None:
    """A row of `loadings` for each locus of the tile."""
    zero = splat(np.float32(0))
    for pair in range(0, TILE_LOCI, 2):  # Two loci share a nibble.
        start = pair // 4 * TABLE
        own, other = (16 * FLOAT_LANES, FLOAT_LANES) if pair & 2 else (FLOAT_LANES, 16 * FLOAT_LANES)
        even = odd = zero
        for nibble in range(16):
            total = zero
            for rest in range(16):
                total = add(total, load(tables, start + nibble * own + rest * other))
            even = add(even, multiply(total, splat(values[pair, nibble & 3])))
            odd = add(odd, multiply(total, splat(values[pair + 1, nibble >> 2])))
        store(loadings, pair * FLOAT_LANES, even)
        store(loadings, (pair + 1) * FLOAT_LANES, odd)


@inlined
def _of_nibble(values: np.ndarray, loadings: np.ndarray, pair: int, nibble: int) -> object:
    even = multiply(load(loadings, pair * FLOAT_LANES), splat(values[pair, nibble & 3]))
    return add(even, multiply(load(loadings, (pair + 1) * FLOAT_LANES), splat(values[pair + 1, nibble >> 2])))


@inlined
def _fill_tables(values: np.ndarray, loadings: np.ndarray, tables: np.ndarray) -> None:
    """What each four loci add to a sample with each byte."""
    for table in range(4):
        start = table * TABLE
        for low in range(16):
            store(tables, start + low * FLOAT_LANES, _of_nibble(values, loadings, 4 * table, low))
        for high in range(15, -1, -1):  # The first row is read until last.
            from_high = _of_nibble(values, loadings, 4 * table + 2, high)
            for low in range(16):
                from_low = load(tables, start + low * FLOAT_LANES)
                store(tables, start + (16 * high + low) * FLOAT_LANES, add(from_high, from_low))


@kernel
def _sweep(
    packed: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    vectors: np.ndarray,
    tile: np.ndarray,
    tables: np.ndarray,
    loadings: np.ndarray,
    product: np.ndarray,
) -> None:
    """With a `product` to add to, `loadings` holds one tile's at a time. With an empty one it gets all."""
    for first in range(0, len(rows), TILE_LOCI):
        fill_tile(packed, rows, first, tile)
        _fill_buckets(tile, vectors, tables)
        _sum_buckets(tables, values[first:], loadings[0 if len(product) else first * FLOAT_LANES :])
        if len(product):
            _fill_tables(values[first:], loadings, tables)
            for position in range(len(tile)):
                a, b, c, d = _table_rows(tile[position])
                row = add(add(load(tables, a), load(tables, b)), add(load(tables, c), load(tables, d)))
                store(product, position * FLOAT_LANES, add(load(product, position * FLOAT_LANES), row))


def times(
    packed: np.ndarray,
    rows: np.ndarray,
    samples: np.ndarray,
    values: np.ndarray,
    vectors: np.ndarray,
    *,
    gram: bool,
) -> np.ndarray:
    """Z Z' `vectors` if `gram`, and otherwise Z' `vectors`, which are (samples, 16)."""
    tile, positions, values = new_tile(packed), tile_positions(packed, samples), whole_tiles(values)
    spread, loadings, product = (
        aligned_zeros(count * FLOAT_LANES, np.float32).reshape(count, FLOAT_LANES)
        for count in (len(tile), TILE_LOCI if gram else len(values), len(tile) * gram)
    )
    spread[positions] = vectors
    tables = aligned_zeros(4 * TABLE, np.float32)
    _sweep(packed, rows, values, spread.ravel(), tile, tables, loadings.ravel(), product.ravel())
    return product.take(positions, axis=0) if gram else loadings[: len(rows)]
