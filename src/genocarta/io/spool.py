"""Packed calls as they are read: in memory while they fit, and in a temporary file after that."""

import tempfile
from typing import IO

import numpy as np

from genocarta.data.mapped import RESIDENT_SHARE, TemporaryMap
from genocarta.runtime.errors import InputError
from genocarta.runtime.resources import current


class Spool:
    def __init__(self) -> None:
        self._parts: list[np.ndarray] = []
        self._bytes = 0
        self._file: IO[bytes] | None = None

    def add(self, packed: np.ndarray) -> None:
        self._parts.append(packed)
        self._width, self._bytes = packed.shape[1], self._bytes + packed.nbytes
        if self._bytes <= RESIDENT_SHARE * current().memory:
            return
        try:
            # It has no name, so it goes when the last block that uses it does, or the process.
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            self._file.writelines(np.ascontiguousarray(part).data for part in self._parts if part.size)
            self._file.flush()
        except OSError as error:
            raise InputError(
                f"the calls fit neither in memory nor in this folder ({error.strerror}).",
                file=tempfile.gettempdir(),
                hint="set TMPDIR to a folder with room, raise --memory, or give a PLINK .bed.",
            ) from error
        self._parts.clear()

    def rows(self) -> np.ndarray:
        if self._file is None:
            return np.concatenate(self._parts)
        mapped = TemporaryMap(self._file, np.uint8, "r")
        mapped.stream = self._file
        return np.asarray(mapped).reshape(-1, self._width)
