"""The GT scanner for lines of VCF text.

Alleles are stored with the first ALT first, then REF, then any further ALT.
"""

from dataclasses import dataclass

import numpy as np

from genocarta.kernels.calls import MAX_ALLELES, MAX_PLOIDY, Rows, clear, code_if_biallelic, pack_codes
from genocarta.kernels.compile import inlined, kernel
from genocarta.kernels.vectors import VECTOR_BYTES, equal_lanes, four_bytes, load, splat, trailing_zeros

# How a scan ends.
DONE, NO_ROOM, WRONG_COLUMNS, BAD_CALL, UNKNOWN_ALLELE, TOO_MANY_ALLELES, TOO_MANY_COPIES, STRAY_HEADER = (
    range(8)
)
# Cells of the scan's tally.
LINES, LOCI, PACKED, DENSE, ALLELES, RECORD_BYTES, HALF_CALLS, WITH_GT, LINE_START, SAMPLE = range(10)

TAB, NEWLINE, RETURN, SPACE, HASH, COMMA, DOT, SLASH, ZERO, COLON, BAR = b"\t\n\r #,./0:|"
G, T = b"GT"


@kernel
def _find_all(text: np.ndarray, start: int, stop: int, byte: int, found: np.ndarray) -> int:
    """Note where `byte` occurs in text[start:stop] until `found` is full; return how often."""
    count, wanted = 0, splat(np.uint8(byte))
    while start + VECTOR_BYTES <= stop:
        mask = equal_lanes(load(text, start), wanted)
        while mask:
            found[count] = start + trailing_zeros(mask)
            count += 1
            if count == len(found):
                return count
            mask &= mask - 1
        start += VECTOR_BYTES
    for at in range(start, stop):
        if text[at] == byte and count < len(found):
            found[count] = at
            count += 1
    return count


@kernel
def _read_plain_diploids(calls: np.ndarray, codes: np.ndarray) -> bool:
    """Code a row in which every call is four bytes such as ``0/1<tab>``; False if one is not."""
    valid = tabs = np.uint32(0)
    count = len(calls) // 4
    for sample in range(count):
        word = four_bytes(calls, 4 * sample)
        separator = np.uint8(word >> 8)
        missing = np.uint32(word & 0xFF00FF) == 0x2E002E
        called = np.uint32(word & 0xFE00FE) == 0x300030
        valid = np.uint32(valid + ((missing | called) & ((separator == SLASH) | (separator == BAR))))
        tabs = np.uint32(tabs + (np.uint8(word >> 24) == TAB))
        first, second = np.uint8(word & 1), np.uint8(word >> 16 & 1)
        codes[sample] = 1 if missing else np.uint8(3 - first - second - (first & second))
    return valid == count and tabs == count - 1


@inlined
def _gt_field(text: np.ndarray, start: int, stop: int) -> int:
    """Which field of FORMAT is GT, or -1."""
    field, begins = 0, start
    for at in range(start, stop + 1):
        if at == stop or text[at] == COLON:
            if at - begins == 2 and text[begins] == G and text[begins + 1] == T:
                return field
            field, begins = field + 1, at + 1
    return -1


@kernel
def _read_calls(
    text: np.ndarray,
    bounds: np.ndarray,
    gt_field: int,
    alleles: int,
    copies: np.ndarray,
    ploidy: np.ndarray,
    tally: np.ndarray,
) -> int:
    """Count the alleles of any kind of call. Sample s lies between `bounds[s]` and `bounds[s + 1]`."""
    for sample in range(len(ploidy)):
        at, stop = bounds[sample] + 1, bounds[sample + 1]
        if gt_field == 0 and (stop - at == 3 or (stop - at > 3 and text[at + 3] == COLON)):
            left, middle, right = text[at], text[at + 1], text[at + 2]
            if middle == SLASH or middle == BAR:  # noqa: SIM109
                if (left | 1) == ZERO + 1 and (right | 1) == ZERO + 1 and alleles > 1:
                    alternates = (left & 1) + (right & 1)
                    copies[0, sample], copies[1, sample], ploidy[sample] = alternates, 2 - alternates, 2
                    continue
                if left == DOT and right == DOT:
                    continue
        tally[SAMPLE] = sample
        if at == stop:
            return BAD_CALL
        skipped = 0
        while skipped < gt_field and at < stop:
            skipped += text[at] == COLON
            at += 1
        if gt_field < 0 or at == stop:  # Trailing fields may be left out.
            continue
        if text[at] == SLASH or text[at] == BAR:
            at += 1
        called = uncalled = 0
        while True:
            begins, allele = at, 0
            while at < stop and ZERO <= text[at] <= ZERO + 9:
                allele = min(10 * allele + text[at] - ZERO, MAX_ALLELES)
                at += 1
            if at > begins:
                if allele >= alleles:
                    return UNKNOWN_ALLELE
                copies[allele ^ 1 if allele < 2 else allele, sample] += 1
                called += 1
            elif at < stop and text[at] == DOT:
                uncalled += 1
                at += 1
            else:
                return BAD_CALL
            if called + uncalled > MAX_PLOIDY:
                return TOO_MANY_COPIES
            if at == stop or text[at] == COLON:
                break
            if text[at] != SLASH and text[at] != BAR:
                return BAD_CALL
            at += 1
        if uncalled == 0:
            ploidy[sample] = called
        elif called:
            tally[HALF_CALLS] += 1
            for allele in range(len(copies)):
                copies[allele, sample] = 0
    return DONE


@kernel
def _scan(
    text: np.ndarray,
    packed: np.ndarray,
    copies: np.ndarray,
    ploidy: np.ndarray,
    sizes: np.ndarray,
    records: np.ndarray,
    tabs: np.ndarray,
    codes: np.ndarray,
    tally: np.ndarray,
) -> int:
    n_samples = ploidy.shape[1]
    start = int(np.int64(0))  # Not a literal, which would compile every callee twice.
    tab, newline = np.int64(TAB), np.int64(NEWLINE)
    while start < len(text):
        tally[LINE_START] = start
        end = tabs[0] if _find_all(text, start, len(text), newline, tabs[:1]) else len(text)
        stop = end
        while stop > start and text[stop - 1] <= SPACE:
            stop -= 1
        if stop == start:
            start, tally[LINES] = end + 1, tally[LINES] + 1
            continue
        if text[start] == HASH:
            return STRAY_HEADER
        if (
            _find_all(text, start, stop, tab, tabs[:9]) < 9
            or tabs[0] == start
            or stop - start < 2 * n_samples
        ):
            return WRONG_COLUMNS

        alleles = 1 if tabs[4] - tabs[3] == 2 and text[tabs[3] + 1] == DOT else 2
        for at in range(tabs[3], tabs[4]):
            alleles += text[at] == COMMA
        if alleles > MAX_ALLELES:
            return TOO_MANY_ALLELES
        gt_field = _gt_field(text, tabs[7] + 1, tabs[8])
        tally[WITH_GT] += gt_field >= 0

        calls, dense_alleles = tabs[8] + 1, 0
        plain = gt_field == 0 and alleles > 1 and stop - calls == 4 * n_samples - 1 and stop < len(text)
        if not (plain and text[stop] != TAB and _read_plain_diploids(text[calls : stop + 1], codes)):
            if _find_all(text, calls, stop, tab, tabs[9:]) != n_samples - 1:
                return WRONG_COLUMNS
            tabs[8 + n_samples] = stop
            rows = max(alleles, 2)
            if tally[ALLELES] + rows > len(copies):
                return NO_ROOM
            counted, totals = copies[tally[ALLELES] : tally[ALLELES] + rows], ploidy[tally[DENSE]]
            for allele in range(rows):
                clear(counted[allele])
            clear(totals)
            outcome = _read_calls(text, tabs[8:], gt_field, alleles, counted, totals, tally)
            if outcome != DONE:
                return outcome
            if not code_if_biallelic(counted, totals, codes):
                dense_alleles = rows
        if dense_alleles:
            tally[ALLELES] += dense_alleles
            tally[DENSE] += 1
        else:
            pack_codes(codes, packed[tally[PACKED]])
            tally[PACKED] += 1

        sizes[tally[LOCI]] = dense_alleles
        record = records[tally[RECORD_BYTES] :]
        for at in range(tabs[6] - start):
            record[at] = text[start + at]
        record[tabs[6] - start] = NEWLINE
        tally[RECORD_BYTES] += tabs[6] - start + 1
        tally[LOCI] += 1
        start, tally[LINES] = end + 1, tally[LINES] + 1
    return DONE


@dataclass(frozen=True, kw_only=True, eq=False)
class Scan:
    """Lines of a VCF, up to the first that has a fault."""

    outcome: int
    faulty_line: bytes
    faulty_sample: int
    lines: int
    with_gt: int  #: Loci whose FORMAT has GT.
    records: bytes  #: CHROM to FILTER of each locus, one to a line.
    rows: Rows


def scan(lines: bytes | memoryview, n_samples: int) -> Scan:
    """Read whole lines from the body of a VCF."""
    text = np.frombuffer(lines, np.uint8)
    most = len(text) // max(2 * n_samples, 10) + 1  # Memory that is never written to costs nothing.
    width = -(-n_samples // 4)
    packed, ploidy = np.empty((most, width), np.uint8), np.empty((most, n_samples), np.uint8)
    sizes, records = np.empty(most, np.int16), np.empty(len(text), np.uint8)
    tabs, codes = np.empty(9 + n_samples, np.int64), np.zeros(4 * width, np.uint8)
    outcome, room = NO_ROOM, most
    while outcome == NO_ROOM:
        room *= 2
        copies, tally = np.empty((room, n_samples), np.uint8), np.zeros(10, np.int64)
        outcome = _scan(text, packed, copies, ploidy, sizes, records, tabs, codes, tally)
    return Scan(
        outcome=outcome,
        faulty_line=b"" if outcome == DONE else bytes(lines[tally[LINE_START] :]).split(b"\n", 1)[0],
        faulty_sample=int(tally[SAMPLE]),
        lines=int(tally[LINES]),
        with_gt=int(tally[WITH_GT]),
        records=records[: tally[RECORD_BYTES]].tobytes(),
        rows=Rows.filled(packed, copies, ploidy, sizes[: tally[LOCI]], tally[HALF_CALLS]),
    )
