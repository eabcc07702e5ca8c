"""Text VCF: plain, gzip or BGZF."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from genocarta.data.block import Block
from genocarta.data.dense import dense_blocks
from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import require_unique
from genocarta.data.loci import Loci, Locus
from genocarta.data.packed import packed_blocks
from genocarta.io.chunks import Chunk, read_chunks
from genocarta.io.locus_lines import chromosome_runs, position
from genocarta.io.text import decode, open_bytes
from genocarta.kernels import vcf as scanner
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks

FIXED_COLUMNS = 9
MAX_LINE_BYTES = 1 << 28
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_EXPORT_AGAIN = "the file is truncated or was edited; copy or export it again."


def is_vcf(start: bytes) -> bool:
    return start.removeprefix(_BYTE_ORDER_MARK).lstrip().startswith((b"##", b"#CHROM"))


@dataclass(frozen=True)
class _Header:
    path: Path
    ids: tuple[str, ...]
    lines: int
    size: int
    first_locus: bytes


def _read_header(path: Path) -> _Header:
    lines = size = 0
    with open_bytes(path) as stream:
        while True:
            line = stream.readline(MAX_LINE_BYTES)
            lines, size = lines + 1, size + len(line)
            if not line or not (line.removeprefix(_BYTE_ORDER_MARK).startswith(b"##") or line.isspace()):
                break
        first_locus = stream.readline(MAX_LINE_BYTES)
    columns = [name.strip() for name in decode(line, path).rstrip().split("\t")]
    if columns[0] != "#CHROM":
        raise InputError(
            "expected the header line, with tabs between #CHROM, POS and the other columns.",
            file=path,
            place=f"line {lines}",
            hint=_EXPORT_AGAIN,
        )
    if len(columns) <= FIXED_COLUMNS:
        raise InputError(
            "this VCF has no sample columns; it lists sites only.",
            file=path,
            place=f"line {lines}",
            hint="give the VCF that holds the genotypes.",
        )
    ids = tuple(columns[FIXED_COLUMNS:])
    require_unique(ids, str(path))
    return _Header(path, ids, lines, size, first_locus)


def _scan_chunk(n_samples: int, chunk: Chunk) -> tuple[bytes, scanner.Scan | None, bytes]:
    """The end of a line begun earlier, the whole lines, and the start of one that ends later."""
    content = chunk()
    first, last = content.find(b"\n") + 1, content.rfind(b"\n") + 1
    whole = scanner.scan(memoryview(content)[first:last], n_samples) if first else None
    return content[:first], whole, content[last:]


def _last_call_looks_cut(line: bytes) -> bool:
    """With no newline after it, a final ``0`` among diploids is half of ``0/1``, not a haploid call."""
    *others, last = line.split(b"\t")[FIXED_COLUMNS:] or [b""]

    def ploidy(cell: bytes) -> int:
        return len(cell.split(b":")[0].replace(b"|", b"/").strip(b"/").split(b"/"))

    lowest = min((ploidy(cell) for cell in others if not cell.startswith(b".")), default=0)
    return last[-1:].isdigit() and b":" not in last and ploidy(last) < lowest


def _scans(header: _Header) -> Iterator[scanner.Scan]:
    n_samples, carried = len(header.ids), bytearray()
    chunks = read_chunks(header.path, header.size)
    for head, whole, tail in map_blocks(
        partial(_scan_chunk, n_samples), chunks, f"Reading {header.path.name}"
    ):
        if whole is not None:
            yield scanner.scan(bytes(carried + head), n_samples)
            yield whole
            carried.clear()
        carried += tail
        if len(carried) > MAX_LINE_BYTES:
            raise InputError(
                f"a line is longer than {MAX_LINE_BYTES >> 20} MB.", file=header.path, hint=_EXPORT_AGAIN
            )
    yield scanner.scan(bytes(carried), n_samples)
    if _last_call_looks_cut(bytes(carried)):
        raise InputError(
            "the file ends in the middle of a call.",
            file=header.path,
            place=f"last line (sample {header.ids[-1]})",
            hint="copy or export it again; if that call is whole, end the line with a newline.",
        )


def _fault(scan: scanner.Scan, header: _Header, line: int) -> InputError:
    cells = scan.faulty_line.decode(errors="replace").rstrip().split("\t")
    error = partial(InputError, file=header.path, place=f"line {line}")
    if scan.outcome == scanner.STRAY_HEADER:
        return error(
            "a header line stands among the loci.", hint="join VCFs with bcftools concat, not with cat."
        )
    if scan.outcome == scanner.WRONG_COLUMNS:
        expected = FIXED_COLUMNS + len(header.ids)
        found = "an empty column" if len(cells) == expected else phrases.counted(len(cells), "column")
        return error(f"found {found} where the header has {expected:,} columns.", hint=_EXPORT_AGAIN)
    if scan.outcome == scanner.TOO_MANY_ALLELES:
        return error(f"the locus has over {scanner.MAX_ALLELES:,} alleles.", hint="remove that line.")
    call = cells[FIXED_COLUMNS + scan.faulty_sample][:40]
    error = partial(error, place=f"line {line} (sample {header.ids[scan.faulty_sample]})")
    if scan.outcome == scanner.UNKNOWN_ALLELE:
        return error(f"the call {call!r} names an allele beyond ALT ({cells[4][:40]}).", hint=_EXPORT_AGAIN)
    if scan.outcome == scanner.TOO_MANY_COPIES:
        return error(
            f"the ploidy is above {scanner.MAX_PLOIDY}.", hint="give pools as a table of frequencies."
        )
    return error(f"{call!r} is not a call such as 0/1, 1|1, 0 or ./. .", hint=_EXPORT_AGAIN)


def _no_calls(header: _Header) -> InputError:
    cells = header.first_locus.decode(errors="replace").split("\t")
    if len(cells) < FIXED_COLUMNS:
        return InputError("this VCF holds no loci.", file=header.path, hint="check the filter that made it.")
    present = [key for key in cells[FIXED_COLUMNS - 1].split(":") if key in ("DS", "PL", "GL", "GP")]
    return InputError(
        f"FORMAT has no GT field; it has {' and '.join(present) or 'no DS, PL or GL either'}.",
        file=header.path,
        hint="call genotypes first, for example with bcftools call, or with plink2 --vcf FILE dosage=DS.",
    )


def _details(records: str) -> list[Locus]:
    loci = []
    for line in records.split("\n")[:-1]:
        _, place, name, reference, alternates = line.split("\t")
        first, *further = alternates.split(",")
        loci.append(Locus(name, position(place), (first, reference, *further)))
    return loci


def _blocks(scans: list[scanner.Scan], n_samples: int) -> list[Block]:
    packed, copies, ploidy, alleles = (
        np.concatenate([getattr(scan, name) for scan in scans])
        for name in ("packed", "copies", "ploidy", "dense_alleles")
    )
    dense = np.flatnonzero(alleles)
    return [
        *packed_blocks(packed, n_samples, np.flatnonzero(alleles == 0)),
        *dense_blocks(copies, ploidy, np.repeat(np.arange(len(dense)), alleles[dense]), dense),
    ]


def read_vcf(path: Path) -> Genotypes:
    """Genotypes from the GT field. Biallelic haploid and diploid loci are packed, the rest dense."""
    header = _read_header(path)
    scans, lines = [], header.lines
    for scan in _scans(header):
        lines += scan.lines
        if scan.outcome != scanner.DONE:
            raise _fault(scan, header, lines + 1)
        scans.append(scan)
    if not any(scan.with_gt for scan in scans):
        raise _no_calls(header)

    records = b"".join(scan.records for scan in scans).decode(errors="replace")
    failed = np.concatenate([scan.failed_filter for scan in scans])
    half_calls = sum(scan.half_calls for scan in scans)
    return Genotypes(
        ids=header.ids,
        kind="snp",
        loci=Loci.from_runs(*chromosome_runs(records), partial(_details, records), failed),
        blocks=tuple(_blocks(scans, len(header.ids))),
        source=str(path),
        notes=(f"Counted {phrases.counted(half_calls, 'half call')} such as ./1 as missing.",)
        * bool(half_calls),
    )
