"""A large file as chunks that threads can read or inflate side by side."""

import mmap
import os
import struct
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import deflate

from genocarta.io.files.spool import release
from genocarta.io.files.text import damaged_stream, is_compressed, open_bytes

CHUNK_BYTES = 1 << 22
_BGZF_HEADER = struct.Struct("<4s6x6sH")
_BGZF_MARKS = (b"\x1f\x8b\x08\x04", b"\x06\x00BC\x02\x00")
_BGZF_MAX_CONTENT = 1 << 16


class Chunk(NamedTuple):
    read: Callable[[], bytes]  #: Gives the next bytes of the content, on any thread.
    share: float  #: How much of the file has been read with it.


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
            chunks.append(Chunk(partial(_inflate, path, blocks, skip), start / len(content)))
            blocks, pending, skip = [], 0, 0
            release(content.obj)
    if size:  # Writers flush at line ends, so a cut between blocks would otherwise pass unseen.
        raise damaged_stream(path, "BGZF's end-of-file block is absent")
    return chunks


def _read_at(path: Path, start: int) -> bytes:
    with path.open("rb", buffering=0) as stream:
        stream.seek(start)
        return stream.read(CHUNK_BYTES)


def _streamed_chunks(path: Path, skip: int, size: int) -> Iterator[Chunk]:
    with open_bytes(path) as stream:
        stream.read(skip)
        while content := stream.read(CHUNK_BYTES):
            yield Chunk(partial(bytes, content), os.lseek(stream.fileno(), 0, os.SEEK_CUR) / size)


def read_chunks(path: Path, skip: int) -> list[Chunk] | Iterator[Chunk]:
    """The content of a plain, gzip or BGZF file after its first `skip` bytes."""
    size = path.stat().st_size
    if not is_compressed(path):
        starts = range(skip, size, CHUNK_BYTES)
        return [Chunk(partial(_read_at, path, at), min(1, (at + CHUNK_BYTES) / size)) for at in starts]
    with path.open("rb") as stream:
        content = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
    return _bgzf_chunks(path, content, skip) or _streamed_chunks(path, skip, size)
