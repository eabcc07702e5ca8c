"""Splitting all the rows of a grid into cells."""

import threading

import numpy as np

from genocarta.io.files.lines import Lines
from genocarta.io.files.spool import Spool, release
from genocarta.io.tables.cells import (
    BLANK,
    PIECE_CELLS,
    Cells,
    Index,
    coded,
    narrowest,
    new_index,
    row_pieces,
    set_column,
)
from genocarta.io.tables.grid import Grid, no_data
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.runtime.phrases import counted
from genocarta.runtime.resources import require_memory

#: Less text than this is split sooner by Python than a kernel is loaded.
KERNEL_CHARACTERS = 1 << 20
#: Columns that may hold IDs or positions, whose many values would make every code of a large table wider.
LABEL_COLUMNS = 8
#: What Python takes to hold and parse a distinct cell, or the name of a row or column.
TEXT_BYTES = 250
#: What the codes show for a filled cell of a column that is held apart. No cell has a line end.
_APART = "\n"


def require_room_for_texts(count: int, grid: Grid) -> None:
    hint = "round any numbers to fewer digits, or split the file."
    require_memory(TEXT_BYTES * count, "its names and distinct cells", hint, grid.source)


def _split_by_kernel(grid: Grid, n_labels: int, index: Index) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The codes and the widths of all rows, and the first `n_labels` cells of each, whose codes are blank."""
    from genocarta.kernels.calls import look_up
    from genocarta.kernels.cells import WHITE_SPACE, number_cells

    separator, lock = ord(grid.separator) if grid.separator else WHITE_SPACE, threading.Lock()

    def split(batch: Lines) -> tuple[np.ndarray, np.ndarray, list[str]]:
        codes, widths, distinct, labels = number_cells(*batch.content(), separator, n_labels)
        with lock:  # Which text gets which code is left to chance, and nothing depends on it.
            table = coded([map(str.strip, distinct)], index).astype(narrowest(index))
        return look_up(codes[None, :, None], table[None]).ravel(), widths, labels

    most, kind = int(grid.records.lengths.sum()) + len(grid), narrowest(index)
    spool, all_widths, all_labels = Spool(most), [], []
    for codes, widths, labels in map_blocks(split, grid.records.batches(), "Splitting lines"):
        if codes.itemsize > kind.itemsize:
            narrow, kind, spool = spool.array().view(kind), codes.dtype, Spool(most * codes.itemsize)
            for _, piece in row_pieces(narrow):
                spool.add(piece.astype(kind))
        require_room_for_texts(len(index) + len(grid), grid)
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
        flat, widths = coded(rows, index), np.array(list(map(len, rows)))
        return Cells(_in_rows(flat, widths, grid), list(index)), widths
    flat, widths, labels = _split_by_kernel(grid, n_labels, index)
    codes, apart = _in_rows(flat, widths, grid), {}
    for column in reversed(range(min(n_labels, codes.shape[1]))):  # Calls come last, and get the room first.
        cells = tuple(map(str.strip, labels[column::n_labels]))
        if len(index) + len(set(cells).difference(index)) <= np.iinfo(codes.dtype).max:
            set_column(codes, column, coded([cells], index))
        else:
            apart[column] = cells
            set_column(codes, column, index[_APART] * np.fromiter(map(bool, cells), bool))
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
