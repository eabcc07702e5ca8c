"""Numbering the cells of lines of text.

A field is known by its key: its bytes as a number in base 257. That is exact up to seven bytes, and
a 64-bit hash beyond.
"""

import numpy as np

from genocarta.kernels.compile import kernel

NEWLINE, SPACE = b"\n "
#: As a separator: any run of white space.
WHITE_SPACE = 0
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
