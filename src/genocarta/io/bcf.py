"""BCF 2, the binary form of VCF."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import call
from pathlib import Path

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.io.calls import UNCALLED, Rows, in_chunks, numbered_rows
from genocarta.io.chunks import read_chunks
from genocarta.io.text import COPY_AGAIN, MAX_LINE_BYTES, read_bytes
from genocarta.io.vcf import MAX_HEADER_BYTES, from_records, no_calls, sample_ids
from genocarta.kernels.vcf import MAX_ALLELES, MAX_PLOIDY
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks

_PREAMBLE = struct.Struct("<5xI")
_LENGTHS = struct.Struct("<II")
#: Contig, position, the count of alleles, and those of samples (24 bits) and FORMAT fields (8).
_FIXED = struct.Struct("<ii10xHI")
#: Bytes per value of each type: none, three integers, float and character.
_SIZES = {0: 0, 1: 1, 2: 2, 3: 4, 5: 4, 7: 1}


@dataclass(frozen=True)
class _Header:
    path: Path
    size: int
    ids: tuple[str, ...]
    contigs: dict[int, bytes]
    keys: dict[int, bytes]


def _dictionary(text: bytes, kinds: bytes, *first: bytes) -> dict[int, bytes]:
    """Records refer to names by number: their IDX, or else their order in the header."""
    numbers = {name: number for number, name in enumerate(first)}
    for entry in re.findall(rb"^##(?:%b)=<(.*)" % kinds, text, re.MULTILINE):
        if name := re.search(rb"(?:^|,)ID=([^,>]+)", entry):
            index = re.search(rb",IDX=(\d{1,9})>\s*$", entry)
            numbers.setdefault(name[1], int(index[1]) if index else len(numbers))
    return {number: name for name, number in numbers.items()}


def _read_header(path: Path) -> _Header:
    size = _PREAMBLE.size + _PREAMBLE.unpack(read_bytes(path, _PREAMBLE.size).ljust(_PREAMBLE.size))[0]
    if size > MAX_HEADER_BYTES or len(text := read_bytes(path, size)) < size:
        raise InputError(f"it claims a header of {size:,} bytes.", file=path, hint=COPY_AGAIN)
    ids = sample_ids(text.rstrip(b"\0\n").rpartition(b"\n")[2], path, "header")
    return _Header(
        path, size, ids, _dictionary(text, b"contig"), _dictionary(text, b"FILTER|INFO|FORMAT", b"PASS")
    )


def _records(header: _Header) -> Iterator[list[tuple[bytes, memoryview]]]:
    """For each chunk of the file, the part of each record about the locus and the part about the samples."""
    rest = b""
    for content in map_blocks(call, read_chunks(header.path, header.size), f"Reading {header.path.name}"):
        content, at, records = rest + content, 0, []
        while at + _LENGTHS.size <= len(content):
            shared, individual = _LENGTHS.unpack_from(content, at)
            if shared + individual > MAX_LINE_BYTES or shared < _FIXED.size:
                raise ValueError(f"it claims {shared + individual:,} bytes")
            middle = at + _LENGTHS.size + shared
            if middle + individual > len(content):
                break
            records.append(
                (content[middle - shared : middle], memoryview(content)[middle : middle + individual])
            )
            at = middle + individual
        rest = content[at:]
        yield records
    if rest:
        raise ValueError("the file ends within it")


def _typed(data: bytes | memoryview, at: int, times: int = 1) -> tuple[int, int, int]:
    """Where the values after the type byte at `at` start and stop, and the size of each."""
    count, size, start = data[at] >> 4, _SIZES[data[at] & 15], at + 1
    if count == 15:  # The true count follows, as a typed integer.
        start += 1 + _SIZES[data[at + 1] & 15]
        count = int.from_bytes(data[at + 2 : start], "little")
    if (stop := start + count * size * times) > len(data):
        raise ValueError("a field runs past its end")
    return start, stop, size


def _locus(shared: bytes, header: _Header) -> tuple[bytes, int, int]:
    """The locus as the start of a line of VCF, and its counts of alleles and of FORMAT fields."""
    contig, position, n_alleles, counts = _FIXED.unpack_from(shared)
    if not 0 < n_alleles <= MAX_ALLELES or counts & 0xFFFFFF != len(header.ids):
        raise ValueError(
            f"it has {n_alleles:,} alleles (the limit is {MAX_ALLELES:,}) and {counts & 0xFFFFFF:,} samples"
        )
    at, texts = _FIXED.size, []
    for _ in range(n_alleles + 2):
        start, at, _ = _typed(shared, at)
        texts.append(shared[start:at])
    name, reference, *alternates, filters = texts
    columns = (
        name or b".",
        reference or b".",
        b",".join(alternates) or b".",
        b"FAIL" if any(filters) else b".",
    )
    line = b"%b\t%d\t%b\t%b\t%b\t.\t%b" % (header.contigs[contig], position + 1, *columns)
    return line.replace(b"\n", b"") + b"\n", n_alleles, counts >> 24


def _gt(
    individual: memoryview, n_fields: int, header: _Header, keys: set[bytes]
) -> tuple[int, bytes | memoryview]:
    """The size of each value of GT, and those values. Notes in `keys` the fields met on the way."""
    at = 0
    for _ in range(n_fields):
        start, at, _ = _typed(individual, at)
        keys.add(key := header.keys[int.from_bytes(individual[start:at], "little")])
        start, at, size = _typed(individual, at, len(header.ids))
        if key == b"GT" and at > start:
            return size, individual[start:at]
    return 1, bytes(len(header.ids))


def _rows(values: np.ndarray, n_alleles: np.ndarray, lines: list[bytes], header: _Header) -> Iterator[Rows]:
    if values.shape[2] > MAX_PLOIDY:
        raise ValueError(f"the ploidy is above {MAX_PLOIDY}")

    def rows(span: slice) -> Rows:
        filler = values[span] == np.iinfo(values.dtype).min + 1  # After a call of lower ploidy.
        alleles = np.maximum((values[span] >> 1) - 1, UNCALLED) - filler
        for locus in np.flatnonzero(alleles.reshape(len(alleles), -1).max(axis=1) >= n_alleles[span])[:1]:
            raise InputError(
                f"sample {header.ids[alleles[locus].max(axis=1).argmax()]} has an allele beyond ALT.",
                file=header.path,
                place=b":".join(lines[span][locus].split(b"\t")[:2]).decode(errors="replace"),
                hint=COPY_AGAIN,
            )
        return numbered_rows(alleles)

    return in_chunks(rows, len(values), values[0].size, None)


def read_bcf(path: Path) -> Genotypes:
    header, keys = _read_header(path), set[bytes]()
    lines: list[bytes] = []
    rows: list[Rows] = []
    try:
        for records in _records(header):
            loci = []
            for shared, individual in records:
                line, n_alleles, n_fields = _locus(shared, header)
                loci.append((*_gt(individual, n_fields, header, keys), n_alleles, line))
                lines.append(line)
            for (size, _), alike in groupby(loci, lambda locus: (locus[0], len(locus[1]))):
                _, calls, counts, own_lines = zip(*alike, strict=True)
                values = np.frombuffer(b"".join(calls), f"<i{size}").reshape(len(calls), len(header.ids), -1)
                rows += _rows(values, np.array(counts), list(own_lines), header)
    except InputError:
        raise
    except (ValueError, LookupError) as error:
        detail = error if isinstance(error, ValueError) else "it refers to something that is not there"
        cause = f"a record cannot be read: {detail}."
        raise InputError(cause, file=path, place=f"after locus {len(lines):,}", hint=COPY_AGAIN) from error
    if b"GT" not in keys:
        raise no_calls(path, sorted(key.decode(errors="replace") for key in keys) if lines else None)
    return from_records(path, header.ids, b"".join(lines), rows)
