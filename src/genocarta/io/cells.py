"""A table's cells as positions in a list of the distinct ones, so that each is parsed only once."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, Self

import numpy as np

from genocarta.io.grid import Grid, no_data
from genocarta.io.lines import Lines
from genocarta.io.spool import Spool, pieces, release
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.runtime.phrases import counted
from genocarta.runtime.resources import require_memory

BLANK = 0
#: Less text than this is split sooner by Python than a kernel is loaded.
KERNEL_CHARACTERS = 1 << 20
#: Columns that may hold IDs or positions, whose many values would make every code of a large table wider.
LABEL_COLUMNS = 8
PIECE_CELLS = 1 << 20
#: What Python takes to hold and parse one distinct cell.
_TEXT_BYTES = 300
#: What the codes show for a filled cell of a column that is held apart. No cell has a line end.
_APART = "\n"

Index = defaultdict[str, int]


def new_index(known: Sequence[str] = ("",)) -> Index:
    """Numbers each text when it is first looked up, starting from the blank one."""
    return defaultdict(count(len(known)).__next__, {text: code for code, text in enumerate(known)})


def _coded(rows: Iterable[Iterable[str]], index: Index) -> np.ndarray:
    return np.fromiter(map(index.__getitem__, chain.from_iterable(rows)), np.int32)


def _narrowest(index: Index) -> np.dtype:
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


def _set_column(codes: np.ndarray, column: int, values: np.ndarray) -> None:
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
        return cls(_coded(columns, index).reshape(len(columns), -1).T, list(index))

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
        apart = {new: self.apart[old] for new, old in enumerate(columns[:LABEL_COLUMNS]) if old in self.apart}
        return Cells(codes, self.distinct, apart)

    def numbered(self) -> "Cells":
        """With no column held apart."""
        if not self.apart:
            return self
        index = new_index(self.distinct)
        columns = {column: _coded([cells], index) for column, cells in self.apart.items()}
        codes = respooled(self.codes, lambda piece: piece.astype(_narrowest(index)))
        for column, values in columns.items():
            _set_column(codes, column, values)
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


def _split_by_kernel(grid: Grid, n_labels: int, index: Index) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The codes and the widths of all rows, and the first `n_labels` cells of each, whose codes are blank."""
    from genocarta.kernels.calls import look_up
    from genocarta.kernels.cells import WHITE_SPACE, number_cells

    separator, lock = ord(grid.separator) if grid.separator else WHITE_SPACE, threading.Lock()

    def split(batch: Lines) -> tuple[np.ndarray, np.ndarray, list[str]]:
        codes, widths, distinct, labels = number_cells(*batch.content(), separator, n_labels)
        with lock:  # Which text gets which code is left to chance, and nothing depends on it.
            table = _coded([map(str.strip, distinct)], index).astype(_narrowest(index))
        return look_up(codes[None, :, None], table[None]).ravel(), widths, labels

    most, kind = int(grid.records.lengths.sum()) + len(grid), _narrowest(index)
    spool, all_widths, all_labels = Spool(most), [], []
    for codes, widths, labels in map_blocks(split, grid.records.batches(), "Splitting lines"):
        if codes.itemsize > kind.itemsize:
            narrow, kind, spool = spool.array().view(kind), codes.dtype, Spool(most * codes.itemsize)
            for _, piece in row_pieces(narrow):
                spool.add(piece.astype(kind))
        require_memory(
            _TEXT_BYTES * len(index), "its distinct cells so far", "round its numbers.", grid.source
        )
        spool.add(codes.astype(kind, copy=False))
        all_widths.append(widths)
        all_labels += labels
    return spool.array().view(kind), np.concatenate(all_widths), all_labels


def _in_rows(flat: np.ndarray, widths: np.ndarray, grid: Grid) -> np.ndarray:
    shape = (len(widths), int(widths.max(initial=0)))
    if not len(flat):
        raise no_data(grid.source)
    if shape[0] * shape[1] == len(flat):
        return flat.reshape(shape)
    if shape[0] * shape[1] > 10 * len(flat) + 10**7:
        raise wrong_width(grid, int(widths.argmax()), shape[1], int(np.median(widths)))
    spool, ends = Spool(shape[0] * shape[1] * flat.itemsize), np.r_[0, np.cumsum(widths)]
    for span in spans(shape[0], max(1, PIECE_CELLS // shape[1])):
        codes = np.full((span.stop - span.start, shape[1]), BLANK, flat.dtype)
        codes[np.arange(shape[1]) < widths[span, None]] = flat[ends[span.start] : ends[span.stop]]
        spool.add(codes)
        release(flat)
    return spool.array().view(flat.dtype).reshape(shape)


def split_cells(grid: Grid, n_labels: int = LABEL_COLUMNS) -> tuple[Cells, np.ndarray]:
    """The cells, with short rows made up by blanks, and how many each row has."""
    index = new_index()
    if grid.records.lengths.sum() < KERNEL_CHARACTERS:
        rows = list(grid.rows())
        flat, widths = _coded(rows, index), np.array(list(map(len, rows)))
        return Cells(_in_rows(flat, widths, grid), list(index)), widths
    flat, widths, labels = _split_by_kernel(grid, n_labels, index)
    codes, apart = _in_rows(flat, widths, grid), {}
    for column in reversed(range(min(n_labels, codes.shape[1]))):  # Calls come last, and get the room first.
        cells = tuple(map(str.strip, labels[column::n_labels]))
        if len(index) + len(set(cells).difference(index)) <= np.iinfo(codes.dtype).max:
            _set_column(codes, column, _coded([cells], index))
        else:
            apart[column] = cells
            _set_column(codes, column, index[_APART] * np.fromiter(map(bool, cells), bool))
    return Cells(codes, list(index), apart), widths


def wrong_width(grid: Grid, row: int, found: int, expected: int, sample: str = "") -> InputError:
    return grid.error(
        f"there {'is' if found == 1 else 'are'} {counted(found, 'cell')} where {expected:,} are expected.",
        hint="the line may be cut short. Write out every missing value, and put quotes around a cell "
        "that holds "
        + {None: "a space.", ",": "a comma (a decimal comma too)."}.get(grid.delimiter, "the separator."),
        row=row,
        sample=sample,
    )
