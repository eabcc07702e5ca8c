"""Bytes as they are read: in memory while they fit, and in a temporary file after that."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np

from genocarta.data.mapped import RESIDENT_SHARE, TemporaryMap
from genocarta.runtime.errors import InputError
from genocarta.runtime.resources import current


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
