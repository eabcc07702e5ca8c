"""Opening files, and turning their bytes into text."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from os import PathLike
from pathlib import Path
from typing import IO, cast

import charset_normalizer
import numpy as np
from zlib_ng import gzip_ng, zlib_ng

from genocarta.io.files.extras import require
from genocarta.io.files.spool import Spool
from genocarta.runtime.errors import InputError

GZIP_MAGIC, ZSTD_MAGIC = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
COMPRESSED_SUFFIXES = (".gz", ".bgz", ".zst")
MAX_LINE_BYTES = 1 << 27
#: Of any text file but a VCF.
MAX_TEXT_BYTES, MAX_TEXT_LINES = 1 << 32, 200_000_000
_PART_BYTES = 1 << 22
COPY_AGAIN = "the file is truncated or was edited; copy or export it again."


def damaged_stream(path: Path, detail: object) -> InputError:
    return InputError(
        f"the compressed data is truncated or damaged ({detail}).",
        file=path,
        hint="copy or download the file again.",
    )


def line_too_long(path: Path) -> InputError:
    return InputError(
        f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MB.",
        file=path,
        hint="check that this is the file you meant, and that its lines end with a newline.",
    )


def uncompressed_name(path: str | PathLike[str]) -> Path:
    """The path without a closing .gz, to tell its suffix and its companions by."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path


@contextmanager
def _open(path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(
            f"cannot be read ({error.strerror}).", file=path, hint="check the name and the permissions."
        ) from error


def is_compressed(path: Path) -> bool:
    with _open(path) as stream:
        return stream.read(4).startswith((GZIP_MAGIC, ZSTD_MAGIC))


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file's content, inflated if it is compressed."""
    damage = (EOFError, gzip_ng.BadGzipFile, cast("type[Exception]", zlib_ng.error))
    with _open(path) as stream:
        try:
            if stream.peek(4).startswith(ZSTD_MAGIC):
                zstd = require("pyzstd", path)
                damage = (*damage[:2], zstd.ZstdError)
                yield zstd.open(stream)
            else:
                yield cast("IO[bytes]", gzip_ng.open(stream)) if stream.peek(2)[:2] == GZIP_MAGIC else stream
        except damage as error:
            raise damaged_stream(path, error) from error


def read_bytes(path: Path, limit: int = -1) -> bytes:
    with open_bytes(path) as stream:
        return stream.read(limit)


def map_bytes(path: Path, limit: int) -> np.ndarray:
    """A binary file that is not empty: mapped, or if it is compressed inflated up to `limit` bytes."""
    if not is_compressed(path):
        return np.asarray(np.memmap(path, np.uint8, "r"))
    spool = Spool(limit)
    with open_bytes(path) as stream:
        while part := stream.read(min(limit, _PART_BYTES)):
            spool.add(np.frombuffer(part, np.uint8))
            limit -= len(part)
    content = spool.array()
    content.flags.writeable = False
    return content


def require_text_limits(path: Path, size: int, lines: int, longest_line: int) -> None:
    if longest_line > MAX_LINE_BYTES:
        raise line_too_long(path)
    if size > MAX_TEXT_BYTES or lines > MAX_TEXT_LINES:
        raise InputError(
            f"holds more than the limit of {MAX_TEXT_BYTES >> 30} GB of text or {MAX_TEXT_LINES:,} lines.",
            file=path,
            hint="split it by chromosome, or give a VCF or a PLINK .bed, which may have any size.",
        )


def _read_whole(path: Path) -> bytes:
    """The bytes of a text file that keeps within the limits."""
    parts, size, lines, line = [], 0, 0, 0
    with open_bytes(path) as stream:
        while part := stream.read(MAX_LINE_BYTES // 8):
            parts.append(part)
            size, last = size + len(part), part.rfind(b"\n")
            lines += int(np.count_nonzero(np.frombuffer(part, np.uint8) == ord("\n")))
            line = line + len(part) if last < 0 else len(part) - last
            require_text_limits(path, size, lines, line)
    return b"".join(parts)


def decode(content: bytes, path: Path) -> str:
    """Text with Unix line ends."""
    # A table is not prose: rated on more than one character, 12° in UTF-8 can lose to 12Â° in Windows-1252.
    match = charset_normalizer.from_bytes(
        content,
        steps=1,
        chunk_size=1,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(
            "is not a text file, nor a binary format that is read here.",
            file=path,
            hint="check that this is the file you meant; save a table as CSV or tab-separated UTF-8 text.",
        )
    text = str(match)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: Path) -> str:
    return decode(_read_whole(path), path)
