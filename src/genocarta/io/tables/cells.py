"""A table's cells as positions in a list of the distinct ones, so that each is parsed only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, Self

import numpy as np

from genocarta.io.files.spool import Spool, pieces, release
from genocarta.runtime.parallel import map_blocks, spans

BLANK = 0
PIECE_CELLS = 1 << 20

Index = defaultdict[str, int]


def new_index(known: Sequence[str] = ("",)) -> Index:
    """Numbers each text when it is first looked up, starting from the blank one."""
    return defaultdict(count(len(known)).__next__, {text: code for code, text in enumerate(known)})


def coded(rows: Iterable[Iterable[str]], index: Index) -> np.ndarray:
    return np.fromiter(map(index.__getitem__, chain.from_iterable(rows)), np.int32)


def narrowest(index: Index) -> np.dtype:
    """With room for one code more."""
    return np.min_scalar_type(len(index))


def row_pieces(codes: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    return pieces(codes, max(1, PIECE_CELLS // max(1, codes[:1].size)))


def respooled(codes: np.ndarray, change: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """`change` of all the rows, a few at a time."""
    first = change(codes[:1])
    spool = Spool(len(codes) * first.nbytes)
    for _, piece in row_pieces(codes):
        spool.add(change(piece))
    return spool.array().view(first.dtype).reshape(len(codes), *first.shape[1:])


def set_column(codes: np.ndarray, column: int, values: np.ndarray) -> None:
    for span in spans(len(codes), max(1, 16 * PIECE_CELLS // codes.shape[1])):
        codes[span, column] = values[span]
        release(codes)


@dataclass(frozen=True, eq=False)
class Cells(Sequence[tuple[str, ...]]):
    """As a sequence, the columns."""

    codes: np.ndarray  #: Shape (rows, columns): positions in `distinct`.
    distinct: list[str]
    #: Columns held as text, of which `codes` tell only whether each cell is blank.
    apart: dict[int, tuple[str, ...]] = field(default_factory=dict)
    _columns: dict[int, tuple[str, ...]] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return self.codes.shape[1]

    def __getitem__(self, column: Any) -> Any:
        if isinstance(column, slice):
            return [self[at] for at in range(len(self))[column]]
        if (column := range(len(self))[column]) in self.apart:
            return self.apart[column]
        if column not in self._columns:
            codes = (piece.tolist() for _, piece in row_pieces(self.codes[:, column]))
            self._columns[column] = tuple(map(self.distinct.__getitem__, chain.from_iterable(codes)))
        return self._columns[column]

    @classmethod
    def of(cls, columns: Sequence[Sequence[str]]) -> Self:
        index = new_index()
        return cls(coded(columns, index).reshape(len(columns), -1).T, list(index))

    def with_rows(self, rows: Sequence[int]) -> "Cells":
        apart = {column: tuple(cells[row] for row in rows) for column, cells in self.apart.items()}
        return Cells(self.codes[list(rows)], self.distinct, apart)

    def with_columns(self, columns: Sequence[int] | np.ndarray) -> "Cells":
        """These, in ascending order. Any beyond the last are blank."""
        first, after, chosen = columns[0], columns[-1] + 1, np.asarray(columns)
        if after - first == len(columns) and after <= len(self):
            codes = self.codes[:, first:after]
        else:
            codes = respooled(
                self.codes, lambda piece: piece.take(chosen, 1, mode="clip") * (chosen < len(self))
            )
        apart = {int(chosen.searchsorted(at)): cells for at, cells in self.apart.items() if at in chosen}
        return Cells(codes, self.distinct, apart)

    def numbered(self) -> "Cells":
        """With no column held apart."""
        if not self.apart:
            return self
        index = new_index(self.distinct)
        columns = {column: coded([cells], index) for column, cells in self.apart.items()}
        codes = respooled(self.codes, lambda piece: piece.astype(narrowest(index)))
        for column, values in columns.items():
            set_column(codes, column, values)
        return Cells(codes, list(index))

    def calls(self, columns: Sequence[int]) -> "Cells":
        """These columns, all in `codes`, with the text of other cells, such as IDs, blanked."""
        from genocarta.kernels.cells import mark_used

        cells = self.with_columns(columns).numbered()
        used = np.zeros(len(cells.distinct), bool)
        list(map_blocks(lambda piece: mark_used(piece[1].flatten(), used), row_pieces(cells.codes)))
        return Cells(
            cells.codes, [text * kept for text, kept in zip(cells.distinct, used.tolist(), strict=True)]
        )
