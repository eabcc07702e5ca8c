"""The lines of a text file, left on disk until they are needed."""

import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from genocarta.io.files.chunks import Chunk, read_chunks
from genocarta.io.files.spool import temporary_room
from genocarta.io.files.text import is_compressed, read_text, require_text_limits
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks
from genocarta.runtime.resources import require_memory

BATCH_BYTES = 1 << 19
#: Text that had to be inflated or rewritten moves to a temporary file beyond this size.
HELD_BYTES = 1 << 25
#: Zeros after a batch, so that a kernel may load a whole vector from any byte of it.
PADDING = 72
#: The memory that decoding takes, for each byte of a file.
_DECODING_BYTES = 6
_NEWLINE, _RETURN = b"\n\r"


class _Store:
    """UTF-8 that any thread can read."""

    def __init__(self, path: Path | None = None) -> None:
        self.path, self._lock = path, threading.Lock()
        self._stream = path.open("rb") if path else tempfile.SpooledTemporaryFile(HELD_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._stream.close)

    def write(self, parts: Iterable[bytes]) -> None:
        with temporary_room():
            for part in parts:  # `writelines` would hold them all before moving to a file.
                self._stream.write(part)
            self._stream.flush()

    def read_into(self, start: int, room: bytearray | memoryview) -> None:
        with self._lock:
            self._stream.seek(start)
            size = self._stream.readinto(room)
        if size != len(room):
            hint = "leave it in place while the command runs."
            raise InputError("it changed while it was being read.", file=self.path, hint=hint)


@dataclass(frozen=True, kw_only=True, eq=False)
class Lines(Sequence[str]):
    """Without their line ends. Indexed by a slice or by ascending positions, it gives `Lines` again."""

    store: _Store
    starts: np.ndarray
    stops: np.ndarray
    #: The first two bytes of each line, by which most need not be read to be passed over. Empty if unknown.
    openings: np.ndarray
    has_quotes: bool

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        store, lengths, openings, quoted = _Store(), [0], [], []

        def encoded(text: str) -> bytes:
            line = f"{text}\n".encode()
            lengths.append(len(line))
            openings.append(line[:2])
            quoted.append('"' in text)
            return line

        store.write(map(encoded, texts))
        ends = np.cumsum(lengths)
        return cls(
            store=store,
            starts=ends[:-1],
            stops=ends[1:] - 1,
            openings=np.array(openings, "S2"),
            has_quotes=any(quoted),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def _text(self, start: int, stop: int) -> str:
        self.store.read_into(start, line := bytearray(stop - start))
        return line.decode(errors="replace")  # A clipped line may end mid-character.

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, int | np.integer):
            return self._text(int(self.starts[rows]), int(self.stops[rows]))
        rows = rows if isinstance(rows, slice) else np.asarray(rows, np.intp)
        return replace(self, starts=self.starts[rows], stops=self.stops[rows], openings=self.openings[rows])

    def __iter__(self) -> Iterator[str]:
        return map(self._text, self.starts.tolist(), self.stops.tolist())

    @property
    def lengths(self) -> np.ndarray:
        """In bytes."""
        return self.stops - self.starts

    def between(self, starts: Sequence[int] | np.ndarray, stops: Sequence[int] | np.ndarray) -> Self:
        """Other stretches of the same text."""
        return replace(
            self, starts=np.asarray(starts), stops=np.asarray(stops), openings=np.zeros(len(starts), "S2")
        )

    def clipped(self, length: int) -> Self:
        """Each up to this many bytes."""
        return replace(self, stops=np.minimum(self.stops, self.starts + length))

    def starting_with(self, initials: bytes) -> np.ndarray:
        """A mask of those known to start with one of these bytes."""
        return np.isin(self.openings.view(np.uint8)[::2], list(initials))

    def batches(self) -> list[Self]:
        firsts = np.flatnonzero(np.diff(self.starts // BATCH_BYTES, prepend=-1)).tolist()
        return [self[first:after] for first, after in pairwise([*firsts, len(self)])]

    def content(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The bytes of a batch with PADDING after them, and where among them each line starts and stops."""
        first = int(self.starts[0])
        content = np.empty(self.stops[-1] - first + PADDING, np.uint8)
        content[-PADDING:] = 0
        self.store.read_into(first, content[:-PADDING].data)
        return content, self.starts - first, self.stops - first


@dataclass(frozen=True, eq=False)
class _Survey:
    """Of one chunk."""

    content: bytes
    breaks: np.ndarray  #: Where it has a newline or a carriage return.
    marks: np.ndarray  #: Which of the two.
    openings: np.ndarray  #: What follows each.
    has_quotes: bool
    is_ascii: bool


def _survey(chunk: Chunk) -> _Survey:
    content = chunk.read()
    text = np.frombuffer(content, np.uint8)
    breaks = np.flatnonzero((text == _NEWLINE) | (text == _RETURN) if b"\r" in content else text == _NEWLINE)
    following = text.take(np.add.outer(breaks, [1, 2]), mode="clip") * (breaks[:, None] + 2 < len(text))
    is_ascii = content.isascii() and b"\0" not in content
    return _Survey(content, breaks, text[breaks], following.view("S2")[:, 0], b'"' in content, is_ascii)


def read_lines(path: Path) -> Lines:
    """Lines may end as on Unix, Windows or an old Mac. ASCII needs no decoding, so it stays where it is."""
    store = _Store(None if is_compressed(path) else path)
    # The file opens as if after a newline.
    breaks, marks, openings = [np.array([-1])], [np.array([_NEWLINE], np.uint8)], [np.zeros(1, "S2")]
    size, count, last, has_quotes, is_ascii = 0, 0, -1, False, True
    for part in map_blocks(_survey, read_chunks(path, 0), f"Reading {path.name}"):
        breaks.append(size + part.breaks)
        marks.append(part.marks)
        openings.append(part.openings)
        size, count = size + len(part.content), count + int(np.sum(part.marks == _NEWLINE))
        bounds = np.r_[last, breaks[-1], size]
        require_text_limits(path, size, count, np.diff(bounds).max())
        last, has_quotes = bounds[-2], has_quotes or part.has_quotes
        is_ascii &= part.is_ascii
        if is_ascii and not store.path:
            store.write([part.content])
    if not is_ascii:
        hint = "save it as plain ASCII, with no accents or byte-order mark, which is read in pieces."
        require_memory(_DECODING_BYTES * size, "decoding it", hint, str(path))
        return Lines.of(read_text(path).split("\n"))
    at, mark = np.concatenate(breaks), np.concatenate(marks)
    within_one_end = np.r_[(mark[:-1] == _RETURN) & (mark[1:] == _NEWLINE) & (np.diff(at) == 1), False]
    lines = Lines(
        store=store,
        starts=at + 1,
        stops=np.r_[at[1:], size],
        openings=np.concatenate(openings),
        has_quotes=has_quotes,
    )
    return lines[np.flatnonzero(~within_one_end)]
