"""Cutting lines of text into cells, and numbering the distinct ones.

A cell is known by a key: up to seven bytes are their own, and more are hashed to 64 bits.
"""

import numpy as np

from genocarta.kernels.compile import kernel
from genocarta.kernels.vectors import VECTOR_BYTES, bit_and, equal_lanes, load, splat, trailing_zeros

NEWLINE, SPACE = b"\n "
#: As a separator: any run of white space.
WHITE_SPACE = 0
_SPREAD, _HASHED = np.uint64(0x9E3779B97F4A7C15), np.uint64(1 << 63)
_NONE, _ONE, _EIGHT, _HALF = map(np.uint64, (0, 1, 8, 32))
_ODD_BYTES = ~0x5555555555555555
_FIRST_SLOTS = 1 << 12
# Cells of the tally.
_SPELLED, _LABELLED = range(2)


@kernel
def _number_cells(
    text: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    separator: int,
    n_labels: int,
    slots: np.ndarray,
    keys: np.ndarray,
    letters: np.ndarray,
    spellings: np.ndarray,
    labels: np.ndarray,
    codes: np.ndarray,
    ends: np.ndarray,
    tally: np.ndarray,
) -> bool:
    """False if there are too few `slots`. Positions are unsigned, which spares a test at each use."""
    spaced, last_slot = separator == WHITE_SPACE, np.uint64(len(slots) - 1)
    edge = np.uint8(SPACE if spaced else separator)
    edges, printing, zeros = splat(edge), splat(np.uint8(0xE0)), splat(np.uint8(0))
    count, distinct = _NONE, 0
    for line in range(len(starts)):
        start, stop, first_call = np.uint64(starts[line]), stops[line], count + np.uint64(n_labels)
        text[stop] = edge
        for base in range(starts[line], stop + 1, VECTOR_BYTES):
            vector = load(text, base)
            mask = equal_lanes(vector, edges)
            if spaced:
                mask |= equal_lanes(bit_and(vector, printing), zeros)
            if stop - base < VECTOR_BYTES - 1:
                mask &= (2 << stop - base) - 1
            # Most large files have runs of one-letter cells, which need no hashing once they are known.
            begun = base - np.int64(start)
            if begun <= 1 and mask == (~_ODD_BYTES if begun else _ODD_BYTES) and count >= first_call:
                least = np.int32(1)
                for cell in range(_HALF):
                    code = codes[count + cell] = letters[text[start + cell + cell]]
                    least = min(least, code)
                if least:
                    start, count = start + _HALF + _HALF, count + _HALF
                    continue
            while mask:
                begin, end = start, np.uint64(base + trailing_zeros(mask))
                mask &= mask - 1
                start, length = end + _ONE, end - begin
                if spaced and length == _NONE:
                    continue
                if count < first_call:
                    for at in range(begin, start):
                        labels[tally[_LABELLED]] = text[at] if at < end else NEWLINE
                        tally[_LABELLED] += 1
                    codes[count] = 0
                    count += _ONE
                    continue
                if length < _EIGHT:
                    key = words[begin] & (_ONE << _EIGHT * length) - _ONE
                else:
                    key = length
                    for at in range(begin, end):
                        key = (key ^ key >> _HALF ^ np.uint64(text[at])) * _SPREAD
                    key |= _HASHED
                slot = (key ^ key >> _HALF) * _SPREAD >> _HALF & last_slot
                while keys[slot] != key and slots[slot]:
                    slot = slot + _ONE & last_slot
                if not slots[slot]:
                    distinct += 1
                    if 4 * distinct > len(slots):
                        return False
                    slots[slot], keys[slot] = distinct, key
                    if length == _ONE:
                        letters[key] = distinct
                    for at in range(begin, start):
                        spellings[tally[_SPELLED]] = text[at] if at < end else NEWLINE
                        tally[_SPELLED] += 1
                codes[count] = slots[slot]
                count += _ONE
        for _ in range(count, first_call):
            labels[tally[_LABELLED]] = NEWLINE
            tally[_LABELLED] += 1
        ends[line] = count
    return True


def number_cells(
    text: np.ndarray, starts: np.ndarray, stops: np.ndarray, separator: int, n_labels: int
) -> tuple[np.ndarray, np.ndarray, list[str], list[str]]:
    """Each cell as a position among the distinct ones, each line's width, the distinct cells, and labels.

    The first `n_labels` cells of a line are not numbered: they count as the first distinct one, which is
    blank, and are listed line after line, with blanks where a line has too few. `text` is overwritten, and
    goes on for a vector's length past the last line.
    """
    words = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    # Memory that is never written to costs nothing.
    spellings, labels = np.empty((2, len(text) + n_labels * len(starts)), np.uint8)
    codes, ends = np.empty(len(text), np.int32), np.empty(len(starts), np.int64)
    size, done = _FIRST_SLOTS, False
    while not done:
        slots, keys, tally = np.zeros(size, np.int32), np.zeros(size, np.uint64), np.zeros(2, np.int64)
        done = _number_cells(
            text,
            words,
            starts,
            stops,
            separator,
            n_labels,
            slots,
            keys,
            np.zeros(256, np.int32),
            spellings,
            labels,
            codes,
            ends,
            tally,
        )
        size *= 16
    distinct, listed = (
        written[:length].tobytes().decode(errors="replace").split("\n")[:-1]
        for written, length in zip((spellings, labels), tally, strict=True)
    )
    return codes[: ends[-1]], np.diff(ends, prepend=0), ["", *distinct], listed


@kernel
def mark_used(codes: np.ndarray, used: np.ndarray) -> None:
    for code in codes:
        used[np.uint64(code)] = True
