"""Rows of a file, mapped into memory only while they are in use if the file is large."""

import mmap
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, Self

import numpy as np

from genocarta.runtime.errors import InputError
from genocarta.runtime.resources import current

#: Calls that take more than this share of the memory allowed stay on disk.
RESIDENT_SHARE = 0.25


class TemporaryMap(np.memmap):
    """A mapping of a file that has no name."""

    stream: IO[bytes]


@dataclass(frozen=True, kw_only=True, eq=False)
class FileRows:
    """It travels to a cluster's worker as a reference, so that the worker reads the file for itself."""

    file: Path | IO[bytes]  #: An open one is a temporary file that only this process has.
    file_bytes: int
    offset: int
    shape: tuple[int, ...]
    held: np.ndarray | None = None  #: The same rows, in a mapping of the whole file.

    @classmethod
    def behind(cls, rows: np.ndarray) -> Self | None:
        """Where in a file these rows lie, if they are part of one that is mapped."""
        whole = rows
        while isinstance(whole.base, np.ndarray):
            whole = whole.base
        if not (isinstance(whole, np.memmap) and rows.flags.c_contiguous and rows.size):
            return None
        file = whole.stream if isinstance(whole, TemporaryMap) else Path(str(whole.filename)).absolute()
        offset = whole.offset + rows.ctypes.data - whole.ctypes.data
        return cls(
            file=file, file_bytes=whole.offset + whole.nbytes, offset=offset, shape=rows.shape, held=rows
        )

    def __getitem__(self, rows: slice) -> Self:
        offset, shape = self.offset + rows.start * self.shape[1], (rows.stop - rows.start, self.shape[1])
        return replace(self, offset=offset, shape=shape, held=None if self.held is None else self.held[rows])

    def __len__(self) -> int:
        return self.shape[0]

    def _mapped(self, stream: IO[bytes]) -> np.ndarray:
        slack, size = self.offset % mmap.ALLOCATIONGRANULARITY, self.shape[0] * self.shape[1]
        content = mmap.mmap(
            stream.fileno(), slack + size, access=mmap.ACCESS_READ, offset=self.offset - slack
        )
        return np.frombuffer(content, np.uint8, size, slack).reshape(self.shape)

    def read(self) -> np.ndarray:
        if self.held is not None and self.file_bytes <= RESIDENT_SHARE * current().memory:
            return self.held
        if not isinstance(self.file, Path):
            return self._mapped(self.file)
        try:
            with self.file.open("rb") as stream:
                if self.file.stat().st_size == self.file_bytes:
                    return self._mapped(stream)
        except OSError:
            pass
        raise InputError(
            "it is gone or has changed since it was opened, or a worker cannot see it.",
            file=self.file,
            hint="leave it in place while the command runs, and under the same path on every worker.",
        )

    def __reduce_ex__(self, protocol: Any) -> Any:
        if not isinstance(self.file, Path):
            return np.asarray, (self.read(),)
        return object.__new__, (FileRows,), vars(self) | {"held": None}
