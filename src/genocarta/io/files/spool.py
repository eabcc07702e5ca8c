"""Bytes as they are read: in memory while they fit, and in a temporary file after that."""

import mmap
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from genocarta.data.mapped import RESIDENT_SHARE, TemporaryMap
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import spans
from genocarta.runtime.resources import current

#: How much of an array that stays on disk is fetched at a time.
SLAB_BYTES = 1 << 25


@contextmanager
def temporary_room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"the calls fit neither in memory nor in this folder ({error.strerror}).",
            file=tempfile.gettempdir(),
            hint="set TMPDIR to a folder with room, raise --memory, or give a PLINK .bed.",
        ) from error


class Spool:
    def __init__(self, expected: int = 0) -> None:
        """Up to `expected` bytes are never moved. Room that stays unused costs no memory."""
        self._most = int(RESIDENT_SHARE * current().memory)
        self._held, self._size = np.empty(min(expected, self._most), np.uint8), 0
        self._file: IO[bytes] | None = None

    def add(self, part: np.ndarray) -> None:
        content = part.ravel().view(np.uint8)
        start, self._size = self._size, self._size + len(content)
        if self._size <= self._most:
            if self._size > len(self._held):
                before, self._held = self._held, np.empty(min(4 * self._size, self._most), np.uint8)
                self._held[:start] = before[:start]
            self._held[start : self._size] = content
            return
        with temporary_room():
            # It has no name, so it goes when the last block that uses it does, or the process.
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            self._file.writelines([self._held[:start].data, content.data])
            self._file.flush()
        self._held = np.empty(0, np.uint8)

    def array(self) -> np.ndarray:
        """All the bytes so far."""
        if self._file is None:
            return self._held[: self._size]
        mapped = TemporaryMap(self._file, np.uint8, "r+")
        mapped.stream = self._file
        return np.asarray(mapped)


def _stays_on_disk(owner: Any) -> bool:
    return isinstance(owner, mmap.mmap) and len(owner) > RESIDENT_SHARE * current().memory


def _owner(view: Any) -> Any:
    return _owner(view.base) if isinstance(view, np.ndarray) else view


def release(view: Any) -> None:
    """Give back the pages used so far, if this is or lies in a mapped file that is too large to keep."""
    if _stays_on_disk(owner := _owner(view)) and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)


def _fetched(view: np.ndarray) -> np.ndarray:
    """A copy, made in the order of the file."""
    copy, axis = np.empty_like(view), int(np.argmax(view.strides))
    source, target = np.moveaxis(view, axis, 0), np.moveaxis(copy, axis, 0)
    for span in spans(len(source), max(1, SLAB_BYTES // source.strides[0])):
        target[span] = source[span]
        release(view)
    return copy


def pieces(array: np.ndarray, step: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Spans of the first axis, and their content, without all of a large mapped file coming into memory."""
    on_disk = _stays_on_disk(_owner(array))
    slab = step * max(1, SLAB_BYTES // (step * array[:1].nbytes)) if on_disk else max(1, len(array))
    for outer in spans(len(array), slab):
        held = _fetched(array[outer]) if on_disk else array
        for inner in spans(len(held), step):
            yield slice(outer.start + inner.start, outer.start + inner.stop), held[inner]
