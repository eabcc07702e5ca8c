"""Rows of cells, from text or a worksheet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from genocarta.io.files.lines import Lines
from genocarta.runtime.errors import InputError

#: Lines enough to tell a file's layout from.
SAMPLED_LINES = 60
SAMPLED_CELLS = 200
SAMPLED_BYTES, LEAST_SAMPLED = 1 << 20, 8
COMMENT = re.compile(r'\s*"?#(?:[#\s]|eigvals|[^\t,;\s]*$)|"?sep=.\W*$|```')


@dataclass(frozen=True, kw_only=True, eq=False)
class Grid:
    """The rows that hold anything. They are split on request, since a matrix may have millions of cells."""

    source: str
    records: Lines  #: One per row, without quotes.
    lines: np.ndarray  #: The line on which each record starts.
    separator: str | None  #: Between the cells of a record; None for any run of white space.
    delimiter: str | None  #: The same, as the file had it.
    comments: Sequence[str] = ()  #: Those above the first row.
    unit: str = "line"  #: What `lines` count.

    def __len__(self) -> int:
        return len(self.records)

    def cells(self, row: int) -> list[str]:
        return self.split(self.records[row])

    def split(self, record: str) -> list[str]:
        cells = record.split(self.separator)
        padded = self.separator and (" " in record or not record.isascii() or self.separator != "\t")
        return list(map(str.strip, cells)) if padded else cells

    def rows(self) -> Iterator[list[str]]:
        return map(self.split, self.records)

    def head(self) -> list[list[str]]:
        """The first cells of the first rows, without trailing empty ones."""
        starts = (record.split(self.separator, SAMPLED_CELLS) for record in self.records[:SAMPLED_LINES])
        return [trimmed([cell.strip() for cell in cells[:SAMPLED_CELLS]]) for cells in starts]

    def sampled(self, rows: int) -> Iterator[list[str]]:
        """The cells of this many first rows, or of fewer if they are long."""
        cheap = int(np.searchsorted(np.cumsum(self.records.lengths[:rows]), SAMPLED_BYTES))
        return map(self.split, self.records[: min(rows, max(cheap, LEAST_SAMPLED))])

    def below(self, rows: int) -> Self:
        return replace(self, records=self.records[rows:], lines=self.lines[rows:])

    def with_rows(self, rows: Sequence[int] | np.ndarray) -> Self:
        return replace(self, records=self.records[rows], lines=self.lines[np.asarray(rows, np.intp)])

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def error(self, cause: str, *, hint: str, row: int | None = None, sample: str = "") -> InputError:
        place = None if row is None else self.place(row) + (f" (sample {sample})" if sample else "")
        return InputError(cause, hint=hint, file=self.source, place=place)


def no_data(source: str) -> InputError:
    return InputError("holds no data.", file=source, hint="check that this is the one you meant.")


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def commonest(widths: Sequence[int]) -> int:
    """The most frequent width; the widest among equals."""
    return max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]
