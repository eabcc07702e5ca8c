"""Tiles: 16 loci of 2-bit calls, transposed so that one 32-bit word holds one sample's 16 calls.

Calls are laid out as in `packed`. Words that belong to no sample hold anything.
"""

from typing import Any

import numpy as np

from genocarta.kernels.compile import aligned_zeros, inlined, kernel
from genocarta.kernels.vectors import (
    FLOAT_LANES,
    bit_and,
    bit_xor,
    load_as_uint32,
    shift_left,
    shift_right,
    splat,
    store,
)

TILE_LOCI = 16


def _width(packed: np.ndarray) -> int:
    return max(FLOAT_LANES, -(-packed.shape[1] // 4))


def new_tile(packed: np.ndarray, count: int = 1) -> np.ndarray:
    return aligned_zeros(count * TILE_LOCI * _width(packed), np.uint32)


def tile_positions(packed: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Where each sample's word lies in a tile."""
    return samples % 16 * _width(packed) + samples // 16


def whole_tiles(values: np.ndarray) -> np.ndarray:
    """With rows of zeros to fill the last tile."""
    padded = np.zeros((-(-len(values) // TILE_LOCI) * TILE_LOCI, 4), np.float32)
    padded[: len(values)] = values
    return padded


@inlined
def _swapped(upper: Any, lower: Any, bits: int) -> tuple[Any, Any]:
    """In each run of twice `bits`, the high half of `upper` changes places with the low half of `lower`."""
    shift, low_halves = splat(np.uint32(bits)), splat(np.uint32(0xFFFFFFFF // ((1 << bits) + 1)))
    change = bit_and(bit_xor(shift_right(upper, shift), lower), low_halves)
    return bit_xor(upper, shift_left(change, shift)), bit_xor(lower, change)


@inlined
def _transposed(four: tuple[Any, ...], bits: int) -> tuple[Any, ...]:
    """Four rows as 4 x 4 matrices with entries of this many `bits`."""
    (a, c), (b, d) = _swapped(four[0], four[2], 2 * bits), _swapped(four[1], four[3], 2 * bits)
    (a, b), (c, d) = _swapped(a, b, bits), _swapped(c, d, bits)
    return a, b, c, d


@inlined
def _words(packed: np.ndarray, rows: np.ndarray, locus: int, word: int) -> Any:
    if locus >= len(rows):
        return splat(np.uint32(0x55555555))
    return load_as_uint32(packed, rows[locus] * packed.shape[1] + 4 * word)


@inlined
def _every_fourth(packed: np.ndarray, rows: np.ndarray, first: int, word: int) -> tuple[Any, ...]:
    a, b = _words(packed, rows, first, word), _words(packed, rows, first + 4, word)
    c, d = _words(packed, rows, first + 8, word), _words(packed, rows, first + 12, word)
    return _transposed((a, b, c, d), 8)


@inlined
def _store_four(tile: np.ndarray, start: int, width: int, four: tuple[Any, ...]) -> None:
    a, b, c, d = _transposed(four, 2)
    store(tile, start, a)
    store(tile, start + width, b)
    store(tile, start + 2 * width, c)
    store(tile, start + 3 * width, d)


@kernel
def fill_tile(packed: np.ndarray, rows: np.ndarray, first: int, tile: np.ndarray) -> None:
    """Transpose the loci `rows[first : first + 16]`. Loci past the end read as missing."""
    width = len(tile) // TILE_LOCI
    for start in range(0, width, FLOAT_LANES):
        word = min(start, width - FLOAT_LANES)  # The last vector overlaps the one before it.
        a, b = _every_fourth(packed, rows, first, word), _every_fourth(packed, rows, first + 1, word)
        c, d = _every_fourth(packed, rows, first + 2, word), _every_fourth(packed, rows, first + 3, word)
        _store_four(tile, word, width, (a[0], b[0], c[0], d[0]))
        _store_four(tile, word + 4 * width, width, (a[1], b[1], c[1], d[1]))
        _store_four(tile, word + 8 * width, width, (a[2], b[2], c[2], d[2]))
        _store_four(tile, word + 12 * width, width, (a[3], b[3], c[3], d[3]))
