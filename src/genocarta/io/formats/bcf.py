"""BCF 2, the binary form of VCF."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.io.calls.gathering import Gatherer
from genocarta.io.calls.rows import in_chunks, numbered_rows
from genocarta.io.files.chunks import read_chunks
from genocarta.io.files.text import COPY_AGAIN, MAX_LINE_BYTES, read_bytes
from genocarta.io.formats.locus_lines import list_loci
from genocarta.io.formats.vcf import MAX_HEADER_BYTES, RECORD, no_calls, sample_ids
from genocarta.kernels import bcf as records
from genocarta.kernels.calls import MAX_ALLELES, MAX_PLOIDY, UNCALLED, Rows, look_up, tally
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks

_PREAMBLE = struct.Struct("<5xI")


@dataclass(frozen=True)
class _Header:
    path: Path
    size: int
    ids: tuple[str, ...]
    contigs: dict[int, str]
    keys: dict[int, str]

    @cached_property
    def contig_numbers(self) -> np.ndarray:
        return np.array(list(self.contigs), np.int64)


def _dictionary(text: bytes, kinds: bytes, *first: bytes) -> dict[int, str]:
    """Records refer to names by number: their IDX, or else their order in the header."""
    numbers = {name: number for number, name in enumerate(first)}
    for entry in re.findall(rb"^##(?:%b)=<(.*)" % kinds, text, re.MULTILINE):
        if name := re.search(rb"(?:^|,)ID=([^,>]+)", entry):
            index = re.search(rb",IDX=(\d{1,8})>\s*$", entry)
            numbers.setdefault(name[1], int(index[1]) if index else len(numbers))
    return {number: name.decode(errors="replace").expandtabs(1) for name, number in numbers.items()}


def _read_header(path: Path) -> _Header:
    size = _PREAMBLE.size + _PREAMBLE.unpack(read_bytes(path, _PREAMBLE.size).ljust(_PREAMBLE.size))[0]
    if size > MAX_HEADER_BYTES or len(text := read_bytes(path, size)) < size:
        raise InputError(f"it claims a header of {size:,} bytes.", file=path, hint=COPY_AGAIN)
    ids = sample_ids(text.rstrip(b"\0\n").rpartition(b"\n")[2], path, "header")
    return _Header(
        path, size, ids, _dictionary(text, b"contig"), _dictionary(text, b"FILTER|INFO|FORMAT", b"PASS")
    )


def _walks(header: _Header, keys_met: np.ndarray) -> Iterator[tuple[records.Walk, float]]:
    """Each with the share of the file that has been read."""
    gt_key = next((number for number, key in header.keys.items() if key == "GT"), -1)
    rest, done = b"", 0

    def error(cause: str) -> InputError:
        return InputError(cause, file=header.path, place=f"record {done + 1:,}", hint=COPY_AGAIN)

    chunks = read_chunks(header.path, header.size)
    for content, share in map_blocks(
        lambda chunk: (chunk.read(), chunk.share), chunks, f"Reading {header.path.name}"
    ):
        walk = records.walk(rest := rest + content, len(header.ids), gt_key, keys_met)
        rest, done = rest[walk.consumed :], done + walk.table.shape[1]
        if not walk.sound:
            raise error(f"its fields do not fit it, or the header with its {len(header.ids):,} samples.")
        if len(rest) >= 8 and (claimed := sum(struct.unpack_from("<II", rest))) > MAX_LINE_BYTES:
            raise error(f"it claims {claimed:,} bytes; the limit is {MAX_LINE_BYTES >> 20} MB.")
        yield walk, share
    if rest:
        raise error("the file ends within it.")


def _refuse(wrong: np.ndarray, table: np.ndarray, cause: str, header: _Header) -> None:
    for record in np.flatnonzero(wrong)[:1]:
        contig, position = table[[records.CONTIG, records.POSITION], record]
        place = f"{header.contigs.get(contig, '?')}:{position + 1}"
        raise InputError(
            cause, file=header.path, place=place, hint="remove that locus, or export the file again."
        )


def _alleles(values: np.ndarray) -> np.ndarray:
    filler = values == np.iinfo(values.dtype).min + 1  # After a call of lower ploidy.
    return (np.maximum((values >> 1) - 1, UNCALLED) - filler).astype(np.int16)


_BYTE_ALLELES = _alleles(np.arange(256, dtype=np.uint8).view(np.int8))[None]


def _rows_of_run(values: np.ndarray, table: np.ndarray, header: _Header) -> Iterator[Rows]:
    def rows(span: slice) -> Rows:
        calls = values[span]
        needed = calls.reshape(len(calls), -1).max(axis=1) >> 1
        if (beyond := needed > table[records.ALLELES, span]).any():
            sample = header.ids[calls[beyond.argmax()].max(axis=1).argmax()]
            _refuse(beyond, table[:, span], f"sample {sample} has an allele beyond ALT.", header)
        if calls.itemsize > 1:
            return numbered_rows(_alleles(calls))
        return tally(look_up(calls.view(np.uint8), _BYTE_ALLELES), max(int(needed.max()), 0))[0]

    return in_chunks(rows, len(values), values[0].size, None)


def _rows(walk: records.Walk, header: _Header) -> Iterator[Rows]:
    table, n_samples, at = walk.table, len(header.ids), 0
    _refuse(
        ~np.isin(table[records.CONTIG], header.contig_numbers),
        table,
        "its contig is not in the header.",
        header,
    )
    _refuse(
        table[records.ALLELES] > MAX_ALLELES, table, f"the locus has over {MAX_ALLELES:,} alleles.", header
    )
    _refuse(table[records.PLOIDY] > MAX_PLOIDY, table, f"the ploidy is above {MAX_PLOIDY}.", header)
    shapes = table[[records.VALUE_BYTES, records.PLOIDY]]
    starts = np.flatnonzero(np.diff(shapes, prepend=-1, append=-1).any(axis=0)).tolist()
    for start, stop in pairwise(starts):
        size, ploidy = shapes[:, start]
        calls = walk.calls[at : (at := at + (stop - start) * n_samples * ploidy * size)]
        values = calls.view(f"<i{size}") if ploidy else np.zeros((stop - start) * n_samples, np.int8)
        yield from _rows_of_run(values.reshape(stop - start, n_samples, -1), table[:, start:stop], header)


def _locus_lines(walk: records.Walk, header: _Header) -> bytes:
    """CHROM to FILTER, as in a VCF."""
    contigs, positions, _, failed = walk.table[: records.FAILED + 1]
    columns = (
        map(header.contigs.__getitem__, contigs.tolist()),
        (positions.astype(np.int32) + 1).tolist(),
        walk.names.decode(errors="replace").split("\n"),
        map((".", "FAIL").__getitem__, (failed > 0).tolist()),
    )
    rows = zip(*columns, strict=False)
    return "".join([f"{contig}\t{at}\t{names}\t.\t{mark}\n" for contig, at, names, mark in rows]).encode()


def read_bcf(path: Path) -> Genotypes:
    header = _read_header(path)
    keys_met, lines = np.zeros(max(header.keys) + 1, bool), []
    gatherer, walks = Gatherer(len(header.ids), str(path)), _walks(header, keys_met)
    for (walk, share), coded in map_blocks(lambda each: (each, list(_rows(each[0], header))), walks):
        for rows in coded:
            gatherer.add(rows, share)
        lines.append(_locus_lines(walk, header))
    keys = [header.keys.get(number, "") for number in np.flatnonzero(keys_met).tolist()]
    if "GT" not in keys:
        raise no_calls(path, keys if any(lines) else None)
    return gatherer.calls().genotypes(header.ids, list_loci(b"".join(lines), RECORD, path), source=str(path))
