"""Cutting lines of text into fields.

A field is known by its key: its bytes as a number in base 257. That is exact up to seven bytes, and
a 64-bit hash beyond.
"""

import numpy as np

from genocarta.kernels.compile import kernel

NEWLINE, SPACE, ZERO = b"\n 0"
NOT_A_POSITION = -1
_BASE, _ONE = np.uint64(257), np.uint64(1)


@kernel
def _index_lines(
    text: np.ndarray,
    position_field: int,
    row_of_field: np.ndarray,
    keys: np.ndarray,
    starts: np.ndarray,
    widths: np.ndarray,
    positions: np.ndarray,
) -> None:
    at = 0
    for line in range(len(widths)):
        starts[line], field = at, 0
        while text[at] != NEWLINE:
            if text[at] <= SPACE:
                at += 1
                continue
            if field == position_field:
                value = 0
                while text[at] > SPACE:
                    digit = int(np.int64(text[at])) - ZERO
                    plain = 0 <= digit <= 9 and 0 <= value < 1 << 53
                    value = 10 * value + digit if plain else NOT_A_POSITION
                    at += 1
                positions[line] = value
            else:
                key = np.uint64(0)
                while text[at] > SPACE:
                    key = key * _BASE + np.uint64(text[at]) + _ONE
                    at += 1
                if field < len(row_of_field) and row_of_field[field] >= 0:
                    keys[row_of_field[field], line] = key
            field += 1
        widths[line] = field
        at += 1
    starts[len(widths)] = at


def index_lines(
    lines: bytes, position_field: int, keyed: list[int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Where lines start (and the last ends), their fields, their positions, and a row of keys per `keyed`.

    `lines` ends with a newline, and white space divides its fields.
    """
    text = np.frombuffer(lines, np.uint8)
    count = np.count_nonzero(text == NEWLINE)
    row_of_field = np.full(max(keyed) + 1, -1)
    row_of_field[keyed] = range(len(keyed))
    keys, starts = np.zeros((len(keyed), count), np.uint64), np.empty(count + 1, np.int64)
    widths, positions = np.empty(count, np.int64), np.zeros(count, np.int64)
    _index_lines(text, position_field, row_of_field, keys, starts, widths, positions)
    return starts, widths, positions, keys
