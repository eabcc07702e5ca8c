"""Walking the records of a BCF."""

from dataclasses import dataclass

import numpy as np

from genocarta.kernels.compile import kernel

# Rows of the table of records.
CONTIG, POSITION, ALLELES, FAILED, VALUE_BYTES, PLOIDY = range(6)
# Cells of the tally.
RECORDS, CONSUMED, NAME_BYTES, CALL_BYTES = range(4)
#: Two lengths, then contig, position, length, quality and two words of counts.
FIXED_BYTES = 32
TAB, NEWLINE, SPACE, COMMA, DOT = b"\t\n ,."


@kernel
def _unsigned(data: np.ndarray, at: int, size: int) -> int:
    value = 0
    for byte in range(size):
        value |= int(np.int64(data[at + byte])) << 8 * byte
    return value


@kernel
def _typed(data: np.ndarray, at: int, end: int, times: int) -> tuple[int, int, int]:
    """Where the values after the type byte at `at` start and stop, and the size of each.

    They stop beyond `end` if they do not fit.
    """
    if at >= end:
        return end, end + 1, 0
    count, kind, start = int(np.int64(data[at])) >> 4, data[at] & 15, at + 1
    if count == 15:  # The true count follows, as a typed integer.
        size = 1 << max((data[start] & 3) - 1, 0) if start < end else 1
        if start + 1 + size > end:
            return end, end + 1, 0
        count, start = _unsigned(data, start + 1, size), start + 1 + size
    size = 4 if kind in (3, 5) else 2 if kind == 2 else 1
    return start, start + count * size * times, size


@kernel
def _walk(
    data: np.ndarray,
    n_samples: int,
    gt_key: int,
    table: np.ndarray,
    names: np.ndarray,
    calls: np.ndarray,
    keys_met: np.ndarray,
    tally: np.ndarray,
) -> bool:
    once, word = np.int64(1), np.int64(4)  # Not literals, which would compile the callees twice.
    while tally[CONSUMED] + FIXED_BYTES <= len(data):
        at = tally[CONSUMED]
        middle = at + 8 + _unsigned(data, at, word)
        end = middle + _unsigned(data, at + 4, word)
        if end > len(data):
            break
        record, counts = table[tally[RECORDS]], _unsigned(data, at + 28, word)
        record[CONTIG], record[POSITION] = _unsigned(data, at + 8, word), _unsigned(data, at + 12, word)
        record[ALLELES] = _unsigned(data, at + 24, word) >> 16
        if counts & 0xFFFFFF != n_samples:
            return False
        at += FIXED_BYTES
        written = tally[NAME_BYTES]
        for field in range(max(record[ALLELES], 2) + 1):  # The ID and each allele.
            start = at
            if field <= record[ALLELES]:
                start, at, _ = _typed(data, at, middle, once)
            if at > middle:
                return False
            for byte in range(at - start):
                names[written + byte] = max(data[start + byte], SPACE)
            written += at - start
            if at == start and field <= 2:
                names[written], written = DOT, written + 1
            names[written], written = TAB if field < 2 else COMMA, written + 1
        names[written - 1], tally[NAME_BYTES] = NEWLINE, written
        start, at, _ = _typed(data, at, middle, once)
        if at > middle:
            return False
        for byte in data[start:at]:
            record[FAILED] |= byte  # PASS is always number 0.
        at = middle
        for _ in range(counts >> 24):
            start, at, size = _typed(data, at, end, once)
            key = _unsigned(data, start, size) if start < at <= end else -1
            start, at, size = _typed(data, at, end, n_samples)
            if at > end or not 0 <= key < len(keys_met):
                return False
            keys_met[key] = True
            if key == gt_key:
                record[VALUE_BYTES], record[PLOIDY] = size, (at - start) // (size * n_samples)
                source, target = data[start:at], calls[tally[CALL_BYTES] :]
                for byte in range(len(source)):
                    target[byte] = source[byte]
                tally[CALL_BYTES] += len(source)
                break
        tally[CONSUMED] = end
        tally[RECORDS] += 1
    return True


@dataclass(frozen=True, eq=False)
class Walk:
    """The whole records at the start of some data, up to the first that is malformed."""

    sound: bool
    consumed: int
    table: np.ndarray  #: A row for each of CONTIG to PLOIDY, and a column for each record.
    names: bytes  #: A line for each record: ID, REF and ALT, as in a VCF.
    calls: np.ndarray  #: The bytes of GT, record after record.


def walk(content: bytes, n_samples: int, gt_key: int, keys_met: np.ndarray) -> Walk:
    """`keys_met` is marked at the number of each FORMAT field that comes no later than GT."""
    table, tally = np.zeros((len(content) // FIXED_BYTES + 1, PLOIDY + 1), np.int64), np.zeros(4, np.int64)
    names, calls = np.empty((2, len(content)), np.uint8)
    sound = _walk(np.frombuffer(content, np.uint8), n_samples, gt_key, table, names, calls, keys_met, tally)
    return Walk(
        sound,
        int(tally[CONSUMED]),
        table[: tally[RECORDS]].T.copy(),
        names[: tally[NAME_BYTES]].tobytes(),
        calls[: tally[CALL_BYTES]],
    )
