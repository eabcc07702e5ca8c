"""Text VCF: plain, gzip or BGZF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import require_unique
from genocarta.io.calls.gathering import Gatherer
from genocarta.io.files.chunks import Chunk, read_chunks
from genocarta.io.files.text import COPY_AGAIN, MAX_LINE_BYTES, decode, line_too_long, open_bytes
from genocarta.io.formats.locus_lines import Fields, list_loci
from genocarta.kernels import vcf as scanner
from genocarta.kernels.calls import MAX_ALLELES, MAX_PLOIDY
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks

FIXED_COLUMNS = 9
MAX_HEADER_BYTES, MAX_HEADER_LINES = 1 << 30, 10_000_000  # A draft genome has a line for every contig.
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
RECORD = Fields(width=7, position=1, name=2, other=3, counted=4, filter=6)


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
            if len(line) == MAX_LINE_BYTES:
                raise line_too_long(path)
            if size > MAX_HEADER_BYTES or lines > MAX_HEADER_LINES:
                raise InputError("its header runs on without a #CHROM line.", file=path, hint=COPY_AGAIN)
            if not line or not (line.removeprefix(_BYTE_ORDER_MARK).startswith(b"##") or line.isspace()):
                break
        first_locus = stream.readline(MAX_LINE_BYTES)
    return _Header(path, sample_ids(line, path, f"line {lines}"), lines, size, first_locus)


def sample_ids(line: bytes, path: Path, place: str) -> tuple[str, ...]:
    """From the #CHROM line."""
    columns = [name.strip() for name in decode(line, path).rstrip().split("\t")]
    error = partial(InputError, file=path, place=place)
    if columns[0] != "#CHROM":
        hint = "a VCF is UTF-8 text with tabs and Unix or Windows line ends; copy or export it again."
        raise error("expected the header line, with tabs between #CHROM, POS and the rest.", hint=hint)
    if len(columns) <= FIXED_COLUMNS:
        raise error("there are no sample columns; it lists sites only.", hint="give the file with the calls.")
    require_unique(columns[FIXED_COLUMNS:], str(path))
    return tuple(columns[FIXED_COLUMNS:])


def _scan_chunk(n_samples: int, chunk: Chunk) -> tuple[bytes, scanner.Scan | None, bytes, float]:
    """The end of a line begun earlier, the whole lines, the start of the next, and the share read."""
    content = chunk.read()
    first, last = content.find(b"\n") + 1, content.rfind(b"\n") + 1
    whole = scanner.scan(memoryview(content)[first:last], n_samples) if first else None
    return content[:first], whole, content[last:], chunk.share


def _last_call_looks_cut(line: bytes) -> bool:
    """With no newline after it, a final ``0`` among diploids is half of ``0/1``, not a haploid call."""
    *others, last = line.split(b"\t")[FIXED_COLUMNS:] or [b""]

    def ploidy(cell: bytes) -> int:
        return len(cell.split(b":")[0].replace(b"|", b"/").strip(b"/").split(b"/"))

    lowest = min((ploidy(cell) for cell in others if not cell.startswith(b".")), default=0)
    return last[-1:].isdigit() and b":" not in last and ploidy(last) < lowest


def _scans(header: _Header) -> Iterator[tuple[scanner.Scan, float]]:
    """Each with the share of the file that has been read."""
    n_samples, carried = len(header.ids), bytearray()
    chunks = read_chunks(header.path, header.size)
    for head, whole, tail, share in map_blocks(
        partial(_scan_chunk, n_samples), chunks, f"Reading {header.path.name}"
    ):
        if whole is not None:
            yield scanner.scan(bytes(carried + head), n_samples), share
            yield whole, share
            carried.clear()
        carried += tail
        if len(carried) > MAX_LINE_BYTES:
            raise line_too_long(header.path)
    yield scanner.scan(bytes(carried), n_samples), 1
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
        return error(f"found {found} where the header has {expected:,} columns.", hint=COPY_AGAIN)
    if scan.outcome == scanner.TOO_MANY_ALLELES:
        return error(f"the locus has over {MAX_ALLELES:,} alleles.", hint="remove that line.")
    call = cells[FIXED_COLUMNS + scan.faulty_sample][:40]
    error = partial(error, place=f"line {line} (sample {header.ids[scan.faulty_sample]})")
    if scan.outcome == scanner.UNKNOWN_ALLELE:
        return error(f"the call {call!r} names an allele beyond ALT ({cells[4][:40]}).", hint=COPY_AGAIN)
    if scan.outcome == scanner.TOO_MANY_COPIES:
        return error(f"the ploidy is above {MAX_PLOIDY}.", hint="give pools as a table of frequencies.")
    return error(f"{call!r} is not a call such as 0/1, 1|1, 0 or ./. .", hint=COPY_AGAIN)


def no_calls(path: Path, format_keys: Sequence[str] | None) -> InputError:
    """`format_keys` are those of the first locus, if there is one."""
    if format_keys is None:
        return InputError("it holds no loci.", file=path, hint="check the filter that made it.")
    present = [key for key in format_keys if key in ("DS", "PL", "GL", "GP")]
    return InputError(
        f"FORMAT has no GT field; it has {' and '.join(present) or 'no DS, PL or GL either'}.",
        file=path,
        hint="call genotypes first, for example with bcftools call, or with plink2 --vcf FILE dosage=DS.",
    )


def read_vcf(path: Path) -> Genotypes:
    """Genotypes from the GT field. Biallelic haploid and diploid loci are packed, the rest dense."""
    header = _read_header(path)
    gatherer, records, lines, with_gt = Gatherer(len(header.ids), str(path)), [], header.lines, False
    for scan, share in _scans(header):
        lines += scan.lines
        if scan.outcome != scanner.DONE:
            raise _fault(scan, header, lines + 1)
        gatherer.add(scan.rows, share)
        records.append(scan.records)
        with_gt |= bool(scan.with_gt)
    if not with_gt:
        cells = header.first_locus.decode(errors="replace").split("\t")
        raise no_calls(path, cells[FIXED_COLUMNS - 1].split(":") if len(cells) >= FIXED_COLUMNS else None)
    loci = list_loci(b"".join(records), RECORD, path, header.lines + 1)
    return gatherer.calls().genotypes(header.ids, loci, source=str(path))
