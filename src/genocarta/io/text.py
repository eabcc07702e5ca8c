"""Opening files, and turning their bytes into text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import charset_normalizer
from zlib_ng import gzip_ng, zlib_ng

from genocarta.runtime.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"
DAMAGE = (EOFError, gzip_ng.BadGzipFile, cast("type[Exception]", zlib_ng.error))


def damaged_stream(path: Path, detail: object) -> InputError:
    return InputError(
        f"the compressed data is truncated or damaged ({detail}).",
        file=path,
        hint="copy or download the file again.",
    )


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file's content, inflated if it is gzipped."""
    try:
        with path.open("rb") as stream:
            compressed = stream.peek(2).startswith(GZIP_MAGIC)
            yield cast("IO[bytes]", gzip_ng.open(stream)) if compressed else stream
    except DAMAGE as error:
        raise damaged_stream(path, error) from error
    except OSError as error:
        raise InputError(
            f"cannot be read ({error.strerror}).", file=path, hint="check the name and the permissions."
        ) from error


def read_bytes(path: Path, limit: int = -1) -> bytes:
    with open_bytes(path) as stream:
        return stream.read(limit)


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
        raise InputError("is not a text file.", file=path, hint="save it as CSV or tab-separated UTF-8 text.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)
