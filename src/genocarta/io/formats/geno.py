"""The three layouts of an EIGENSTRAT .geno, into .bed coding."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from genocarta.data.packed import pack
from genocarta.io.calls.rows import CHUNK_CELLS, READING_CALLS, packed_rows
from genocarta.io.files.lines import Lines, read_lines
from genocarta.io.files.spool import Spool, pieces
from genocarta.io.files.text import COPY_AGAIN, map_bytes, read_bytes
from genocarta.kernels.calls import UNCALLED
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks

HEADER_BYTES = 48
_HEADER = re.compile(rb"(T?)GENO +(\d{1,9}) +(\d{1,10}) +([0-9a-f]+)")
#: Each packed byte, whose first call is in the highest bits and whose 3 is missing, as a byte of a .bed.
_AS_BED = pack((np.arange(256)[:, None] >> np.array([6, 4, 2, 0]) & 3).choose([0, 1, 2, -1])).tobytes()
#: What each digit of the text layout means.
_COPIES = np.r_[0:3, [UNCALLED] * 7]


@dataclass(frozen=True, eq=False)
class Geno:
    path: Path
    packed: np.ndarray
    n_samples: int
    ids_hash: int | None = None  #: None in the text layout.


def _recoded(records: np.ndarray) -> np.ndarray:
    return np.frombuffer(records.tobytes().translate(_AS_BED), np.uint8).reshape(records.shape)


def _transposed(by_sample: np.ndarray) -> np.ndarray:
    """Rows of packed calls, as many packed rows the other way as their bytes have room for."""
    fours = np.pad(by_sample, ((0, -len(by_sample) % 4), (0, 0))).reshape(-1, 4, by_sample.shape[1])
    loci = [sum((fours[:, row] >> 2 * call & 3) << 2 * row for row in range(4)) for call in range(4)]
    return np.stack(loci).transpose(2, 0, 1).reshape(-1, len(fours))


def _spooled(parts: Iterable[np.ndarray], n_loci: int, n_samples: int) -> np.ndarray:
    width = -(-n_samples // 4)
    spool = Spool((n_loci + 3) * width)
    for part in parts:
        spool.add(part)
    return spool.array().reshape(-1, width)[:n_loci]


def _read_packed(path: Path, transposed: bool, n_samples: int, n_loci: int) -> np.ndarray:
    n_records, width = (n_samples, -(-n_loci // 4)) if transposed else (n_loci, -(-n_samples // 4))
    record = width if transposed else max(HEADER_BYTES, width)
    header = HEADER_BYTES if transposed else record
    expected = header + n_records * record
    content = map_bytes(path, min(expected, 1032 * path.stat().st_size) + 1)  # The most that gzip inflates.
    if len(content) != expected or not n_samples * n_loci:
        raise InputError(
            f"it has {len(content):,} bytes, but its header claims {phrases.counted(n_samples, 'sample')} "
            f"and {phrases.loci(n_loci)}, which need {expected:,}.",
            file=path,
            hint=COPY_AGAIN,
        )
    records = content[header:].reshape(n_records, record)[:, :width]
    by_loci = records.T if transposed else records
    step = max(1, CHUNK_CELLS // by_loci.shape[1])

    def recode(piece: tuple[slice, np.ndarray]) -> np.ndarray:
        return _transposed(_recoded(piece[1].T)) if transposed else _recoded(piece[1])

    parts = map_blocks(recode, pieces(by_loci, step), READING_CALLS, -(-len(by_loci) // step))
    return _spooled(parts, n_loci, n_samples)


def _text_fault(path: Path, lines: Lines) -> InputError:
    first = lines[0].strip() if lines else ""
    if re.fullmatch(r"\s*\S*[^\s0129]\S*\s+\S+\s+-?\d\s*", first[:200]):
        return InputError(
            "this is the unpacked ancestrymap layout, with a line for each SNP and sample, which is "
            "not read.",
            file=path,
            hint="convert it with convertf and outputformat: PACKEDANCESTRYMAP.",
        )
    for number, line in enumerate(map(str.strip, lines), 1):
        if stray := re.search("[^0129]", line):
            cause = f"{stray[0]!r} in column {stray.start() + 1} is not 0, 1, 2 or 9 (missing)."
        else:
            cause = f"it has {phrases.counted(len(line), 'call')} where line 1 has {len(first):,}."
        if stray or len(line) != len(first):
            return InputError(cause, file=path, place=f"line {number}", hint=COPY_AGAIN)
    return InputError("it holds no calls.", file=path, hint=COPY_AGAIN)


def _stripped(lines: Lines) -> Lines:
    """Without the white space around them, or blank ones at the end."""
    starts, stops = lines.starts.copy(), lines.stops.copy()
    width = len(next(filter(None, map(str.strip, lines)), ""))
    rows = np.flatnonzero((lines.lengths != width) | ~lines.starting_with(b"0129"))
    for row, line in zip(rows.tolist(), lines[rows], strict=True):
        starts[row] += len(line.encode()) - len(line.lstrip().encode())
        stops[row] = starts[row] + len(line.strip().encode())
    return lines.between(starts, stops)[: np.flatnonzero(stops > starts).max(initial=-1) + 1]


def _read_text(path: Path) -> Geno:
    lines = _stripped(read_lines(path))
    filled = lines[np.flatnonzero(lines.lengths)]
    if len(widths := np.unique(filled.lengths)) != 1:
        raise _text_fault(path, lines)
    n_samples = int(widths[0])

    def packed(batch: Lines) -> np.ndarray:
        text, starts, _ = batch.content()
        digits = sliding_window_view(text, n_samples)[starts] - ord("0")
        if ((digits > 2) & (digits != 9)).any():
            raise _text_fault(path, lines)
        return packed_rows(digits, _COPIES).packed

    parts = map_blocks(packed, filled.batches(), READING_CALLS)
    return Geno(path, _spooled(parts, len(filled), n_samples), n_samples)


def read_geno(path: Path) -> Geno:
    if not (header := _HEADER.match(read_bytes(path, HEADER_BYTES))):
        return _read_text(path)
    packed = _read_packed(path, bool(header[1]), int(header[2]), int(header[3]))
    return Geno(path, packed, int(header[2]), int(header[4], 16))
