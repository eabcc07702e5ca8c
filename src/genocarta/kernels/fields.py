"""Cutting lines of text into fields.

A field is known by its key: its bytes as a number in base 257. That is exact up to seven bytes, and
a 64-bit hash beyond.
"""

import numpy as np

from genocarta.kernels.compile import kernel

NEWLINE, SPACE, ZERO = b"\n 0"
#: As a separator: any run of white space.
WHITE_SPACE = 0
NOT_A_POSITION = -1
_BASE, _ONE, _SPREAD = np.uint64(257), np.uint64(1), np.uint64(0x9E3779B97F4A7C15)


@kernel
def _number_fields(
    text: np.ndarray,
    separator: int,
    slots: np.ndarray,
    keys: np.ndarray,
    spellings: np.ndarray,
    codes: np.ndarray,
    line_ends: np.ndarray,
) -> int:
    start = fields = lines = distinct = spelled = 0
    key = np.uint64(0)
    for at, byte in enumerate(text):
        if (byte > SPACE) if separator == WHITE_SPACE else (byte != separator and byte != NEWLINE):
            key = key * _BASE + np.uint64(byte) + _ONE
            continue
        if at > start or separator != WHITE_SPACE:
            slot = np.int64(key * _SPREAD >> np.uint64(32)) & (len(slots) - 1)
            while slots[slot] and keys[slots[slot] - 1] != key:
                slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                for offset in range(at - start):
                    spellings[spelled + offset] = text[start + offset]
                keys[distinct], spellings[spelled + at - start] = key, NEWLINE
                distinct, spelled = distinct + 1, spelled + at - start + 1
                slots[slot] = distinct
            codes[fields] = slots[slot] - 1
            fields += 1
        if byte == NEWLINE:
            line_ends[lines] = fields
            lines += 1
        start, key = at + 1, np.uint64(0)
    return spelled


def number_fields(lines: bytes, separator: int) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Every field as a position among the distinct ones, the fields in each line, and the distinct ones.

    `lines` ends with a newline.
    """
    size = len(lines)  # Memory that is never written to costs nothing.
    slots, keys = np.zeros(2 << size.bit_length(), np.int32), np.empty(size, np.uint64)
    spellings, codes = np.empty(size, np.uint8), np.empty(size, np.int32)
    ends = np.empty(lines.count(b"\n"), np.int64)
    spelled = _number_fields(np.frombuffer(lines, np.uint8), separator, slots, keys, spellings, codes, ends)
    return (
        codes[: ends[-1]],
        np.diff(ends, prepend=0),
        spellings[:spelled].tobytes().decode().split("\n")[:-1],
    )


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
