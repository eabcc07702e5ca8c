"""The three layouts of an EIGENSTRAT .geno, into .bed coding."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from genocarta.data.packed import pack
from genocarta.io.calls import in_chunks
from genocarta.io.text import COPY_AGAIN, map_bytes, read_bytes, read_text
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError

HEADER_BYTES = 48
_HEADER = re.compile(rb"(T?)GENO +(\d{1,9}) +(\d{1,10}) +([0-9a-f]+)")
#: Each packed byte, whose first call is in the highest bits and whose 3 is missing, as a byte of a .bed.
_AS_BED = pack((np.arange(256)[:, None] >> np.array([6, 4, 2, 0]) & 3).choose([0, 1, 2, -1])).tobytes()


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
    packed = np.empty((-(-n_loci // 4) * 4, -(-n_samples // 4)), np.uint8)

    def recode(span: slice) -> None:
        if transposed:
            packed[4 * span.start : 4 * span.stop] = _transposed(_recoded(records[:, span]))
        else:
            packed[span] = _recoded(records[span])

    list(in_chunks(recode, *((width, n_samples) if transposed else (n_loci, width))))
    return packed[:n_loci]


def _text_fault(path: Path, lines: list[str]) -> InputError:
    if re.fullmatch(r"\s*\S*[^\s0129]\S*\s+\S+\s+-?\d\s*", lines[0][:200]):
        return InputError(
            "this is the unpacked ancestrymap layout, with a line for each SNP and sample, which is "
            "not read.",
            file=path,
            hint="convert it with convertf and outputformat: PACKEDANCESTRYMAP.",
        )
    for number, line in enumerate(lines, 1):
        if stray := re.search("[^0129]", line):
            cause = f"{stray[0]!r} in column {stray.start() + 1} is not 0, 1, 2 or 9 (missing)."
        else:
            cause = f"it has {phrases.counted(len(line), 'call')} where line 1 has {len(lines[0]):,}."
        if stray or len(line) != len(lines[0]):
            return InputError(cause, file=path, place=f"line {number}", hint=COPY_AGAIN)
    return InputError("it holds no calls.", file=path, hint=COPY_AGAIN)


def _read_text(path: Path) -> Geno:
    lines = [line.strip() for line in read_text(path).rstrip().split("\n")]
    filled = list(filter(None, lines))
    if len(set(map(len, filled))) != 1:
        raise _text_fault(path, lines)

    def packed(span: slice) -> np.ndarray:
        digits = np.frombuffer("".join(filled[span]).encode(), np.int8) - ord("0")
        if ((digits.view(np.uint8) > 2) & (digits != 9)).any():
            raise _text_fault(path, lines)
        return pack((digits - np.int8(10) * (digits == 9)).reshape(-1, len(filled[0])))

    return Geno(path, np.concatenate(list(in_chunks(packed, len(filled), len(filled[0])))), len(filled[0]))


def read_geno(path: Path) -> Geno:
    if not (header := _HEADER.match(read_bytes(path, HEADER_BYTES))):
        return _read_text(path)
    packed = _read_packed(path, bool(header[1]), int(header[2]), int(header[3]))
    return Geno(path, packed, int(header[2]), int(header[4], 16))
