"""A large file as chunks that threads can read or inflate side by side."""

import mmap
import struct
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import deflate

from genocarta.io.spool import release
from genocarta.io.text import damaged_stream, is_compressed, open_bytes

CHUNK_BYTES = 1 << 22
_BGZF_HEADER = struct.Struct("<4s6x6sH")
_BGZF_MARKS = (b"\x1f\x8b\x08\x04", b"\x06\x00BC\x02\x00")
_BGZF_MAX_CONTENT = 1 << 16

#: Call it, on any thread, to get the next bytes of the content.
Chunk = Callable[[], bytes]


def _inflate(path: Path, blocks: list[memoryview], skip: int) -> bytes:
    if blocks:
        release(blocks[0].obj)
    try:
        return b"".join([deflate.gzip_decompress(block) for block in blocks])[skip:]
    except (deflate.DeflateError, ValueError) as error:
        raise damaged_stream(path, "a block does not inflate") from error


def _bgzf_chunks(path: Path, content: memoryview, skip: int) -> list[Chunk] | None:
    """None unless the file is BGZF throughout, as bgzip writes it."""
    chunks: list[Chunk] = []
    blocks: list[memoryview] = []
    start = pending = size = 0
    while start < len(content):
        if start + _BGZF_HEADER.size > len(content):
            return None
        magic, extra, last_byte = _BGZF_HEADER.unpack_from(content, start)
        block = content[start : start + last_byte + 1]
        size = int.from_bytes(block[-4:], "little")
        if (magic, extra) != _BGZF_MARKS or len(block) <= last_byte or size > _BGZF_MAX_CONTENT:
            return None
        start += len(block)
        pending += size
        blocks += [block] if size else []
        if pending >= skip + CHUNK_BYTES or start == len(content):
            chunks.append(partial(_inflate, path, blocks, skip))
            blocks, pending, skip = [], 0, 0
            release(content.obj)
    if size:  # Writers flush at line ends, so a cut between blocks would otherwise pass unseen.
        raise damaged_stream(path, "BGZF's end-of-file block is absent")
    return chunks


def _read_at(path: Path, start: int) -> bytes:
    with path.open("rb", buffering=0) as stream:
        stream.seek(start)
        return stream.read(CHUNK_BYTES)


def _streamed_chunks(path: Path, skip: int) -> Iterator[Chunk]:
    with open_bytes(path) as stream:
        stream.read(skip)
        while content := stream.read(CHUNK_BYTES):
            yield partial(bytes, content)


def read_chunks(path: Path, skip: int) -> list[Chunk] | Iterator[Chunk]:
    """The content of a plain, gzip or BGZF file after its first `skip` bytes."""
    if not is_compressed(path):
        return [partial(_read_at, path, start) for start in range(skip, path.stat().st_size, CHUNK_BYTES)]
    with path.open("rb") as stream:
        content = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
    return _bgzf_chunks(path, content, skip) or _streamed_chunks(path, skip)
